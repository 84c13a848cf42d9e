import type { Table } from '../../documents/types.ts';
import { range, sumOf } from '../../numbers.ts';
import { AMOUNTS } from './amounts.ts';

/** Of some rows in ascending order, those that are the sum of others within a tolerance. `ignored` rows count as 0. */
export type SumFinder = (candidates: number[], tolerance: number, ignored: ReadonlySet<number>) => number[];

/** The candidates whose value is the sum of the run of rows above or below them, or of all the others. */
function sumsIn(values: readonly number[], candidates: number[], tolerance: number): number[] {
  const valueAt = (row: number) => values[row] ?? 0;
  const edges = [-1, ...candidates, values.length];
  const runs = edges.slice(1).map((edge, index) => range((edges[index] ?? 0) + 1, edge - 1));
  const sums = runs.map((run) => sumOf(run, valueAt));
  const all = sumOf(sums, Number);
  // One row is no sum: the next may simply have the same year.
  const sumAt = (place: number) => ((runs[place]?.length ?? 0) > 1 ? (sums[place] ?? 0) : Number.NaN);
  return candidates.filter((row, index) => {
    const isNear = (sum: number) => Math.abs(sum - valueAt(row)) < Math.abs(valueAt(row)) * tolerance;
    return [sumAt(index), sumAt(index + 1), all].some(isNear);
  });
}

/** Tries every column under both decimal marks. A column is read once, and only if a candidate has a figure in it. */
export function createSumFinder({ rows, columns }: Table): SumFinder {
  const readings = [...columns.keys()].flatMap((column) =>
    ([0, 1] as const).map((reading) => ({
      valueAt: (row: number) => Number(AMOUNTS.parse(rows[row]?.[column] ?? null, reading)?.digits ?? 0),
      values: undefined as number[] | undefined,
    })),
  );
  return (candidates, tolerance, ignored) => {
    const found = new Set<number>();
    for (const reading of readings) {
      if (found.size === candidates.length || !candidates.some(reading.valueAt)) continue;
      reading.values ??= rows.map((_, row) => reading.valueAt(row));
      const values = reading.values.map((value, row) => (ignored.has(row) ? 0 : value));
      for (const row of sumsIn(values, candidates, tolerance)) found.add(row);
    }
    return [...found];
  };
}
