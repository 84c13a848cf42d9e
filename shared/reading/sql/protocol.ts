// What passes between a read and the process that runs its SQL.
import type { Segment } from '../../documents/tables/packed-table.ts';

/** One field of a packed table, as a column in the database. */
export interface Field {
  /** Stands for the field and its type, within its table. */
  name: string;
  type: string;
  /** Left out on the first try, since the process has usually loaded them already. */
  segments?: Segment[];
}

/** A table that a query uses. It appears under `loadedName(id)`, with its fields and with `row`, counted from 0. */
export interface Source {
  id: string;
  groups: number[];
  fields: Field[];
}

export interface View {
  /** With its schema, if it has one. */
  name: string[];
  select: string;
}

export interface SqlQuery {
  sources: Source[];
  views: View[];
  sql: string;
  /** How many of the first rows are wanted. */
  rows: number;
  timeLimitMs: number;
}

export interface SqlResult {
  columns: string[];
  rows: (string | null)[][];
  /** How many rows there are in all. */
  count: number;
}

/** `error` is the engine's own message, which may quote cells. */
export type Outcome = SqlResult | { error: string } | { needsSegments: true };

export const identifier = (name: string): string => `"${name.replaceAll('\0', '').replaceAll('"', '""')}"`;
export const literal = (text: string): string => `'${text.replaceAll('\0', '').replaceAll("'", "''")}'`;

export const loadedName = (id: string): string => identifier(`#${id}`);
