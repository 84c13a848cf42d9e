// The columns of one `table` query, as SQL.
import type { PackedColumn } from '../../documents/tables/packed-table.ts';
import { ReadError } from '../read-error.ts';
import type { Assumption, TableFields } from '../sql/fields.ts';
import { allNamed, columnList, quoted } from '../sql/names.ts';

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
  const named = allNamed(name, columns);
  const column = named.length === 1 ? named[0] : columns[Number(/^#(\d+)$/.exec(name)?.[1]) - 1];
  if (!column) {
    const choices = columnList(
      columns.map((one) => one.name),
      ' | ',
    );
    const fault = named.length ? 'Several columns are' : 'No column is';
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
