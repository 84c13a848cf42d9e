import type { Cell, Table } from '../../documents/types.ts';
import { range, sumOf } from '../../numbers.ts';
import { AMOUNTS } from './amounts.ts';
import { textOf } from './column.ts';
import type { Reading } from './notation.ts';

export interface TotalsRows {
  /** Rows that add up others. Counting them would count those twice. */
  certain: Set<number>;
  /** Rows with either the label or the figures of a total. "Total" is also a company, and 1 + 2 is also 3. */
  possible: Set<number>;
}

const WORDS =
  '(?:grand |sub[- ]?)?total(?:s|e|es|t)?|totaal|sum|summa|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|razem|итого|всего|合计|合計|总计|總計|総計|小计|小計|합계';
const LABEL = new RegExp(`^(?:${WORDS})(?!\\p{L})|\\s(?:${WORDS}):?$`, 'iu');
const BARE_LABEL = new RegExp(`^(?:${WORDS}):?$`, 'iu');

export const isTotalsLabel = (cell: Cell): boolean => typeof cell === 'string' && LABEL.test(cell.trim());

/** A printed total may be the sum of figures that were rounded afterwards. */
const ROUNDING = 0.002;
const FLOAT_ERROR = 1e-9;
const FEWEST_ROWS_WITHOUT_A_LABEL = 3;

/** The rows with a label, and the last row, each with whether one of its figures is the sum of a run of others. */
function addsUp(table: Table, candidates: number[], labelled: Set<number>, column: number, reading: Reading): number[] {
  const valueAt = (row: number) => Number(AMOUNTS.parse(table.rows[row]?.[column] ?? null, reading)?.digits ?? 0);
  if (!candidates.some(valueAt)) return [];
  const edges = [-1, ...candidates, table.rows.length];
  const runs = edges.slice(1).map((edge, index) => sumOf(range((edges[index] ?? 0) + 1, edge - 1), valueAt));
  const last = table.rows.length - 1;
  const whole = sumOf(runs, Number);
  const tail = labelled.has(last) ? 0 : valueAt(last);
  return candidates.filter((row, index) => {
    const value = valueAt(row);
    const [above = 0, below = 0] = [runs[index], runs[index + 1]];
    const sums = labelled.has(row) ? [above, below, below + tail, whole, whole + tail] : [whole];
    return (
      value !== 0 &&
      sums.some((sum) => Math.abs(sum - value) <= Math.abs(value) * (labelled.has(row) ? ROUNDING : FLOAT_ERROR))
    );
  });
}

export function findTotalsRows(table: Table): TotalsRows {
  const last = table.rows.length - 1;
  const labelled = new Set(range(0, last).filter((row) => table.rows[row]?.some(isTotalsLabel)));
  const candidates = [...new Set([...labelled, ...(last >= FEWEST_ROWS_WITHOUT_A_LABEL ? [last] : [])])];
  const summing = new Set(
    table.columns.flatMap((_, column) =>
      ([0, 1] as const).flatMap((reading) => addsUp(table, candidates, labelled, column, reading)),
    ),
  );
  const wordsIn = (row: number) =>
    (table.rows[row] ?? [])
      .filter((cell) => textOf(cell) && !AMOUNTS.parse(cell, 0) && !AMOUNTS.parse(cell, 1))
      .map(textOf);
  const isCertain = (row: number) => {
    const words = wordsIn(row);
    if (!labelled.has(row)) return summing.has(row) && !words.length && wordsIn(row - 1).length > 0;
    const bare = words.some((word) => BARE_LABEL.test(word));
    const sparse = words.length < Math.max(wordsIn(0).length, wordsIn(row - 1).length);
    return summing.has(row) ? bare || sparse || row === last : bare && sparse;
  };
  const certain = new Set(candidates.filter(isCertain));
  const possible = candidates.filter((row) => !certain.has(row) && (labelled.has(row) || summing.has(row)));
  return { certain, possible: new Set(possible) };
}
