// Tells apart the tables that share a sheet. Read as one, the costs below would be added to the sales above.
import { computedRows, endsOf, type Rows, sliceOf } from './rows.ts';
import { filledIn, isField, isLabels, kindOf, looksLikeHeader, namesOver, type TextRow } from './text-row.ts';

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
/** How far up and down a row is compared with the data around it. */
const NEARBY_ROWS = 20;
const PAGE_NUMBER = /^(?:page|seite|página|pagina) \d/i;

const standsAlone = (row?: TextRow) => row !== undefined && filledIn(row) <= 1 && isLabels(row);
const namesFigures = (row: TextRow, below?: TextRow) => namesOver(row, below).length > 0;

/** The titles, notes and empty rows right above a header, as the index of the first. */
function leadInOf(rows: Rows<TextRow>, header: number): number {
  let first = header;
  while (first > header - LONGEST_TITLE && first > 0 && standsAlone(rows.at(first - 1))) first--;
  return first;
}

/** What stands at the top of a table. In most, `opening` and `overFigures` are the same row. */
interface Head {
  titles: string[];
  /** Its first row of several words. */
  opening: TextRow;
  /** The row above its first figures. It may be data, with words in place of figures. */
  overFigures: TextRow;
}

function headAt(rows: Rows<TextRow>, index: number): Head {
  const row = rows.at(index) ?? [];
  const names = isLabels(row) ? row : [];
  const titles = sliceOf(rows, leadInOf(rows, index), index).flat();
  return { titles, opening: names, overFigures: names };
}

const hasLowerCase = (row: TextRow) => row.some((text) => /^\p{Ll}/u.test(text));

/** Whether a row of words is like the data near it: it shares a value with them, or lacks the header's capitals. */
function isLikeData(rows: Rows<TextRow>, index: number, { opening }: Head): boolean {
  const words = rows.at(index) ?? [];
  const nearby = sliceOf(rows, index - NEARBY_ROWS, index + NEARBY_ROWS);
  const sharesValue = (row: TextRow) => words.some((word, column) => word && word === row[column]) && !isLabels(row);
  return (hasLowerCase(words) && !hasLowerCase(opening)) || nearby.some(sharesValue);
}

/** Whether the rows above `end` have a heading that data follows directly. A lone line is then no new title. */
function hasSections(rows: Rows<TextRow>, end: number): boolean {
  const nearby = sliceOf(rows, end - NEARBY_ROWS, end);
  return nearby.some((row, at) => row.length > 0 && standsAlone(row) && !isLabels(nearby[at + 1] ?? []));
}

/** Where a new table starts, if this row of names heads one. */
function topOf(rows: Rows<TextRow>, header: number, above: Head): number | undefined {
  const names = rows.at(header) ?? [];
  const first = leadInOf(rows, header);
  const leadIn = sliceOf(rows, first, header);
  const hasTitle = leadIn.flat().some((text) => text && !above.titles.includes(text) && !PAGE_NUMBER.test(text));
  const gap = leadIn.findIndex((row) => row.length === 0);
  // The same header again tops another printed page or group, unless both a gap and a new title set it apart.
  const isRepeat = [above.opening.join(), above.overFigures.join()].includes(names.join());
  if (isRepeat && (!hasTitle || gap < 0)) return undefined;
  if (gap >= 0) return first + gap;

  // Without a gap it takes another sign to tell a header from data.
  if (isLikeData(rows, header, above)) return undefined;
  const sharesName = names.some((name, column) => name && name === above.opening[column]);
  if (sharesName) return hasTitle ? header - 1 : header;
  return hasTitle && looksLikeHeader(names, rows.at(header + 1)) && !hasSections(rows, first) ? header - 1 : undefined;
}

/** The rows at which tables start, each with a header of its own, and perhaps a title. */
function tableTops(rows: Rows<TextRow>): number[] {
  const tops = [0];
  let opening = 0;
  while (opening < rows.length && (standsAlone(rows.at(opening)) || isField(rows.at(opening) ?? []))) opening++;
  let head = headAt(rows, opening);
  let rowsOfNumbers = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows.at(index) ?? [];
    if (rowsOfNumbers < FEWEST_ROWS && !isField(row) && row.some((text) => kindOf(text) === 'number')) rowsOfNumbers++;
    if (!isLabels(row) || !namesFigures(row, rows.at(index + 1))) continue;
    if (rowsOfNumbers < FEWEST_ROWS) head.overFigures = row;
    else {
      const top = topOf(rows, index, head);
      if (top === undefined) continue;
      tops.push(top);
      head = headAt(rows, index);
    }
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
function sideBySide(rows: Rows<TextRow>, places: readonly number[]): number[][] {
  const empty = new Set(places.keys());
  for (let index = 0; index < rows.length && empty.size > 0; index++) {
    const row = rows.at(index);
    for (const column of empty) if (row?.[column]) empty.delete(column);
  }
  const columns = [...places.keys()].filter((column) => !empty.has(column));
  const seams = columns.flatMap((column, at) =>
    places[columns[at - 1] ?? -1] === (places[column] ?? 0) - 1 ? [] : at,
  );
  const sides = seams.map((seam, index) => columns.slice(seam, seams[index + 1]));
  if (sides.length < 2) return [columns];
  const sample = endsOf(rows).ends;
  const ends = sides.map((side) => tableEnd(sample, side));
  return new Set(ends).size > 1 && !ends.includes(undefined) ? sides : [columns];
}

/** `places` says where in the sheet each column of `rows` stands, so that an empty one shows as a jump. */
export function regionsOf(rows: Rows<TextRow>, places: readonly number[]): Region[] {
  const tops = tableTops(rows);
  return tops.flatMap((top, index) => {
    const bottom = tops[index + 1] ?? rows.length;
    const own = computedRows(bottom - top, places.length, (row) => rows.at(top + row) ?? []);
    return sideBySide(own, places).map((columns) => ({ top, bottom, columns }));
  });
}
