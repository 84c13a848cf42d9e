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

/** Of several rows of labels above the first figures, the fullest after the last gap. */
function fullestLabels(lines: readonly Line[]): Line | undefined {
  const afterGap = lines.findLastIndex((line, at) => line.index - 1 !== lines[at - 1]?.index);
  return lines.slice(afterGap).reduce((best, line) => (filledIn(line.row) > filledIn(best.row) ? line : best));
}

function findStart(sample: readonly Line[]): Omit<TableExtent, 'end'> {
  const reach = typical(sample.map(({ row }) => row.length));
  const filled = typical(sample.map(({ row }) => filledIn(row)));
  const isFull = ({ row }: Line) => 2 * filledIn(row) > filled && filledIn(row) >= Math.min(2, filled);
  const isField = ({ row }: Line) =>
    filledIn(row) === 2 && row.find(Boolean)?.endsWith(':') && !row.at(-1)?.endsWith(':');
  const top = sample.slice(0, LONGEST_PREAMBLE);
  const wide = top.filter((line) => isFull(line) && line.row.length >= reach && !isField(line));
  const [first = sample[0], second] = wide;
  const under = (header: Line | undefined) => ({ header: header?.index, start: (header?.index ?? -1) + 1 });
  if (!first) return under(undefined);

  const figures = wide.findIndex(({ row }) => !isLabels(row));
  if (figures > 0) return under(figures <= 3 ? fullestLabels(wide.slice(0, figures)) : first);
  if (isLabels(first.row)) return under(first);

  // The first wide row has figures. The header is a shorter row above it, or has dates for names, or is missing.
  const above = top[top.indexOf(first) - 1];
  const differs = first.row.some((text, column) => {
    const [kind, below] = [kindOf(text), kindOf(second?.row[column] ?? '')];
    return kind !== below && kind !== 'empty' && below !== 'empty';
  });
  if (differs || (!first.row[0] && second?.row[0])) return under(first);
  const namesColumns =
    above &&
    isLabels(above.row) &&
    !isField(above) &&
    filledIn(above.row) >= Math.max(first.row.length / 2, Math.min(2, first.row.length - 1));
  return namesColumns ? under(above) : { start: first.index };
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

/** A different name for each column. Repeated ones take the name of their group from the row above: "2024 Q1". */
export function columnNames(width: number, header: TextRow = [], above: TextRow = []): string[] {
  const uses = new Map<string, number>();
  const count = (name: string) => uses.set(name, (uses.get(name) ?? 0) + 1).get(name) ?? 1;
  for (const name of header) count(name);
  const groups = filledIn(above) > 1 ? above : [];
  let group = '';
  const names = Array.from({ length: width }, (_, column) => {
    const name = header[column];
    group = groups[column] || group;
    if (!name) return groups[column] || `Column ${column + 1}`;
    return uses.get(name) === 1 ? name : `${group} ${name}`.trim();
  });
  uses.clear();
  return names.map((name) => (count(name) === 1 ? name : `${name} (${uses.get(name)})`));
}
