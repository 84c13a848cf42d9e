// The conditions of `table.where`, as SQL.
import { Decimal } from 'decimal.js';
import { AMOUNTS, isCode } from '../../documents/tables/amounts.ts';
import { DATES, secondsOf } from '../../documents/tables/dates.ts';
import { isTwoWay, parseLeniently } from '../../documents/tables/notation.ts';
import { ReadError } from '../read-error.ts';
import { looseText, quoted } from '../sql/names.ts';
import { literal } from '../sql/protocol.ts';
import type { TableQuery } from '../tool-spec.ts';
import { type Column, sortKey } from './columns.ts';

export type Condition = NonNullable<TableQuery['where']>[number];

/** `!=` is written as the opposite of `=`, so that it also holds where a cell cannot be compared. */
type Comparison = Condition & { op: '=' | '<' | '<=' | '>' | '>=' };

function amountTest(column: Column, { op, value }: Comparison): string | undefined {
  const wanted = parseLeniently(AMOUNTS, value, 0);
  if (!wanted || (op === '=' && isCode(String(value)))) return undefined;
  if (isTwoWay(value, AMOUNTS) && column.proven.includes(1)) {
    throw new ReadError(`${quoted(String(value))} is ambiguous beside decimal commas. Give it as a JSON number.`);
  }
  const test = `${column.amount()} ${op} ${new Decimal(wanted.digits).toFixed()}`;
  if (op !== '=' || column.units.length < 2) return test;
  return `${test} AND (${column.amount()} IS NULL OR lower(${column.unit()}) = ${literal(wanted.unit.toLowerCase())})`;
}

const FIRST_MOMENT = '0000-01-01T00:00:00';

/** A year, a month or a day stands for all of itself, so "<= 2024-03" takes in the evening of March 31. */
function dateTest(column: Column, { op, value }: Comparison): string | undefined {
  const text = String(value).trim();
  if (isTwoWay(text, DATES)) throw new ReadError(`The date ${quoted(text)} is ambiguous. Write it as YYYY-MM-DD.`);
  const date = /^\d{4}$/.test(text) ? text : parseLeniently(DATES, text, 0);
  if (!date) return undefined;
  const wanted = text.includes(':') ? date + FIRST_MOMENT.slice(date.length) : date;
  const moment = `${column.date()} || substr('${FIRST_MOMENT}', strlen(${column.date()}) + 1)`;
  return `left(${moment}, ${wanted.length}) ${op} ${literal(wanted)}`;
}

function textTest(column: Column, { op, value }: Comparison): string {
  const wanted = literal(looseText(String(value)));
  if (op === '=') return `${column.loose()} = ${wanted}`;
  return `${sortKey(`nullif(${column.loose()}, '')`)} ${op} ${sortKey(wanted)}`;
}

function typedTest(column: Column, comparison: Comparison): string | undefined {
  const { op, value } = comparison;
  if (column.kind === 'date') return dateTest(column, comparison);
  if (column.kind === 'time') {
    const seconds = secondsOf(String(value).trim());
    return seconds && `${column.amount()} ${op} ${seconds}`;
  }
  const isNumeric = column.kind === 'number' || (typeof value === 'number' && op !== '=');
  return isNumeric ? amountTest(column, comparison) : undefined;
}

/** Numbers and dates are never ordered as text, since the result would look right and be wrong. */
function comparisonTest(column: Column, comparison: Comparison): string {
  const typed = typedTest(column, comparison);
  if (typed) return typed;
  const { kind, name, first } = column;
  const { op, value } = comparison;
  const isDate = DATES.parse(String(value), 0) !== undefined;
  const asText = op === '=' ? !(isDate && kind === 'number') : kind === 'text' && !isDate;
  if (asText || !first) return textTest(column, comparison);
  throw new ReadError(
    `${quoted(name)} holds ${kind}s such as ${quoted(first)}, which do not compare with ${quoted(String(value))}. ` +
      'Give a value of that kind, or use contains.',
  );
}

/** Whether a row meets the condition. NULL where its cell is empty or of another kind, and so cannot say. */
export function testOf(column: Column, condition: Condition): string {
  const { op, value } = condition;
  if (op === '!=') return `(${comparisonTest(column, { ...condition, op: '=' })}) IS NOT TRUE`;
  if (op !== 'contains') return comparisonTest(column, { ...condition, op });
  const wanted = literal(looseText(String(value)));
  return `contains(${column.loose()}, ${wanted}) OR contains(coalesce(${column.date()}, ''), ${wanted})`;
}
