// The aggregates and the groups of a `table` query, as SQL.
import { Decimal } from 'decimal.js';
import { MOST_UNITS } from '../../documents/tables/packed-table.ts';
import { ReadError } from '../read-error.ts';
import { quoted } from '../sql/names.ts';
import { literal } from '../sql/protocol.ts';
import type { TableQuery } from '../tool-spec.ts';
import { type Column, sortKey } from './columns.ts';

type Fn = NonNullable<TableQuery['aggregates']>[number]['fn'];

export interface Aggregate {
  title: string;
  /** Whether a row has a value that counts. */
  uses: string;
  /** What to select for it. */
  parts: string[];
  /** What many groups are sorted by. */
  size: string;
  /** The result, from the values of `parts`. It is empty where no row counted. */
  show(values: readonly (string | null)[]): string;
}

/** Far more digits than a sum can have, so that it is never rounded. */
const Exact = Decimal.clone({ precision: 100 });
const AVERAGE_DIGITS = 15;

function averageOf(sum: Decimal, count: string): Decimal {
  const average = sum.dividedBy(count);
  return average.toSignificantDigits(Math.max(AVERAGE_DIGITS, average.e + 5));
}

function timeOf(seconds: Decimal): string {
  const length = seconds.abs().toDecimalPlaces(3);
  const padded = (part: Decimal) => part.toFixed().replace(/^\d\b/, '0$&');
  const parts = [length.divToInt(3600).toFixed(), padded(length.divToInt(60).mod(60)), padded(length.mod(60))];
  return (seconds.isNegative() ? '-' : '') + parts.join(':');
}

/** Dollars are never added to euros: in a column with several units, each gets its own result. */
function amountAggregate(fn: Exclude<Fn, 'count'>, column: Column): Omit<Aggregate, 'title'> {
  const { name, kind, units } = column;
  if (units.length > MOST_UNITS)
    throw new ReadError(`${quoted(name)} has over ${MOST_UNITS} different units. Use sql.`);
  const amount = column.amount();
  const mixed = units.length > 1;
  const filters = mixed ? units.map((unit) => ` FILTER (${column.unit()} = ${literal(unit)})`) : [''];
  // The engine's own average is not exact.
  const reducer = fn === 'avg' ? 'sum' : fn;
  const resultOf = (values: readonly (string | null)[], index: number) => {
    const [reduced, count] = values.slice(2 * index);
    if (!reduced || !count) return [];
    const result = fn === 'avg' ? averageOf(new Exact(reduced), count) : new Exact(reduced);
    return `${kind === 'time' ? timeOf(result) : result.toFixed()} ${mixed ? units[index] : ''}`.trim();
  };
  return {
    uses: `${amount} IS NOT NULL`,
    parts: filters.flatMap((filter) => [`${reducer}(${amount})${filter}`, `count(${amount})${filter}`]),
    size: `${fn}(${amount})`,
    show: (values) => filters.flatMap((_, index) => resultOf(values, index)).join('; '),
  };
}

const simple = (uses: string, sql: string): Omit<Aggregate, 'title'> => ({
  uses,
  parts: [sql],
  size: sql,
  show: ([value]) => value ?? '',
});

export function aggregateOf(fn: Fn, column?: Column): Aggregate {
  const title = column ? `${fn}(${column.name})` : fn;
  const isFilled = () => (column ? `${column.text()} != ''` : 'true');
  if (fn === 'count') return { title, ...simple(isFilled(), `count(*) FILTER (${isFilled()})`) };
  if (!column) throw new ReadError(`${fn} needs a column, as in {"fn":"${fn}","column":"Price"}.`);
  const { name, kind, first, fields } = column;
  const isExtreme = fn === 'min' || fn === 'max';
  if (kind === 'number' || kind === 'time' || (kind === 'text' && fields.value && !isExtreme)) {
    return { title, ...amountAggregate(fn, column) };
  }
  if (!isExtreme && first) {
    throw new ReadError(
      `${quoted(name)} holds no numbers, but cells such as ${quoted(first)}. Use count, or another column.`,
    );
  }
  if (kind === 'date') return { title, ...simple(`${column.date()} IS NOT NULL`, `${fn}(${column.date()})`) };
  const extreme = `arg_${isExtreme ? fn : 'min'}(${column.text()}, ${sortKey(column.text())}) FILTER (${isFilled()})`;
  return { title, ...simple(isFilled(), extreme) };
}

/** What rows are grouped by, and how a group is named and sorted. */
export interface GroupKey {
  key: string;
  label: string;
  order: string;
}

/** One spelling for each number and date, so that 5 and 5.00 are one group. A code such as 007 stays as it is. */
export function groupKeyOf(column: Column): GroupKey {
  const amount =
    column.kind === 'number' ? `if(regexp_full_match(${column.text()}, '0\\d+'), NULL, ${column.amount()})` : 'NULL';
  const digits = `regexp_replace(${amount}::VARCHAR, '(\\.\\d*[1-9])0+$|\\.0+$', '\\1')`;
  const spelled = (text: string) =>
    `coalesce(${digits} || ${column.unit()}, ${column.date()}, nullif(${text}, ''), '(empty)')`;
  const label = `arg_min(${spelled(column.text())}, "row")`;
  const byValue = column.kind === 'number' || column.kind === 'time' ? `min(${column.amount()}), ` : '';
  return { key: `lower(${spelled(column.loose())})`, label, order: byValue + sortKey(label) };
}
