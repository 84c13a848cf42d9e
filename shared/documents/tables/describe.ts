import { clip } from '../blocks.ts';
import type { ColumnSummary } from '../types.ts';
import { companionName, type PackedColumn, typeNameOf } from './packed-table.ts';

/** A column with few different texts shows them all, since those are what a query filters by. */
const TEXTS = { all: 8, few: 3, tokens: 8 };

function valuesOf({ asText, kind, examples }: PackedColumn): string {
  if (!asText && kind !== 'time') return [...new Set(examples)].map((end) => clip(end, 2 * TEXTS.tokens)).join(' to ');
  const shown = examples.length > TEXTS.all ? [...examples.slice(0, TEXTS.few), '…'] : examples;
  return shown.map((text) => clip(text, TEXTS.tokens)).join(', ');
}

/** What the model needs to write a query on a column. */
export function describeColumn(column: PackedColumn): ColumnSummary {
  const { sqlName, kind, units, asText } = column;
  const split = `, split as "${companionName(column, 'number')}" and "${companionName(column, 'unit')}"`;
  const detail = kind === 'number' && units.length > 1 ? split : !asText && units[0] ? ` in ${units[0]}` : '';
  return { name: sqlName, type: typeNameOf(column) + detail, values: valuesOf(column) };
}
