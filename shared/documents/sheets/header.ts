// Finds the table in a sheet as people lay it out: under a title, with empty rows, above a note on its source.

/** Each cell's text. A row ends with its last filled cell, so an empty row has none. */
export type TextRow = readonly string[];

export interface TableExtent {
  /** The rows from `start` up to `end` are data. */
  start: number;
  end: number;
  /** The row that names the columns. A table may have none. */
  header?: number;
}

const SAMPLE_ROWS = 200;
/** How many filled rows may stand above the header. */
const LONGEST_PREAMBLE = 40;
/** More rows of labels than this are data. */
const DEEPEST_HEADER = 3;

function kindOf(text: string): 'empty' | 'year' | 'date' | 'number' | 'label' {
  if (!text) return 'empty';
  if (/^(?:19|20)\d\d$/.test(text)) return 'year';
  if (/^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[T ]\d|$)/.test(text)) return 'date';
  return /\d/.test(text) && !/\p{L}/u.test(text) ? 'number' : 'label';
}

const filledIn = (row: TextRow) => row.filter(Boolean).length;
const isLabels = (row: TextRow) => row.every((text) => kindOf(text) !== 'number' && kindOf(text) !== 'date');
/** The upper median, so that a title above two rows does not set the width. */
const typical = (numbers: number[]) => numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? 0;

interface Line {
  row: TextRow;
  index: number;
}

/** Of several rows of labels above the first figures, the one that names most columns, in the figures' own block. */
function fullestLabels(lines: readonly Line[], figures: Line | undefined): Line {
  const followsGap = (line: Line | undefined, before: Line | undefined) => line?.index !== (before && before.index + 1);
  const block = followsGap(figures, lines.at(-1))
    ? 0
    : lines.findLastIndex((line, at) => followsGap(line, lines[at - 1]));
  // The corner is left out, since a header often has none.
  const names = ({ row }: Line) => filledIn(row.slice(1));
  return lines.slice(block).reduce((best, line) => (names(line) > names(best) ? line : best));
}

/** A line such as "Account: | 4711" above a table. */
const isField = (row: TextRow) =>
  filledIn(row) === 2 && /:$/.test(row.find(Boolean) ?? '') && !row.at(-1)?.endsWith(':');

/** A row with figures still names the columns if they hold other kinds of value, as under "Region | 2024-01-31". */
function differsInKind(row: TextRow, below: TextRow): boolean {
  if (!row[0] && below[0]) return true;
  return row.some((text, column) => text && below[column] && kindOf(text) !== kindOf(below[column]));
}

type Start = Omit<TableExtent, 'end'>;
const under = (header: Line | undefined): Start =>
  header ? { header: header.index, start: header.index + 1 } : { start: 0 };

/** The first wide row has figures: the header is a shorter row above it, or this very row, or missing. */
function startAtFigures(before: readonly Line[], first: Line, second: Line | undefined): Start {
  const labelsAt = before.findLastIndex(({ row }) => isLabels(row) || isField(row));
  const labels = before[labelsAt]?.row ?? [];
  const data = before[labelsAt + 1] ?? first;
  if (data === first && differsInKind(first.row, second?.row ?? [])) return under(first);
  // A single cell is a title, unless it leaves the corner empty.
  const fewestNames = Math.max(labels[0] ? 2 : 1, data.row.length / 2);
  if (!isField(labels) && filledIn(labels) >= fewestNames) return under(before[labelsAt]);
  return differsInKind(first.row, second?.row ?? []) ? under(first) : { start: data.index };
}

function findStart(sample: readonly Line[]): Start {
  const reach = typical(sample.map(({ row }) => row.length));
  const filled = typical(sample.map(({ row }) => filledIn(row)));
  const top = sample.slice(0, LONGEST_PREAMBLE);
  const wide = top.filter(({ row }) => row.length >= reach && 2 * filledIn(row) > filled && !isField(row));
  const [first, second] = wide;
  if (!first) return under(top[0]);
  const figures = wide.findIndex(({ row }) => !isLabels(row));
  if (figures === 0) return startAtFigures(top.slice(0, top.indexOf(first)), first, second);
  return under(figures > 0 && figures <= DEEPEST_HEADER ? fullestLabels(wide.slice(0, figures), wide[figures]) : first);
}

/** Lone lines of text that a gap sets off from the foot of the table are notes. */
function findEnd(rows: readonly TextRow[], start: number): number {
  const lastData = rows.findLastIndex((row) => filledIn(row) > 1 || !isLabels(row));
  if (lastData < start) return rows.length;
  const gap = rows.findIndex((row, index) => index > lastData && row.length === 0);
  return gap < 0 ? rows.length : gap;
}

export function findTable(rows: readonly TextRow[]): TableExtent {
  const sample: Line[] = [];
  for (const [index, row] of rows.entries()) if (row.length > 0 && sample.push({ row, index }) === SAMPLE_ROWS) break;
  const top = findStart(sample);
  return { ...top, end: findEnd(rows, top.start) };
}
