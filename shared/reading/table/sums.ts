import type { Table } from '../../documents/types.ts';
import { range, sumOf } from '../../numbers.ts';
import { AMOUNTS } from './amounts.ts';

// Whether a row's figures were computed from the other rows. A label alone proves nothing: Total and Max are names too.

/** One column under one decimal mark. A cell without a figure is NaN. */
type Figures = (row: number) => number;

export interface SumSearch {
  /** The share by which a sum may be off. */
  tolerance: number;
  /** Rows that count as 0. */
  ignored: ReadonlySet<number>;
  /** Also accept the sum of a single row, or of several groups in a row, as nested subtotals are. */
  nested?: boolean;
}

export interface FigureTests {
  /** Of some rows in ascending order, those that are the sum of others in some column. */
  sums(candidates: number[], search: SumSearch): number[];
  /** Whether most of a row's figures are, up to their rounding, this statistic of their columns in the data rows. */
  isStatistic(row: number, statistic: (values: number[]) => number[], data: number[]): boolean;
}

/** How many groups a nested subtotal may span. The limit keeps the search linear. */
const MOST_GROUPS = 500;

/** The candidates whose value is the sum of the run of rows above or below them, or of all the others. */
function sumsIn(figures: Figures, length: number, candidates: number[], search: SumSearch): number[] {
  const valueAt = (row: number) => (search.ignored.has(row) ? 0 : figures(row) || 0);
  const edges = [-1, ...candidates, length];
  const runs = edges.slice(1).map((edge, index) => range((edges[index] ?? 0) + 1, edge - 1));
  const sums = runs.map((run) => sumOf(run, valueAt));
  const all = sumOf(sums, Number);
  // One row is no sum: the next may simply have the same year.
  const sumAt = (place: number) => ((runs[place]?.length ?? 0) > 1 ? (sums[place] ?? 0) : Number.NaN);
  return candidates.filter((row, index) => {
    const isNear = (sum: number) => Math.abs(sum - valueAt(row)) < Math.abs(valueAt(row)) * search.tolerance;
    const reaches = (groups: number[]) => {
      let running = 0;
      return groups.some((sum) => {
        running += sum;
        return isNear(running);
      });
    };
    if ([sumAt(index), sumAt(index + 1), all].some(isNear)) return true;
    if (!search.nested) return false;
    const above = sums.slice(Math.max(0, index - MOST_GROUPS), index + 1).reverse();
    return reaches(above) || reaches(sums.slice(index + 1, index + 1 + MOST_GROUPS));
  });
}

/** Whether a figure is what a value looks like once it is rounded to the figure's decimals. */
function isRounded(figure: number, value: number): boolean {
  const decimals = String(figure).split('.')[1]?.length ?? 0;
  return Math.abs(figure - value) <= 0.5 * 10 ** -decimals + 1e-12 * Math.abs(value);
}

/** Tries every column under both decimal marks. A column is read once, and only if a candidate has a figure in it. */
export function createFigureTests({ rows, columns }: Table): FigureTests {
  const readings = [...columns.keys()].flatMap((column) =>
    ([0, 1] as const).map((reading) => {
      const figureAt: Figures = (row) => Number(AMOUNTS.parse(rows[row]?.[column] ?? null, reading)?.digits);
      let all: Float64Array | undefined;
      const whole = (): Figures => {
        all ??= Float64Array.from(rows, (_, row) => figureAt(row));
        return (row) => all?.[row] ?? Number.NaN;
      };
      return { figureAt, whole };
    }),
  );
  return {
    sums(candidates, search) {
      const found = new Set<number>();
      for (const { figureAt, whole } of readings) {
        if (found.size === candidates.length || !candidates.some(figureAt)) continue;
        for (const row of sumsIn(whole(), rows.length, candidates, search)) found.add(row);
      }
      return [...found];
    },
    isStatistic(row, statistic, data) {
      const verdicts = readings.flatMap(({ figureAt, whole }) => {
        if (Number.isNaN(figureAt(row))) return [];
        const values = data.map(whole()).filter((value) => !Number.isNaN(value));
        // A column with one value throughout, such as a year, fits any row.
        if (!values.some((value) => value !== values[0])) return [];
        return [statistic(values).some((value) => isRounded(figureAt(row), value))];
      });
      // One column in several may fit by chance.
      return verdicts.filter(Boolean).length > verdicts.length / 2;
    },
  };
}
