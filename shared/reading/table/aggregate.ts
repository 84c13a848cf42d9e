import { Decimal } from 'decimal.js';
import { ReadError } from '../read-error.ts';
import type { TableQuery } from '../tool-spec.ts';
import { type Amount, byUnit } from './amounts.ts';
import { type Column, looseText, quoted } from './column.ts';
import { collator, isCode } from './filter.ts';

export type Fn = NonNullable<TableQuery['aggregates']>[number]['fn'];

export interface Aggregate {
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

export const unitsOf = (column: Column): string[] => [
  ...byUnit(column.amounts.filter((amount) => amount !== undefined)).keys(),
];

/** Dollars are never added to euros: in a column with several units, each gets its own result. */
function amountAggregate(reduce: Reducer, column: Column): Aggregate {
  const mixed = unitsOf(column).length > 1;
  const resultOf = ([unit, amounts]: [string, Amount[]]) =>
    `${reduce(amounts.map(({ digits }) => new Exact(digits))).toFixed()} ${mixed ? unit : ''}`.trim();
  return {
    uses: (row) => column.amounts[row] !== undefined,
    over: (rows) => Array.from(byUnit(present(rows, column.amounts)), resultOf).join('; '),
  };
}

export function aggregateOf(fn: Fn, column: Column | undefined): Aggregate {
  if (fn === 'count') return { uses: (row) => column?.texts[row] !== '', over: (rows) => String(rows.length) };
  if (!column) throw new ReadError(`${fn} needs a column, as in {"fn":"${fn}","column":"Price"}.`);
  const extreme = fn === 'min' || fn === 'max';
  if (column.kind === 'number' || (!extreme && column.amounts.length)) return amountAggregate(REDUCERS[fn], column);
  if (!extreme) {
    const example = column.texts.find(Boolean);
    const holds = example ? `no numbers, but cells such as ${quoted(example)}` : 'nothing';
    throw new ReadError(`${quoted(column.name)} holds ${holds}. Use count, or another column.`);
  }
  const values = column.kind === 'date' ? column.dates : column.texts;
  return {
    uses: (row) => Boolean(values[row]),
    over: (rows) =>
      present(rows, values)
        .sort(collator.compare)
        .at(fn === 'min' ? 0 : -1) ?? '',
  };
}

/** What a row's group is called: one spelling for each number and date. */
export function groupLabel({ kind, texts, amounts, dates }: Column, row: number): string {
  const [text = '', amount] = [texts[row], amounts[row]];
  if (kind !== 'number' || !amount || isCode(text)) return dates[row] ?? text;
  return `${new Exact(amount.digits).toFixed()}${amount.unit}`;
}

export const groupKey = (columns: readonly Column[], row: number): string =>
  columns.map((column) => looseText(groupLabel(column, row))).join('\n');
