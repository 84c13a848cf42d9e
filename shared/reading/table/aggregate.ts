import { Decimal } from 'decimal.js';
import { ReadError } from '../read-error.ts';
import type { TableQuery } from '../tool-spec.ts';
import { type Amount, byUnit, unitsOf } from './amounts.ts';
import { type Column, quoted } from './column.ts';
import { collator } from './filter.ts';

type Fn = NonNullable<TableQuery['aggregates']>[number]['fn'];

export interface Aggregate {
  title: string;
  /** Whether a row has a value that counts. */
  uses(row: number): boolean;
  /** The result over rows that all do. */
  over(rows: readonly number[]): string;
}

/** Far more digits than a cell can hold, so that a sum is never rounded. */
const Exact = Decimal.clone({ precision: 100 });
const AVERAGE_DIGITS = 15;

type Reducer = (values: Decimal[]) => Decimal;

const sum: Reducer = (values) => values.reduce((total, value) => total.plus(value));

const REDUCERS: Record<Exclude<Fn, 'count'>, Reducer> = {
  sum,
  avg: (values) => {
    const average = sum(values).dividedBy(values.length);
    return average.toSignificantDigits(Math.max(AVERAGE_DIGITS, average.e + 5));
  },
  min: (values) => values.reduce((least, value) => (value.lessThan(least) ? value : least)),
  max: (values) => values.reduce((most, value) => (value.greaterThan(most) ? value : most)),
};

const present = <T>(rows: readonly number[], values: readonly (T | undefined)[]): T[] =>
  rows.flatMap((row) => values[row] ?? []);

/** Dollars are never added to euros: in a column with several units, each gets its own result. */
function amountAggregate(reduce: Reducer, column: Column): Omit<Aggregate, 'title'> {
  const mixed = unitsOf(column.amounts).length > 1;
  const resultOf = ([unit, amounts]: [string, Amount[]]) =>
    `${reduce(amounts.map(({ digits }) => new Exact(digits))).toFixed()} ${mixed ? unit : ''}`.trim();
  return {
    uses: (row) => column.amounts[row] !== undefined,
    over: (rows) => Array.from(byUnit(present(rows, column.amounts)), resultOf).join('; '),
  };
}

export function aggregateOf(fn: Fn, column?: Column): Aggregate {
  const title = column ? `${fn}(${column.name})` : fn;
  if (fn === 'count') return { title, uses: (row) => column?.texts[row] !== '', over: (rows) => String(rows.length) };
  if (!column) throw new ReadError(`${fn} needs a column, as in {"fn":"${fn}","column":"Price"}.`);
  const extreme = fn === 'min' || fn === 'max';
  if (column.kind === 'number' || (!extreme && column.amounts.length)) {
    return { title, ...amountAggregate(REDUCERS[fn], column) };
  }
  const example = column.texts.find(Boolean);
  if (!extreme && example) {
    throw new ReadError(
      `${quoted(column.name)} holds no numbers, but cells such as ${quoted(example)}. Use count, or another column.`,
    );
  }
  const values = column.kind === 'date' ? column.dates : column.texts;
  return {
    title,
    uses: (row) => Boolean(values[row]),
    over: (rows) =>
      present(rows, values)
        .sort(collator.compare)
        .at(fn === 'min' ? 0 : -1) ?? '',
  };
}
