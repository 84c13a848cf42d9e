// Finds the table in a sheet as people lay it out: under a title, with empty rows, above a note on its source.

import { median } from '../collections.ts';
import { filledIn, isField, isFigure, isLabels, kindOf, saysUnit, type TextRow } from './text-row.ts';

export interface TableExtent {
  /** The rows from `start` up to `end` are data. */
  start: number;
  end: number;
  /** The row that names the columns. A table may have none. */
  header?: number;
  /** The row of units below it. */
  units?: number;
}

const SAMPLE_ROWS = 200;
/** How many filled rows may stand above the header. */
const LONGEST_PREAMBLE = 40;
/** More rows of labels than this are data. */
const DEEPEST_HEADER = 3;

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
  // Programs that cannot merge cells repeat a group's name over each of its columns.
  const namesGroups = ({ row }: Line) => row.some((text, column) => text && text === row[column + 1]);
  const isBetter = (line: Line, best: Line) =>
    names(line) > names(best) || (names(line) === names(best) && namesGroups(best));
  return lines.slice(block).reduce((best, line) => (isBetter(line, best) ? line : best));
}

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

/** Without figures to go by, names right above the first wide row are its header if that row's values recur, as data do. */
function isShortHeader(above: Line, first: Line, below: readonly Line[]): boolean {
  const isNames = above.row.every((text) => kindOf(text) === 'label') && !isField(above.row);
  const recurs = first.row.some((text, column) => text && below.some(({ row }) => row[column] === text));
  return above.index + 1 === first.index && above.row.length > first.row.length / 2 && isNames && recurs;
}

/** Under a header, one 2000 is an amount. Several years may be a second row of names. */
const hasLoneYear = (row: TextRow) => new Set(row.filter((text) => kindOf(text) === 'year')).size === 1;

function findStart(sample: readonly Line[]): Start {
  const reach = median(sample.map(({ row }) => row.length));
  const filled = median(sample.map(({ row }) => filledIn(row)));
  const top = sample.slice(0, LONGEST_PREAMBLE);
  const wide = top.filter(({ row }) => row.length >= reach && 2 * filledIn(row) > filled && !isField(row));
  const [first, second] = wide;
  if (!first) return under(top[0]);
  const figures = wide.findIndex(({ row }, at) => !isLabels(row) || (at > 0 && hasLoneYear(row)));
  if (figures === 0) return startAtFigures(top.slice(0, top.indexOf(first)), first, second);
  const above = top[top.indexOf(first) - 1];
  if (figures < 0 && above && isShortHeader(above, first, sample.slice(sample.indexOf(first) + 1))) return under(above);
  return under(figures > 0 && figures <= DEEPEST_HEADER ? fullestLabels(wide.slice(0, figures), wide[figures]) : first);
}

const UNIT =
  /^(?:[([].{1,20}[)\]]|(?:in )?\S{0,3}[\p{Sc}%°/²³]\S{0,5}|[kcmµ]?(?:m[23]?|g|l|s|W|Wh|Pa|V|A|Hz|N|J)|[A-Z]{3}|pcs|min|[hKt])$/u;

/** Units stand over figures only: a row that also has a name is data. */
function isUnits(row: TextRow = [], below: TextRow = []): boolean {
  const cells = row.map((text, column) => ({ text, overFigure: isFigure(below[column]) }));
  const given = cells.filter(({ text }) => saysUnit(text));
  const areUnits = given.every(({ text, overFigure }) => overFigure && kindOf(text) === 'label');
  return areUnits && 2 * given.filter(({ text }) => UNIT.test(text)).length >= Math.max(1, given.length);
}

/** A row of names under the header is its lower level if it names the figures that the header leaves without a name. */
function isLowerLevel(header: TextRow, row: TextRow = [], below: TextRow = []): boolean {
  const fillsGap = (text: string, column: number) =>
    text && !header[column] && row[column - 1] && isFigure(below[column]);
  return !row[0] && isLabels(row) && row.some(fillsGap);
}

const NOTE = /^(?:[*†‡¹²³]|\(\w\) |\d\) |(?:source|note|quelle|fuente|fonte)s? ?:)/i;

/** Lone lines of text at the foot are notes, from a gap or from one that is marked as a note. */
function findEnd(rows: readonly TextRow[], start: number): number {
  const lastData = rows.findLastIndex((row) => filledIn(row) > 1 || !isLabels(row));
  if (lastData < start) return rows.length;
  const end = rows.findIndex((row, index) => index > lastData && (row.length === 0 || NOTE.test(row.join(''))));
  return end < 0 ? rows.length : end;
}

export function findTable(rows: readonly TextRow[]): TableExtent {
  const sample: Line[] = [];
  for (const [index, row] of rows.entries()) if (row.length > 0 && sample.push({ row, index }) === SAMPLE_ROWS) break;
  let { header, start } = findStart(sample);
  while (header !== undefined && isLowerLevel(rows[header] ?? [], rows[start], rows[start + 1])) header = start++;
  const end = findEnd(rows, start);
  const [first, second] = sample.filter(({ index }) => index >= start);
  const hasUnits = header !== undefined && first && isUnits(first.row, second?.row);
  return hasUnits ? { header, units: first.index, start: first.index + 1, end } : { header, start, end };
}
