// What a result says beside its figures, so that nothing is left out or assumed silently.
import { markdownRow } from '../../documents/blocks.ts';
import { AMOUNTS } from '../../documents/tables/amounts.ts';
import { DATES } from '../../documents/tables/dates.ts';
import { EXAMPLE_ROWS, type Mark, type PackedColumn, type RowSample } from '../../documents/tables/packed-table.ts';
import { escapeText } from '../../text/markup.ts';
import { counted } from '../answer.ts';
import { preview } from '../snippet.ts';
import { type Assumption, notationOf } from './fields.ts';
import { quoted } from './names.ts';

const ROW_CHARACTERS = 8000;

/** Rows are counted from the first one below the header. */
export function remarkOn(sample: RowSample | undefined, say: (rows: string) => string): string[] {
  if (!sample?.count) return [];
  const examples = sample.examples.map(([row, text]) => `data row ${row + 1}: ${quoted(text)}`);
  const more = sample.count > EXAMPLE_ROWS ? ', …' : '';
  return [`${say(counted(sample.count, 'row'))} (${examples.join(', ')}${more}).`];
}

export const MARK_REMARKS: Record<Mark, (rows: string) => string> = {
  totals: (rows) => `Left out ${rows} of totals, so as not to count twice`,
  doubtful: (rows) => `Included ${rows} that may be totals, notes or another table; if so, exclude with where`,
  hidden: (rows) => `Included ${rows} that the sheet hides or filters out`,
  struck: (rows) => `Included ${rows} with text that is struck out`,
  overrun: (rows) => `Cells may be in the wrong columns in ${rows} with more cells than the header`,
};

/** The rows that count, though the user may not want them to, and the title of the figures without them. */
export const TITLES_WITHOUT = {
  doubtful: 'Without the rows that may not belong:',
  hidden: 'Without the hidden rows:',
  struck: 'Without the rows that are struck out:',
} as const;

export const OPTIONAL_MARKS = Object.keys(TITLES_WITHOUT) as (keyof typeof TITLES_WITHOUT)[];

/** Why these cells have no value, as a remark says it. */
export const whyUnusable = ({ kind }: PackedColumn, { examples }: RowSample): string =>
  examples.some(([, text]) => text) ? `empty or not a ${kind === 'text' ? 'number' : kind}` : 'empty';

/** `onMixedUnits` says how the query deals with units that differ. */
export function columnRemarks({ name, kind, units, notes }: PackedColumn, onMixedUnits: string): string[] {
  const named = units.slice(0, EXAMPLE_ROWS).map(quoted).join(', ');
  const remarks = [
    ...notes.map(escapeText),
    kind === 'number' && units.length === 1 && units[0] && `in ${named}.`,
    kind === 'number' && units.length > 1 && `its units differ (${named}). ${onMixedUnits}`,
  ];
  return remarks.flatMap((remark) => (remark ? [`${quoted(name)}: ${remark}`] : []));
}

export const rowLine = (cells: readonly string[]): string => escapeText(preview(markdownRow(cells), ROW_CHARACTERS));

/** The first lines of a result, and how many it has in all. */
export interface Lines {
  lines: string[];
  count: number;
}

export const FIRST_READING: Assumption = { number: 0, date: 0 };
const READINGS = { number: AMOUNTS.readings, date: DATES.readings };

/** Where a column can be read in two ways and it matters, gives the result for both, and says why. */
export async function withEachReading(
  columns: readonly PackedColumn[],
  plain: Lines,
  linesUnder: (assumed: Assumption) => Promise<Lines>,
): Promise<Lines> {
  const open = columns.filter(({ ambiguous }) => ambiguous !== undefined);
  const notations = [...new Set(open.map(notationOf))];
  const assumptions = notations.reduce(
    (all, name) => all.flatMap((one) => [one, { ...one, [name]: 1 }]),
    [FIRST_READING],
  );
  const outcomes: Lines[] = [plain];
  for (const assumed of assumptions.slice(1)) outcomes.push(await linesUnder(assumed));
  if (new Set(outcomes.map((outcome) => JSON.stringify(outcome))).size === 1) return plain;
  const causes = open.map(
    (column) =>
      `${quoted(column.name)} is ambiguous: ${quoted(column.ambiguous ?? '')} can be read with ${READINGS[notationOf(column)].join(' or ')}.`,
  );
  const titles = assumptions.map(
    (assumed) => `With ${notations.map((name) => READINGS[name][assumed[name]]).join(' and ')}:`,
  );
  return joinLines([
    [...causes, 'The file does not settle which. Tell the user, and ask.'],
    ...outcomes.flatMap((outcome, index) => [titles.slice(index, index + 1), outcome]),
  ]);
}

/** Whatever follows a part that was not fetched to its end is only counted. */
export function joinLines(parts: readonly (Lines | string[])[]): Lines {
  let joined: Lines = { lines: [], count: 0 };
  for (const part of parts) {
    const { lines, count } = Array.isArray(part) ? { lines: part, count: part.length } : part;
    const isWhole = joined.lines.length === joined.count;
    joined = { lines: isWhole ? joined.lines.concat(lines) : joined.lines, count: joined.count + count };
  }
  return joined;
}

/** How many rows to fetch for a result that starts at `offset`. Readings are compared on these, so they are never few. */
export const rowsToFetch = (offset = 0): number => Math.max(1000, offset + 300);
