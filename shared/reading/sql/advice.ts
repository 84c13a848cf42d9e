// What to tell the model when a query fails or finds nothing, so that its second call succeeds.
import { companionName, type PackedColumn, typeNameOf } from '../../documents/tables/packed-table.ts';
import { escapeText } from '../../text/markup.ts';
import { preview } from '../snippet.ts';
import { runQuery } from './engine.ts';
import type { TableFields } from './fields.ts';
import { columnList, quoted } from './names.ts';
import { identifier, literal } from './protocol.ts';
import type { TableView } from './table-view.ts';

const MESSAGE_CHARACTERS = 400;
const NEAR_VALUES = 5;

const HINTS: [RegExp, string][] = [
  [/sum\(INTERVAL/, 'Add up times as to_seconds(sum(epoch(column))).'],
  [/Overflow|Needed scale/i, 'Cast one side to DOUBLE.'],
  [/invalid (?:date|timestamp) field format/, "Write a date as '2024-01-31', or compare strftime(column, '%Y-%m')."],
  [/`__postfix/, 'Names take double quotes.'],
  [/not in the catalog, but it exists in/, 'Extensions cannot be loaded.'],
];

/** Why a column of figures is text, and where its numbers are. */
export function numbersHint(column: PackedColumn): string {
  const [number, unit] = [quoted(companionName(column, 'number')), quoted(companionName(column, 'unit'))];
  return column.units.length > 1
    ? `It is text here. Compute with ${number}, and group by ${unit} so as not to mix them.`
    : `It is text here, and its numbers are in ${number}.`;
}

/** The engine's message without its list of overloads and its copy of the query, and a hint if there is one. */
export function explain(message: string): string {
  const [cause = ''] = message.split(/\n\s*(?:Candidate|LINE \d|Please try installing)/);
  const hint = HINTS.find(([pattern]) => pattern.test(cause))?.[1];
  return [escapeText(preview(cause, MESSAGE_CHARACTERS)), hint].filter(Boolean).join(' ');
}

export function columnsOf({ found }: TableView): string {
  const columns = found.table.columns.map((column) => `${identifier(column.sqlName)} ${typeNameOf(column)}`);
  return `${quoted(found.path.join('.'))} has the columns ${columnList(columns, ', ')}`;
}

/** A text that a query looks for in the column of this name. `cell` and `matches` are SQL. */
interface Wanted {
  name: string;
  text: string;
  cell: string;
  matches: string;
}

/** Names the values most like a text, unless some cell matches it. The tables of `beside` stay loaded. */
export async function nearValues(
  fields: TableFields,
  { name, text, cell, matches }: Wanted,
  beside: readonly TableFields[] = [],
): Promise<string[]> {
  const [value, wanted] = ['lower(left(value, 200))', literal(text.replaceAll('%', '').toLowerCase().slice(0, 200))];
  const sql = `SELECT value FROM (SELECT DISTINCT ${cell} AS value FROM ${fields.from}
      WHERE value IS NOT NULL AND NOT EXISTS (FROM ${fields.from} WHERE ${matches}))
    ORDER BY contains(${value}, ${wanted}) DESC, jaro_winkler_similarity(${value}, ${wanted}) DESC, value
    LIMIT ${NEAR_VALUES}`;
  const sources = [fields, ...beside].map(({ source }) => source);
  const { rows } = await runQuery({ sources, views: [], sql, rows: NEAR_VALUES });
  const near = rows.map(([found]) => quoted(found ?? '')).join(', ');
  return rows.length ? [`No cell of ${quoted(name)} matches ${quoted(text)}. The nearest are ${near}.`] : [];
}
