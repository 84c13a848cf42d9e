import type { Cell, Table } from '../../documents/types.ts';
import { range, sumOf } from '../../numbers.ts';
import { AMOUNTS } from './amounts.ts';
import { textOf } from './column.ts';

export interface TotalsRows {
  /** Rows that add up others. Counting them would count those twice. */
  certain: Set<number>;
  /** Rows with only the label or only the figures of a total ("Total" is also a company), and what look like notes. */
  possible: Set<number>;
}

const WORDS = [
  '(?:grand |sub[- ]?)?total(?:s|e|es|t)?|totaal|sum|summa|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|razem',
  'итого|всего|合计|合計|总计|總計|総計|小计|小計|합계',
].join('|');
const LABEL = new RegExp(`^(?:${WORDS})(?!\\p{L})|\\s(?:${WORDS}):?$`, 'iu');
const BARE_LABEL = new RegExp(`^(?:${WORDS}):?$`, 'iu');

export const isTotalsLabel = (cell: Cell): boolean => typeof cell === 'string' && LABEL.test(cell.trim());

/** A labelled total may be the sum of figures that were rounded afterwards. Without a label it must be exact. */
const TOLERANCE = { labelled: 0.002, unlabelled: 1e-9 };

/** Trying a last row that has no label costs a pass over every cell. In a long table, it must have gaps to be tried. */
const UNLABELLED_ROWS = { fewest: 4, most: 5000 };
const NOTES_AT_THE_END = 3;

const filledIn = (row: readonly Cell[] = []) => row.map(textOf).filter(Boolean);
const isAmount = (cell: Cell) => Boolean(AMOUNTS.parse(cell, 0) ?? AMOUNTS.parse(cell, 1));

/** The candidates whose value is the sum of the run of rows above or below them, or of all the others. */
function sumsAmong(
  candidates: number[],
  labelled: Set<number>,
  rows: number,
  valueAt: (row: number) => number,
): number[] {
  if (!candidates.some(valueAt)) return [];
  const edges = [-1, ...candidates, rows];
  const runs = edges.slice(1).map((edge, index) => sumOf(range((edges[index] ?? 0) + 1, edge - 1), valueAt));
  const all = sumOf(runs, Number);
  // An unlabelled last row is a candidate, but to the others it may well be data.
  const last = candidates.includes(rows - 1) && !labelled.has(rows - 1) ? valueAt(rows - 1) : 0;
  return candidates.filter((row, index) => {
    const value = valueAt(row);
    // One row is no sum: the next may simply have the same year.
    const run = (place: number) =>
      (edges[place + 1] ?? 0) - (edges[place] ?? 0) > 2 ? (runs[place] ?? 0) : Number.NaN;
    const sums = labelled.has(row) ? [run(index), run(index + 1), run(index + 1) + last, all, all + last] : [all];
    const tolerance = Math.abs(value) * TOLERANCE[labelled.has(row) ? 'labelled' : 'unlabelled'];
    return sums.some((sum) => Math.abs(sum - value) < tolerance);
  });
}

/** A row of units under the header, or a footnote: no digit in a table of figures, or a single cell. */
function notesIn({ rows, columns }: Table): number[] {
  const hasDigits = (row: number) => /\d/.test(filledIn(rows[row]).join());
  const middle = Math.floor(rows.length / 2);
  const isNote = (row: number) =>
    (hasDigits(middle) && !hasDigits(row)) || (columns.length > 2 && filledIn(rows[row]).length === 1);
  return [0, ...range(rows.length - NOTES_AT_THE_END, rows.length - 1)].filter(isNote);
}

export function findTotalsRows(table: Table): TotalsRows {
  const { rows, columns } = table;
  const last = rows.length - 1;
  const labelled = new Set(range(0, last).filter((row) => rows[row]?.some(isTotalsLabel)));
  const hasGaps = filledIn(rows[last]).length < filledIn(rows[last - 1]).length;
  const triesLast = rows.length >= UNLABELLED_ROWS.fewest && (rows.length <= UNLABELLED_ROWS.most || hasGaps);
  const candidates = [...new Set(triesLast ? [...labelled, last] : labelled)];
  const summing = new Set<number>();
  for (const column of columns.keys()) {
    if (summing.size === candidates.length) break;
    for (const reading of [0, 1] as const) {
      const valueAt = (row: number) => Number(AMOUNTS.parse(rows[row]?.[column] ?? null, reading)?.digits ?? 0);
      for (const row of sumsAmong(candidates, labelled, rows.length, valueAt)) summing.add(row);
    }
  }

  const wordsIn = (row: number) => filledIn(rows[row]).filter((cell) => !isAmount(cell));
  const labelsAreTotals = [...labelled].filter((row) => summing.has(row)).length > labelled.size / 2;
  const isCertain = (row: number) => {
    const words = wordsIn(row);
    // A total leaves empty the cells in which other rows have names and dates.
    const sparse = words.length < Math.max(wordsIn(0).length, wordsIn(row - 1).length);
    if (!labelled.has(row)) return summing.has(row) && sparse && !words.length;
    const closing = row === last && words.some((word) => BARE_LABEL.test(word));
    return (labelsAreTotals || closing) && (summing.has(row) || sparse);
  };
  const certain = new Set(candidates.filter(isCertain));
  const possible = [...labelled, ...summing, ...notesIn(table)].filter((row) => !certain.has(row));
  return { certain, possible: new Set(possible) };
}
