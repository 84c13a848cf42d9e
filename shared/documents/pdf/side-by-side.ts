// Two short tables beside each other share their lines, and would read as one in which each row belongs together.
// To part one table would do more harm than that, so it takes two signs that agree. One makes the page visual.
import { type Extent, extentOf, middleOf, type Rules, sharedWidth, widthOf } from './boxes.ts';
import type { Phrase, Row } from './types.ts';
import { isFigure } from './wording.ts';

const FEWEST_COLUMNS = 2;
const FEWEST_ROWS = 2;

const cellsOf = (rows: readonly Row[]) => rows.flatMap(({ cells }) => cells);
const fullRows = (rows: readonly Row[]) => rows.filter(({ cells }) => cells.length >= FEWEST_COLUMNS);
const isLabel = ({ text }: Phrase) => /\p{L}/u.test(text) && !isFigure(text);

const sideOf = (rows: readonly Row[], isOnSide: (cell: Phrase) => boolean): Row[] =>
  rows
    .map(({ baseline, size, cells }) => ({ baseline, size, cells: cells.filter(isOnSide) }))
    .filter(({ cells }) => cells.length > 0);

/** Each is drawn whole and row by row, which the columns of one table are not. */
function areDrawnApart(left: readonly Row[], right: readonly Row[]): boolean {
  const isByRows = (rows: readonly Row[]) =>
    fullRows(rows).every((row, index, all) => (row.cells[0]?.order ?? 0) > (all[index - 1]?.cells.at(-1)?.order ?? -1));
  const ordersOf = (rows: readonly Row[]): Extent =>
    extentOf(cellsOf(fullRows(rows)).map(({ order }) => ({ left: order, right: order })));
  return isByRows(left) && isByRows(right) && sharedWidth(ordersOf(left), ordersOf(right)) < 0;
}

/** Each has a rule across its whole width, and no rule bridges the gap. */
function areRuledApart(rows: readonly Row[], left: Extent, right: Extent, rules: Rules): boolean {
  const [first, last] = [rows[0] as Row, rows.at(-1) as Row];
  const level = rules.level.between(first.baseline - 2 * first.size, last.baseline + last.size);
  // A rule may be drawn cell by cell, so its pieces are joined first.
  const ruled: Extent[] = [];
  for (const piece of level.sort((a, b) => a.left - b.left)) {
    const before = ruled.at(-1);
    if (before && piece.left < before.right + first.size / 3) before.right = Math.max(before.right, piece.right);
    else ruled.push({ left: piece.left, right: piece.right });
  }
  const [one, other] = [left, right].map((side) => ruled.find((rule) => sharedWidth(rule, side) > 0.9 * widthOf(side)));
  return one !== undefined && other !== undefined && one !== other;
}

function shareAName([left]: readonly Row[], [right]: readonly Row[]): boolean {
  const names = left?.cells.filter(isLabel).map(({ text }) => text) ?? [];
  return right?.cells.some(({ text }) => names.includes(text)) ?? false;
}

/** `sides` has the rows of each table. Without it, these rows may hold two tables or one. */
interface Parting {
  sides?: Row[][];
}

function partedAt(x: number, rows: readonly Row[], rules: Rules): Parting | undefined {
  const [left, right] = [sideOf(rows, (cell) => middleOf(cell) < x), sideOf(rows, (cell) => middleOf(cell) >= x)];
  if ([left, right].some((side) => fullRows(side).length < Math.max(FEWEST_ROWS, side.length / 2))) return undefined;
  const [leftExtent, rightExtent] = [extentOf(cellsOf(left)), extentOf(cellsOf(right))];
  if (sharedWidth(leftExtent, rightExtent) > 0) return undefined;
  const hasLabels = fullRows(right).every(({ cells }) => isLabel(cells[0] as Phrase));
  const [isDrawnApart, isRuledApart] = [
    areDrawnApart(left, right),
    areRuledApart(rows, leftExtent, rightExtent, rules),
  ];
  const isPair = shareAName(left, right);
  // Any table may have a second column of words, but two tables seldom fill the very same lines unless they are a pair.
  const standsAlone = hasLabels && (isPair || fullRows(left).length !== fullRows(right).length);
  if ([standsAlone, isDrawnApart, isRuledApart].filter(Boolean).length >= 2) return { sides: [left, right] };
  return hasLabels && (isPair || isDrawnApart || isRuledApart) ? {} : undefined;
}

/** Nothing, where these rows are clearly one table. */
export function tablesSideBySide(rows: readonly Row[], rules: Rules): Parting | undefined {
  const cells = rows.findLast((row) => row.cells.length >= 2 * FEWEST_COLUMNS)?.cells ?? [];
  let parting: Parting | undefined;
  for (let index = FEWEST_COLUMNS; index <= cells.length - FEWEST_COLUMNS && !parting?.sides; index++) {
    const [before, cell] = [cells[index - 1] as Phrase, cells[index] as Phrase];
    // Most gaps show neither of the first two signs in this one row, and need no closer look.
    if (cell.order === before.order + 1 && !isLabel(cell)) continue;
    parting = partedAt((before.right + cell.left) / 2, rows, rules) ?? parting;
  }
  return parting;
}
