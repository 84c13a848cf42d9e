// Phrases that are level with each other make a row, whenever they were drawn.
import { type Rules, sharedWidth, widthOf } from './boxes.ts';
import { isBareNumber } from './outline/paragraphs.ts';
import type { Phrase, Row } from './types.ts';
import { CELL_GAP, isBullet, isFigure, isListMark, isWordy, startsSmall } from './wording.ts';

/** In font sizes. Values that are printed on a form seldom sit exactly on its lines. */
const LEVEL = 0.45;
const STRETCHED_SPACE = 1.6;
const WIDEST_SPACE = 2.5;
/** A bullet, a number or a footnote mark, which says nothing of how the words are set. */
const MARK_LENGTH = 4;
/** In phrases. */
const DRAWN_TOGETHER = 5;
const LONGEST_NUMBER = 16;
const BLANK = '__';
const BOX = /^[☐☒☑]$/;

/** Two parts that are drawn together stand where the later one does. An icon or a value that is added long after does not move its line. */
function placeOfBoth(first: Phrase, second: Phrase): Phrase {
  const [earlier, later] = second.order > first.order ? [first, second] : [second, first];
  return later.order - earlier.order > DRAWN_TOGETHER && earlier.text.length > MARK_LENGTH ? earlier : later;
}

/** The two as one line. */
export function joined(first: Phrase, second: Phrase, joint = ' '): Phrase {
  const isMark = first.text.length <= MARK_LENGTH;
  const addsWords = second.text.length > MARK_LENGTH;
  const { style, baseline } = isMark && addsWords ? second : first;
  const mixed = first.mixed || second.mixed || (!isMark && addsWords && first.style.bold !== second.style.bold);
  const { left, turned, tabbed, followsDown } = first;
  const { order, leadsDown } = placeOfBoth(first, second);
  return {
    text: first.text + joint + second.text,
    left,
    right: Math.max(first.right, second.right),
    baseline,
    style,
    mixed,
    turned,
    tabbed,
    order,
    leadsDown,
    followsDown,
  };
}

export const lineOf = ({ cells }: Row): Phrase => cells.reduce((line, cell) => joined(line, cell));

/** The row as one line, or as several where words beside each other were not written together, as a title and a badge. */
export function linesOf({ cells }: Row): Phrase[] {
  if (cells.length === 1) return cells;
  const lines: Phrase[] = [];
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index] as Phrase;
    const line = lines.at(-1);
    const isApart = Math.abs(cell.order - (cells[index - 1] ?? cell).order) > 1 && /\p{L}{3}/u.test(cell.text);
    if (!line || (isApart && !isBareNumber(line) && line.text.length > MARK_LENGTH)) lines.push(cell);
    else lines[lines.length - 1] = joined(line, cell);
  }
  return lines;
}

const coincide = (a: Phrase, b: Phrase) => sharedWidth(a, b) > 0.5 * Math.min(widthOf(a), widthOf(b));

/** A justified line of few words has spaces as wide as the gaps of a table. They are all alike, and it ends where the line above does. */
export function withJustifiedLines(phrases: readonly Phrase[]): Phrase[] {
  const result: Phrase[] = [];
  for (let index = 0; index < phrases.length; index++) {
    const above = result[result.length - 1];
    let line = phrases[index] as Phrase;
    const { size } = line.style;
    const gap = (phrases[index + 1]?.left ?? 0) - line.right;
    if (
      above &&
      gap > 0 &&
      gap < WIDEST_SPACE * size &&
      line.baseline - above.baseline < 1.5 * size &&
      above.leadsDown &&
      isWordy(above)
    ) {
      let end = index + 1;
      const isNextWord = (word: Phrase | undefined, before: Phrase) =>
        word?.baseline === before.baseline && Math.abs(word.left - before.right - gap) < size / 3;
      while (isNextWord(phrases[end], phrases[end - 1] as Phrase)) end++;
      if (Math.abs((phrases[end - 1]?.right ?? 0) - above.right) < size / 3 && above.left < line.right) {
        line = phrases.slice(index, end).reduce((all, word) => joined(all, word));
        index = end - 1;
      }
    }
    result.push(line);
  }
  return result;
}

/** From top to bottom, each from left to right. */
export function rowsOf(phrases: readonly Phrase[]): Row[] {
  const rows: Row[] = [];
  let row: Row | undefined;
  for (const phrase of phrases.toSorted((a, b) => a.baseline - b.baseline)) {
    const { baseline } = phrase;
    const { size } = phrase.style;
    const drop = row ? baseline - row.baseline : Infinity;
    const isUnder = (cell: Phrase) => cell.text !== BLANK && phrase.text !== BLANK && coincide(cell, phrase);
    const reach = row ? LEVEL * Math.min(Math.max(size, row.size), 1.6 * Math.min(size, row.size)) : 0;
    if (row && drop <= reach && !(drop > 2 && row.cells.some(isUnder))) {
      row.cells.push(phrase);
      // A raised mark does not say where the row stands.
      if (size > 1.15 * row.size) Object.assign(row, { baseline, size });
    } else {
      row = { baseline, size, cells: [phrase], tied: false };
      rows.push(row);
    }
  }
  for (const { cells } of rows) if (cells.length > 1) cells.sort((a, b) => a.left - b.left);
  return rows;
}

/** It is a line of a cell that is drawn from top to bottom. A last line counts only in bold, since formulas have such lines too. */
const isStacked = ({ leadsDown, followsDown, style }: Phrase) => leadsDown || (followsDown && style.bold);

/** What joins two neighbours that are one cell, or nothing if they are two. */
function jointBetween(before: Phrase, cell: Phrase, isFirst: boolean, isLast: boolean): string | undefined {
  const gap = (cell.left - before.right) / Math.max(before.style.size, cell.style.size);
  // Accountants set a currency sign at the far edge of its cell.
  if (before.text.length <= 3 && /^[A-Z]{0,2}\p{Sc}$/u.test(before.text) && isFigure(cell.text)) return ' ';
  if (cell.text.length <= 3 && /^[%) ]+$/.test(cell.text) && (gap < 3 || isFigure(before.text))) return '';
  const isNextFigure =
    (gap < CELL_GAP && isFigure(before.text) && isFigure(cell.text)) || (!isLast && cell.text === '$');
  const isNextCell =
    cell.order === before.order + 1
      ? cell.tabbed && gap > 0.3 && !isListMark(before.text)
      : isStacked(before) && isStacked(cell) && before.text.length > MARK_LENGTH;
  if (gap < CELL_GAP && !isNextCell && !(isNextFigure && gap > 0.1))
    return gap < 0.12 && /^[.,;:)]/.test(cell.text) ? '' : ' ';
  if (gap < 1.2 && /^\((?:[a-z]|\d)\)$/.test(cell.text) && cell.style.size < 0.85 * before.style.size) return ' ';
  if ((gap > STRETCHED_SPACE && before.text.length > LONGEST_NUMBER) || isFigure(cell.text)) return undefined;
  if (BOX.test(before.text)) return gap < 2.5 && !BOX.test(cell.text) ? ' ' : undefined;
  if (isBullet(before.text) ? gap < 4 && before.text !== '-' && before.text !== '–' : false) return ' ';
  if (isFirst && isLast && (isListMark(before.text) || isBareNumber(before))) return ' ';
  const isMidSentence = gap < STRETCHED_SPACE && cell.order === before.order + 1 && startsSmall(cell.text);
  return isMidSentence && /\p{L}\p{P}?$/u.test(before.text) && before.style.size === cell.style.size && !cell.style.bold
    ? ' '
    : undefined;
}

/** The row with its phrases joined into cells, less the blanks that are filled in and what is drawn twice to look bold. */
export function withWholeCells(row: Row, rules: Rules): Row {
  if (row.cells.length < 2) return row;
  const isFilledIn = (blank: Phrase) => row.cells.some((cell) => cell.text !== BLANK && coincide(cell, blank));
  const phrases = row.cells.filter((cell, index) => {
    const before = row.cells[index - 1];
    return cell.text === BLANK ? !isFilledIn(cell) : !(before?.text === cell.text && coincide(before, cell));
  });
  // A line of a form reads as it is written: each label, then its blank or its value.
  if (row.cells.some(({ text }, index) => text === BLANK && row.cells[index - 1]?.text.endsWith(':'))) {
    return { ...row, cells: [phrases.reduce((line, phrase) => joined(line, phrase))] };
  }
  const cells: Phrase[] = [];
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase;
    const before = cells.at(-1);
    // The side of a tick box is no border between cells.
    const isRuledOff =
      before &&
      phrase.text.length > 2 &&
      before.text.length > 2 &&
      rules.isUprightBetween(before, phrase) &&
      !BOX.test(before.text.slice(-1));
    const joint =
      before && !isRuledOff
        ? jointBetween(before, phrase, cells.length === 1, index === phrases.length - 1)
        : undefined;
    if (before && joint !== undefined) cells[cells.length - 1] = joined(before, phrase, joint);
    else cells.push(phrase);
  }
  return { baseline: row.baseline, size: row.size, cells, tied: false };
}

/** Text is printed over other text, so that neither can be trusted to be what a reader sees. */
export function hasOverprint({ cells }: Row): boolean {
  return cells.some((cell, index) => {
    const before = cells[index - 1];
    const isWords = before && before.text.length > 3 && cell.text.length > 3 && before.text !== cell.text;
    return isWords && coincide(before, cell);
  });
}
