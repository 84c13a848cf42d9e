// Tells apart the tables that share a sheet. Read as one, the costs below would be added to the sales above.
import { range } from '../../numbers.ts';
import { filledIn, isField, isFigure, isLabels, isMissing, kindOf, type TextRow } from './text-row.ts';

/** The rows from `top` up to `bottom`, in these columns. */
export interface Region {
  top: number;
  bottom: number;
  columns: number[];
}

/** In rows, the empty ones included. */
const LONGEST_TITLE = 6;
/** With fewer rows of numbers, what stands at the top of a sheet is the preamble of a table. */
const FEWEST_ROWS = 2;

const standsAlone = (row?: TextRow) => row !== undefined && filledIn(row) <= 1 && isLabels(row);
const countsYears = (row: TextRow) =>
  row.some((text, column) => kindOf(text) === 'year' && Math.abs(Number(text) - Number(row[column + 1])) === 1);

/** Whether a row has a name over each figure of the next. */
function namesFigures(row: TextRow, below: TextRow = []): boolean {
  if (!isLabels(row)) return false;
  const isName = (text = '') => !isMissing(text) && (kindOf(text) === 'label' || countsYears(row));
  const overFigures = below.flatMap((text, column) => (column > 0 && isFigure(text) ? [row[column]] : []));
  return overFigures.length > 0 && overFigures.every(isName);
}

/** The first empty row among the titles and notes above a header. */
function gapAbove(rows: readonly TextRow[], header: number): number | undefined {
  let gap: number | undefined;
  for (let index = header - 1; index >= header - LONGEST_TITLE && standsAlone(rows[index]); index--) {
    if (rows[index]?.length === 0) gap = index;
  }
  return gap;
}

/** The rows at which tables start: after a gap, each with a header of its own, and perhaps a title. */
function tableTops(rows: readonly TextRow[]): number[] {
  const tops = [0];
  let header: string | undefined;
  let rowsOfNumbers = 0;
  for (const [index, row] of rows.entries()) {
    if (rowsOfNumbers < FEWEST_ROWS && !isField(row) && row.some((text) => kindOf(text) === 'number')) rowsOfNumbers++;
    if (!namesFigures(row, rows[index + 1])) continue;
    const gap = rowsOfNumbers < FEWEST_ROWS ? undefined : gapAbove(rows, index);
    // The same header again, with no title, only tops another printed page.
    const isNew = gap !== undefined && (row.join() !== header || rows.slice(gap, index).some(filledIn));
    if (isNew) tops.push(gap);
    if (isNew || rowsOfNumbers < FEWEST_ROWS) header = row.join();
  }
  return tops;
}

/** The last row of the table in these columns, if they hold one with a name in each of its rows. */
function tableEnd(rows: readonly TextRow[], columns: readonly number[]): number | undefined {
  const cells = rows.map((row) => columns.map((column) => row[column] ?? ''));
  const isWide = (row: TextRow) => filledIn(row) > 1;
  const last = cells.findLastIndex(isWide);
  const [header = [], ...body] = cells.slice(cells.findIndex(isWide), last + 1);
  const isNamed = body.every(([name = '']) => name && kindOf(name) !== 'number');
  return body.length > 1 && isNamed && namesFigures(header, body[0]) ? last : undefined;
}

/** An empty column may be a mere spacer. It divides two tables if each is whole and they differ in length. */
function sideBySide(rows: readonly TextRow[], places: readonly number[]): number[][] {
  const columns = range(0, places.length - 1).filter((column) => rows.some((row) => row[column]));
  const seams = columns.flatMap((column, at) =>
    places[columns[at - 1] ?? -1] === (places[column] ?? 0) - 1 ? [] : at,
  );
  const sides = seams.map((seam, index) => columns.slice(seam, seams[index + 1]));
  const ends = sides.length > 1 ? sides.map((side) => tableEnd(rows, side)) : [];
  return new Set(ends).size > 1 && !ends.includes(undefined) ? sides : [columns];
}

/** `places` says where in the sheet each column of `rows` stands, so that an empty one shows as a jump. */
export function regionsOf(rows: readonly TextRow[], places: readonly number[]): Region[] {
  const tops = tableTops(rows);
  return tops.flatMap((top, index) => {
    const bottom = tops[index + 1] ?? rows.length;
    return sideBySide(rows.slice(top, bottom), places).map((columns) => ({ top, bottom, columns }));
  });
}
