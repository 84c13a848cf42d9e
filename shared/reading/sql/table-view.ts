// A table as one query sees it.
import { companionName, type Mark, type PackedColumn, type PackedTable } from '../../documents/tables/packed-table.ts';
import { isTotalsLabel } from '../../documents/tables/totals-rows.ts';
import { type Assumption, rowCountOf, TableFields } from './fields.ts';
import type { FoundTable } from './find-tables.ts';
import { onlyNamed } from './names.ts';
import { identifier, type View } from './protocol.ts';
import type { Syntax } from './syntax.ts';

/** A column's cells as SQL sees them by default, or as one of its companions gives them. */
export type Part = 'own' | 'text' | 'number' | 'unit';

export interface NamedColumn {
  name: string;
  column: PackedColumn;
  part: Part;
}

/** The columns that say of each row whether it has a mark. Like the companions, they exist once a query names them. */
export const MARK_COLUMNS = {
  totals: '(total)',
  hidden: '(hidden)',
  struck: '(struck out)',
  doubtful: '(doubtful)',
} as const;

/** A table is loaded whole at its first query, so that no later one waits. With more cells, that one would wait too long. */
const MOST_CELLS_LOADED_WHOLE = 5e6;

export const isLoadedWhole = (table: PackedTable): boolean =>
  table.columns.length * rowCountOf(table) <= MOST_CELLS_LOADED_WHOLE;

function companionsOf(column: PackedColumn): NamedColumn[] {
  const holdsNumbers = column.fields.value && (column.kind === 'number' || column.kind === 'text');
  const parts = holdsNumbers ? (['text', 'number', 'unit'] as const) : (['text'] as const);
  return parts.map((part) => ({ name: companionName(column, part), column, part }));
}

export class TableView {
  readonly found: FoundTable;
  readonly fields: TableFields;
  /** The columns that the query names, by the name that it uses, in lower case. */
  readonly named = new Map<string, NamedColumn>();
  /** The marks that the query deals with itself. */
  readonly namedMarks: (keyof typeof MARK_COLUMNS)[];
  /** The query asks for rows by a label such as "Total", or deals with those rows itself. */
  readonly keepsTotals: boolean;
  /** Decimals are given as floating-point numbers. */
  isApproximate = false;
  readonly #interpolates: boolean;
  readonly #own: NamedColumn[];
  readonly #showsAll: boolean;

  constructor(found: FoundTable, syntax: Syntax) {
    const { columns } = found.table;
    this.found = found;
    this.#interpolates = syntax.interpolates;
    this.fields = new TableFields(found.table);
    this.#own = columns.map((column) => ({ name: column.sqlName, column, part: 'own' }));
    this.#showsAll = syntax.hasStar || isLoadedWhole(found.table);
    const exact = new Map([...columns.flatMap(companionsOf), ...this.#own].map((one) => [one.name.toLowerCase(), one]));
    const marks = Object.keys(MARK_COLUMNS) as (keyof typeof MARK_COLUMNS)[];
    this.namedMarks = marks.filter((mark) => syntax.columns.has(MARK_COLUMNS[mark]) && !exact.has(MARK_COLUMNS[mark]));
    for (const name of syntax.columns) {
      const named = exact.get(name.toLowerCase());
      if (named) this.named.set(name.toLowerCase(), named);
    }
    this.keepsTotals =
      this.namedMarks.includes('totals') ||
      syntax.comparisons.some(
        ({ column, text, isNegated }) =>
          !isNegated && this.#find(column) && isTotalsLabel(text.replaceAll('%', ' ').trim()),
      );
  }

  #find(name: string): NamedColumn | undefined {
    return this.named.get(name.toLowerCase()) ?? onlyNamed(name, this.#own);
  }

  /** Lets a name that no table has exactly, such as unit_price, stand for the column that it can only mean. */
  acceptLoosely(name: string): void {
    const named = this.#find(name);
    if (named) this.named.set(name.toLowerCase(), { ...named, name });
  }

  sqlOf({ column, part }: NamedColumn, assumed: Assumption): string {
    if (part === 'text') return this.fields.text(column);
    if (part === 'unit') return this.fields.unit(column);
    if (part === 'own' && column.asText) return this.fields.text(column, 'unified');
    const value = this.fields.value(column, assumed);
    const scale = /^DECIMAL\(\d+,(\d+)/.exec(column.valueType ?? '')?.[1];
    if (this.isApproximate && column.kind === 'number') return `${value}::DOUBLE`;
    // The engine cuts a median or a quartile to the decimals of its column.
    return scale && this.#interpolates ? `${value}::DECIMAL(38,${Number(scale) + 2})` : value;
  }

  /** `without` are the marks of further rows to leave out. */
  view(assumed: Assumption, without: readonly Mark[] = []): View {
    const { fields } = this;
    const shown = new Set([...(this.#showsAll ? this.#own : this.#own.slice(0, 1)), ...this.named.values()]);
    const columns = [
      ...[...shown].map((named) => `${this.sqlOf(named, assumed)} AS ${identifier(named.name)}`),
      ...this.namedMarks.map((mark) => `${fields.isMarked(mark)} AS ${identifier(MARK_COLUMNS[mark])}`),
    ];
    const isLeftOut = fields.isMarked(...without, ...(this.keepsTotals ? [] : (['totals'] as const)));
    return {
      name: this.found.path,
      select: `SELECT ${columns.join(', ')} FROM main.${fields.from} WHERE NOT ${isLeftOut}`,
    };
  }
}

export function viewsOf(tables: readonly FoundTable[], syntax: Syntax): TableView[] {
  const views = tables.map((table) => new TableView(table, syntax));
  const isKnown = (name: string) =>
    syntax.aliases.has(name.toLowerCase()) ||
    Object.values<string>(MARK_COLUMNS).includes(name) ||
    views.some(({ named }) => named.has(name.toLowerCase()));
  for (const name of [...syntax.columns].filter((name) => !isKnown(name))) {
    for (const view of views) view.acceptLoosely(name);
  }
  return views;
}
