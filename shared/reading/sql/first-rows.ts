// `SELECT *` of a very large table. Only its first rows are shown, so only those are loaded.
import type { PackedTable } from '../../documents/tables/packed-table.ts';
import { sumOf } from '../../numbers.ts';
import { rowCountOf } from './fields.ts';
import { OPTIONAL_MARKS } from './remarks.ts';
import type { Syntax } from './syntax.ts';
import { isLoadedWhole } from './table-view.ts';

export interface FirstRows {
  /** The table's first rows. Its id is the whole table's, then a space and its size. */
  table: PackedTable;
  /** How many rows the query gives over the whole table. */
  count: number;
}

/** Nothing if the query needs the whole table. `wanted` is how many rows of its result are fetched. */
export function firstRowsOf(table: PackedTable, { plainSelect }: Syntax, wanted: number): FirstRows | undefined {
  // Whether rows such as hidden ones change the result shows only by running the query without them.
  if (!plainSelect || isLoadedWhole(table) || OPTIONAL_MARKS.some((mark) => table.marked[mark])) return undefined;
  const totals = table.marked.totals?.count ?? 0;
  // Sizes double, so that paging on leaves few copies loaded.
  let size = 1;
  while (
    size < table.groups.length &&
    sumOf(table.groups.slice(0, size), Number) < plainSelect.offset + wanted + totals
  ) {
    size *= 2;
  }
  if (2 * size > table.groups.length) return undefined;
  return {
    table: { ...table, id: `${table.id} first ${size}`, groups: table.groups.slice(0, size) },
    count: Math.min(plainSelect.limit, rowCountOf(table) - totals - plainSelect.offset),
  };
}
