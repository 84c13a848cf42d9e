// From the edits of a diff to the differences that a reader would name.
import { groupBy } from '../../documents/collections.ts';
import { range } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import { type Change, editsBetween } from './align.ts';
import { labelsOf, referencesIn } from './labels.ts';
import { Renumbering } from './renumbering.ts';
import { pageAt, type WordSequence } from './word-sequence.ts';

export interface Difference extends Change {
  /** Set where whole clauses, lines or sentences came, went or moved. */
  kind?: 'added' | 'removed' | 'moved';
  /** The label of the clause that it starts with. */
  clause?: string;
}

/** These stand for every label and every reference in the diff. No word has a space. */
const ANY = { label: ' label', reference: ' reference' };
/** Edits with fewer words than this between them read better as one. */
const LEAST_DISTANCE = 12;
/** A shorter passage may well recur by chance. */
const SHORTEST_MOVE = 8;

export const lengthOf = ({ start, end }: Span): number => end - start;

function versionOf(sequence: WordSequence) {
  const { words, text, starts, ends } = sequence;
  const found = labelsOf(sequence);
  const labels = new Map(found.map((label) => [label.word, label]));
  const opening = new Map(found.map((label) => [label.lineStart, label]));
  /** How strong the boundary before a word is: 4 at a label, 3 at a paragraph, 2 at a sentence, 1 at a line, and otherwise 0. */
  const boundaryAt = (word: number): number => {
    if (opening.has(word) || word === 0 || word === words.length) return 4;
    const space = text.slice(ends[word - 1], starts[word]);
    return /\n\s*\n/.test(space)
      ? 3
      : Number(/^[.!?;:。]$/.test(words[word - 1] ?? '')) * 2 || Number(space.includes('\n'));
  };
  const references = referencesIn(sequence, labels);
  const keys = words.map((word, place) =>
    labels.has(place) ? ANY.label : references.has(place) ? ANY.reference : word,
  );
  return { words, labels, references, opening, boundaryAt, keys };
}

type Version = ReturnType<typeof versionOf>;
type Versions = Record<keyof Change, Version>;

/** The side that has all the words of an edit that only adds or only removes. */
const onlySideOf = ({ before, after }: Change): keyof Change | undefined =>
  lengthOf(before) ? (lengthOf(after) ? undefined : 'before') : 'after';

const shifted = ({ before, after }: Change, by: number): Change => ({
  before: { start: before.start + by, end: before.end + by },
  after: { start: after.start + by, end: after.end + by },
});

const joined = (first: Change, last: Change): Change => ({
  before: { start: first.before.start, end: last.before.end },
  after: { start: first.after.start, end: last.after.end },
});

/** How far an edit can slide in one direction and still give the same words, up to `room` words. */
function slideRangeOf(edit: Change, versions: Versions, step: 1 | -1, room: number): number {
  const side = onlySideOf(edit);
  if (!side) return 0;
  const [{ keys }, { start, end }, offset] = [versions[side], edit[side], Math.min(step, 0)];
  let distance = 0;
  while (distance < room && keys[start + offset + step * distance] === keys[end + offset + step * distance]) distance++;
  return distance;
}

/**
 * A new clause that starts like the next one can be cut out of the text in many places, or in two pieces, and a diff
 * takes any. This joins such pieces, and slides each edit to where a clause or a sentence starts.
 */
function alignedToClauses(edits: readonly Change[], versions: Versions): Change[] {
  const whole: Change[] = [];
  for (let edit of edits) {
    for (let last = whole.at(-1); last; last = whole.at(-1)) {
      const gap = edit.before.start - last.before.end;
      const forward = slideRangeOf(last, versions, 1, gap);
      if (forward + slideRangeOf(edit, versions, -1, gap) < gap || (gap && onlySideOf(last) !== onlySideOf(edit)))
        break;
      edit = joined(shifted(last, forward), shifted(edit, forward - gap));
      whole.pop();
    }
    whole.push(edit);
  }
  for (const [index, edit] of whole.entries()) {
    const side = onlySideOf(edit);
    if (!side) continue;
    const { boundaryAt } = versions[side];
    const back = slideRangeOf(edit, versions, -1, edit.before.start - (whole[index - 1]?.before.end ?? 0));
    const limit = whole[index + 1]?.before.start ?? versions.before.words.length;
    const scoreOf = (by: number) => boundaryAt(edit[side].start + by) + boundaryAt(edit[side].end + by);
    const shifts = range(-back, slideRangeOf(edit, versions, 1, limit - edit.before.end));
    whole[index] = shifted(
      edit,
      shifts.reduce((best, by) => (scoreOf(by) >= scoreOf(best) ? by : best)),
    );
  }
  return whole;
}

function differenceOf(edit: Change, versions: Versions): Difference {
  const side = onlySideOf(edit);
  if (!side) return edit;
  const [{ boundaryAt, opening }, { start, end }] = [versions[side], edit[side]];
  if (Math.min(boundaryAt(start), boundaryAt(end)) < 2) return edit;
  return { ...edit, kind: side === 'after' ? 'added' : 'removed', clause: opening.get(start)?.text };
}

/** A clause that came or went stays by itself. Other edits join where they are close. */
function merged(differences: readonly Difference[]): Difference[] {
  const result: Difference[] = [];
  for (const next of differences) {
    const last = result.at(-1);
    const isClose = last && next.before.start - last.before.end < LEAST_DISTANCE;
    if (isClose && !last.clause && !next.clause) result[result.length - 1] = joined(last, next);
    else result.push(next);
  }
  return result;
}

/** The same words, removed in one place and added in another, are one difference. */
function withMoves(differences: readonly Difference[], versions: Versions): Difference[] {
  const wordsOf = (change: Change, side: keyof Change) => {
    const [{ words, labels }, { start, end }] = [versions[side], change[side]];
    return words
      .slice(start, end)
      .filter((_, at) => !labels.has(start + at))
      .join(' ');
  };
  const additions = differences.filter(({ kind, after }) => kind === 'added' && lengthOf(after) >= SHORTEST_MOVE);
  const arrivals = groupBy(additions, (addition) => wordsOf(addition, 'after'));
  const arrived = new Set<Difference>();
  const moved = differences.map((difference): Difference => {
    const arrival = difference.kind === 'removed' ? arrivals.get(wordsOf(difference, 'before'))?.shift() : undefined;
    if (!arrival) return difference;
    arrived.add(arrival);
    return { ...difference, after: arrival.after, kind: 'moved' };
  });
  return moved.filter((difference) => !arrived.has(difference));
}

export function differencesBetween(
  old: WordSequence,
  revised: WordSequence,
): { differences: Difference[]; remarks: string[] } {
  const versions = { before: versionOf(old), after: versionOf(revised) };
  const edits = alignedToClauses(editsBetween(versions.before.keys, versions.after.keys), versions);
  const renumbering = new Renumbering(versions.before, versions.after, edits);
  const differences = merged(renumbering.realEdits.map((edit) => differenceOf(edit, versions)));
  return {
    differences: withMoves(differences, versions),
    remarks: renumbering.remarks((word) => pageAt(revised, revised.starts[word] ?? 0)),
  };
}
