// The columns of one `table` query, as SQL.
import type { PackedColumn } from '../../documents/tables/packed-table.ts';
import { escapeText } from '../../text/markup.ts';
import { ReadError } from '../read-error.ts';
import { preview } from '../snippet.ts';
import type { Assumption, TableFields } from '../sql/fields.ts';
import { placesOf, quoted } from '../sql/names.ts';

const COLUMNS_IN_AN_ERROR = 2000;

/** A column, and the SQL for each form of its cells. A form is loaded only if it is asked for. */
export interface Column extends PackedColumn {
  /** As it was written, or '' for an empty cell. */
  text(): string;
  /** Without case or typography. */
  loose(): string;
  /** Its number, or a time in seconds. NULL where it has none. */
  amount(): string;
  unit(): string;
  /** ISO text, or NULL. */
  date(): string;
}

/** Text that sorts as people sort it: without case and accents, and with A9 before A10. */
export const sortKey = (text: string): string =>
  `regexp_replace(regexp_replace(strip_accents(lower(${text})), '\\d+', repeat('0', 20) || '\\0', 'g'), '0*(\\d{20})', '\\1', 'g')`;

export function columnCalled(name: string, fields: TableFields, assumed: Assumption): Column {
  const { columns } = fields.table;
  const names = columns.map((column) => column.name);
  const places = placesOf(name, names);
  const column = columns[places.length === 1 ? Number(places[0]) : Number(/^#(\d+)$/.exec(name)?.[1]) - 1];
  if (!column) {
    const choices = escapeText(preview(names.join(' | '), COLUMNS_IN_AN_ERROR));
    const fault = places.length ? 'Several columns are' : 'No column is';
    throw new ReadError(`${fault} called ${quoted(name)}. Use one of these, or "#2" for the second: ${choices}`);
  }
  const { kind } = column;
  return {
    ...column,
    text: () => `coalesce(${fields.text(column)}, '')`,
    loose: () => `coalesce(lower(${fields.text(column, 'normal')}), '')`,
    amount: () =>
      kind === 'date' ? 'NULL' : fields.value(column, assumed, kind === 'time' ? 'DECIMAL(18,6)' : undefined),
    unit: () => fields.unit(column),
    date: () => (kind === 'date' ? fields.value(column, assumed, 'VARCHAR') : 'NULL::VARCHAR'),
  };
}
