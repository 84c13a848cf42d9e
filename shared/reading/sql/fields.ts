import {
  type ColumnFields,
  MARKS,
  type Mark,
  type PackedColumn,
  type PackedTable,
  type Segment,
} from '../../documents/tables/packed-table.ts';
import { sumOf } from '../../numbers.ts';
import { type Field, literal, loadedName, type Source } from './protocol.ts';

/** The reading to take for numbers and for dates, in a column that leaves it open. */
export interface Assumption {
  number: 0 | 1;
  date: 0 | 1;
}

export const rowCountOf = ({ groups }: PackedTable): number => sumOf(groups, Number);

export const notationOf = ({ kind }: PackedColumn): keyof Assumption => (kind === 'date' ? 'date' : 'number');

/** Gives the SQL for the parts of a table, and keeps track of the fields that must be loaded for it. */
export class TableFields {
  readonly table: PackedTable;
  readonly #used = new Map<string, Field>();

  constructor(table: PackedTable) {
    this.table = table;
  }

  /** What stands after FROM. */
  get from(): string {
    return loadedName(this.table.id);
  }

  /** Ask for this last, when all the SQL has been written. */
  get source(): Source {
    return { id: this.table.id, groups: this.table.groups, fields: [...this.#used.values()] };
  }

  #use(key: string, type: string, segments: Segment[]): string {
    const name = `${key}_${type.replace(/\W/g, '_')}`;
    this.#used.set(name, { name, type, segments: segments.slice(0, this.table.groups.length) });
    return name;
  }

  #field(column: PackedColumn, wanted: keyof ColumnFields, type = 'VARCHAR'): string {
    const { text, [wanted]: own } = column.fields;
    const field = own?.some((segment) => segment !== null) ? wanted : 'text';
    const segments = text.map((same, group) => own?.[group] ?? same);
    return this.#use(`${field}${this.table.columns.indexOf(column)}`, type, segments);
  }

  /** An empty cell is NULL. Where a column lacks the form that is asked for, it is the same as the written one. */
  text(column: PackedColumn, form: 'text' | 'unified' | 'normal' = 'text'): string {
    return this.#field(column, form);
  }

  /** NULL where a cell has no value. */
  value(column: PackedColumn, assumed: Assumption, type = column.valueType): string {
    if (!column.fields.value) return 'NULL';
    const isOther = column.fields.other && assumed[notationOf(column)] === 1;
    const field = this.#field(column, isOther ? 'other' : 'value', type);
    // The product of two narrow decimals would overflow at 18 digits.
    return type?.startsWith('DECIMAL(18') ? `${field}::${type.replace('18', '38')}` : field;
  }

  /** Empty for a bare number. */
  unit(column: PackedColumn): string {
    return column.fields.unit ? `coalesce(${this.#field(column, 'unit')}, '')` : literal(column.units[0] ?? '');
  }

  /** Whether a row has one of these marks. */
  isMarked(...marks: Mark[]): string {
    const { fields, marked } = this.table;
    const mask = marks.reduce((all, mark) => all | (marked[mark] ? MARKS[mark] : 0), 0);
    return fields && mask ? `(${this.#use('marks', 'TINYINT', fields.marks)} & ${mask} > 0)` : 'false';
  }

  /** The start of a marked row. */
  get rowText(): string {
    return this.table.fields ? this.#use('row_text', 'VARCHAR', this.table.fields.rowText) : 'NULL';
  }
}
