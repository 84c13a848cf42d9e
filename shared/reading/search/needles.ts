import { NUMBER_MARKS } from './characters.ts';

// The Aho–Corasick automaton, which finds any number of strings in one pass over a text. The packages for it keep their
// states in objects, and a table of numbers is many times as fast.

/** `needle` is its place in the list. */
export type OnNeedle = (needle: number, start: number, end: number) => void;

/** These are passed over, so "1250" is found in "1,250", and a Chinese word across a line break. */
const GAPS = `${NUMBER_MARKS}\t\n\v\f\r\u1680\u2028\u2029\u205f`;

/**
 * The table has a row for each state, with the next state for a character that no needle has, for a gap, and for each
 * character of the needles. Two columns say whether any needles end in the state, and where those are listed.
 */
const [GAP, HAS_ENDING, LISTED_AT, FIRST_CHARACTER] = [1, 2, 3, 4];
const END_OF_LIST = -1;

interface State {
  /** Where its row starts in the table. */
  row: number;
  children: Map<number, State>;
  /** The needles that have just been read. */
  ending: number[];
}

function columnsFor(needles: readonly string[]) {
  const columns = new Uint16Array(2 ** 16);
  let width = FIRST_CHARACTER;
  for (const gap of GAPS) columns[gap.charCodeAt(0)] = GAP;
  for (const unit of new Set(needles.join('').split(''))) columns[unit.charCodeAt(0)] = width++;
  return { columns, width };
}

/** No needle may be empty, or have a space or a number's mark in it. */
export function compileNeedles(needles: readonly string[]) {
  const { columns, width } = columnsFor(needles);
  const states: State[] = [];
  function addState(): State {
    const state = { row: states.length * width, children: new Map(), ending: [] };
    states.push(state);
    return state;
  }
  const root = addState();
  for (const [index, needle] of needles.entries()) {
    let state = root;
    for (let at = 0; at < needle.length; at++) {
      const column = columns[needle.charCodeAt(at)] ?? 0;
      const child = state.children.get(column) ?? addState();
      state.children.set(column, child);
      state = child;
    }
    state.ending.push(index);
  }

  // A state's fallback is its longest ending that is a state too.
  const table = new Int32Array(states.length * width);
  const listed: number[] = [];
  const queue = [{ state: root, fallback: root }];
  for (const { state, fallback } of queue) {
    const { row, children, ending } = state;
    table.copyWithin(row, fallback.row, fallback.row + width);
    ending.push(...fallback.ending);
    table[row + HAS_ENDING] = Number(ending.length > 0);
    table[row + LISTED_AT] = listed.length;
    table[row + GAP] = row;
    listed.push(...ending, END_OF_LIST);
    for (const [column, child] of children) {
      queue.push({ state: child, fallback: states[(table[row + column] ?? 0) / width] ?? root });
      table[row + column] = child.row;
    }
  }
  return { columns, table, listed: Int32Array.from(listed), lengths: Int32Array.from(needles, ({ length }) => length) };
}

export type Needles = ReturnType<typeof compileNeedles>;

const STRETCH = 4096;

/** The places in a stretch of text at which needles end, and the state at each. */
const stops = { places: new Int32Array(STRETCH + 1), rows: new Int32Array(STRETCH + 1) };

/** Fills `stops`, and gives their number. The state at the stretch's end follows them. A loop that calls nothing is twice as fast. */
function walk({ columns, table }: Needles, text: Uint16Array, from: number, firstRow: number): number {
  const { places, rows } = stops;
  const to = Math.min(from + STRETCH, text.length);
  let count = 0;
  let row = firstRow | 0;
  for (let at = from; at < to; at++) {
    const column = columns[text[at] ?? 0] ?? 0;
    row = table[row + column] ?? 0;
    if (!table[row + HAS_ENDING] || column === GAP) continue;
    places[count] = at;
    rows[count++] = row;
  }
  rows[count] = row;
  return count;
}

/** Reports every place of every needle, in the order of their ends. */
export function findNeedles(needles: Needles, text: Uint16Array, found: OnNeedle): void {
  const { columns, table, listed, lengths } = needles;
  const { places, rows } = stops;
  for (let from = 0, row = 0; from < text.length; from += STRETCH) {
    const count = walk(needles, text, from, row);
    row = rows[count] ?? 0;
    for (let stop = 0; stop < count; stop++) {
      const at = places[stop] ?? 0;
      for (let index = table[(rows[stop] ?? 0) + LISTED_AT] ?? 0; listed[index] !== END_OF_LIST; index++) {
        const needle = listed[index] ?? 0;
        let start = at;
        for (let left = (lengths[needle] ?? 0) - 1; left > 0; ) if (columns[text[--start] ?? 0] !== GAP) left--;
        found(needle, start, at + 1);
      }
    }
  }
}
