// Whether a row's figures were computed from the other rows. A label alone proves nothing: Total and Max are names too.
import { sumOf } from '../../numbers.ts';
import type { Cell, Table } from '../types.ts';
import { figureOf } from './amounts.ts';

/** Reads one column under one decimal mark. A cell without a figure is NaN. */
type FigureReader = (cells: readonly Cell[] | undefined) => number;

export interface SumSearch {
  /** The share by which a sum may be off. */
  tolerance: number;
  /** Rows that count as 0. */
  ignored: ReadonlySet<number>;
}

export interface Sums {
  /** The rows that add up the run of rows above or below them, or all the others. */
  plain: Set<number>;
  /** Those that add up a single row, or several runs in a row, as nested subtotals do. */
  nested: Set<number>;
}

/** How many runs a nested subtotal may span. The limit keeps the search linear. */
const MOST_RUNS = 200;

/** Every column under both decimal marks, if one of these rows has a figure in it. */
function readersFor({ rows, columns }: Table, candidates: readonly number[]): FigureReader[] {
  const all = [...columns.keys()].flatMap((column) =>
    ([0, 1] as const).map((reading): FigureReader => {
      return (cells) => figureOf(cells?.[column] ?? null, reading);
    }),
  );
  const unused = new Set(all);
  for (const row of candidates) {
    const cells = rows.at(row);
    for (const read of unused) if (!Number.isNaN(read(cells))) unused.delete(read);
  }
  return all.filter((read) => !unused.has(read));
}

/** Which of some rows, in ascending order, are the sum of others in some column. It takes one pass over the table. */
export function findSums(table: Table, candidates: readonly number[], { tolerance, ignored }: SumSearch): Sums {
  const { rows } = table;
  const tallies = readersFor(table, candidates).map((read) => ({
    read,
    figures: new Float64Array(candidates.length),
    runs: new Float64Array(candidates.length + 1),
  }));
  for (let row = 0, run = 0; row < rows.length && tallies.length; row++) {
    const cells = ignored.has(row) ? [] : rows.at(row);
    const isCandidate = row === candidates[run];
    for (const { read, figures, runs } of tallies) {
      const sums = isCandidate ? figures : runs;
      sums[run] = (sums[run] ?? 0) + (read(cells) || 0);
    }
    if (isCandidate) run++;
  }

  // One row is no plain sum: the next may simply have the same year.
  const isSeveral = (run: number) => (candidates[run] ?? rows.length) - (candidates[run - 1] ?? -1) > 2;
  const found: Sums = { plain: new Set(), nested: new Set() };
  for (const { figures, runs } of tallies) {
    const all = sumOf(runs, Number);
    for (const [index, row] of candidates.entries()) {
      const figure = figures[index] ?? 0;
      if (!figure || found.plain.has(row)) continue;
      const isNear = (sum = 0) => Math.abs(sum - figure) < Math.abs(figure) * tolerance;
      const isReached = (from: number, step: number) => {
        for (let run = from, sum = 0; run in runs && Math.abs(run - from) < MOST_RUNS; run += step) {
          sum += runs[run] ?? 0;
          if (isNear(sum)) return true;
        }
        return false;
      };
      if (isNear(all) || [index, index + 1].some((run) => isSeveral(run) && isNear(runs[run]))) found.plain.add(row);
      else if (isReached(index, -1) || isReached(index + 1, 1)) found.nested.add(row);
    }
  }
  return found;
}

/** Whether a figure is what a value looks like once it is rounded to the figure's decimals. */
function isRounded(figure: number, value: number): boolean {
  const decimals = String(figure).split('.')[1]?.length ?? 0;
  return Math.abs(figure - value) <= 0.5 * 10 ** -decimals + 1e-12 * Math.abs(value);
}

/** Whether most of a row's figures are, up to their rounding, this statistic of their columns in the data rows. */
export function isStatistic(
  table: Table,
  row: number,
  statistic: (values: number[]) => number[],
  isData: (row: number) => boolean,
): boolean {
  const { rows } = table;
  const verdicts = readersFor(table, [row]).flatMap((read) => {
    const values: number[] = [];
    for (let other = 0; other < rows.length; other++) {
      const value = isData(other) ? read(rows.at(other)) : Number.NaN;
      if (!Number.isNaN(value)) values.push(value);
    }
    // A column with one value throughout, such as a year, fits any row.
    if (values.every((value) => value === values[0])) return [];
    return [statistic(values).some((value) => isRounded(read(rows.at(row)), value))];
  });
  // One column in several may fit by chance.
  return verdicts.filter(Boolean).length > verdicts.length / 2;
}
