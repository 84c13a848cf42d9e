import type { StoredTable } from '../../documents/tables/packed-table.ts';
import { type Answer, listing, uploadElement } from '../answer.ts';
import { ReadError } from '../read-error.ts';
import { explain } from '../sql/advice.ts';
import { asPacked, SqlError } from '../sql/engine.ts';
import { defaultEntry, namesOf } from '../sql/find-tables.ts';
import { allNamed } from '../sql/names.ts';
import { FIRST_READING, rowsToFetch, withEachReading } from '../sql/remarks.ts';
import type { ReadInput, TableQuery } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import { findEntry } from '../uploads.ts';
import { evaluate, GROUPS_PER_RESULT } from './evaluate.ts';

/** Room for the remarks above the groups. */
const LINES_PER_RESULT = GROUPS_PER_RESULT + 20;

/** Before format 3, a table stored only the name of each column. */
const columnsOf = ({ columns }: StoredTable): { name: string }[] =>
  columns.map((column) => (typeof column === 'string' ? { name: column } : column));

/** The sheet that is named, or else the only one that has the query's columns. */
function chooseTable(tables: readonly StoredTable[], query: TableQuery): StoredTable {
  const { sheet, where = [], group_by = [], aggregates = [] } = query;
  const wanted = [...group_by, ...[...where, ...aggregates].flatMap(({ column }) => column ?? [])];
  const named = sheet && tables.length > 1 ? allNamed(sheet, tables) : tables;
  const fitting = named.filter((table) => wanted.every((name) => allNamed(name, columnsOf(table)).length));
  const [table, ...others] = named.length === 1 ? named : fitting;
  if (table && !others.length) return table;
  if (!tables.length) throw new ReadError('It has no sheet. Find the table with query, and read its pages.');
  throw new ReadError(`Give one of these as table.sheet: ${namesOf(tables)}. upload_id alone lists their columns.`);
}

export async function readTable(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { shelf } = context;
  const query = input.table ?? {};
  const { uploadId, filename, format } = input.upload_id
    ? findEntry(input.upload_id, shelf.entries)
    : defaultEntry(shelf);
  const tables = await shelf.tables(uploadId);
  try {
    const chosen = chooseTable(tables, query);
    // Where a sheet was divided in the wrong place, this is all that shows it.
    const unusedTables = query.sheet ? [] : tables.filter((other) => other !== chosen);
    const head = [
      uploadElement(uploadId, filename, { sheet: format !== 'csv' || tables.length > 1 ? chosen.name : undefined }),
      ...(chosen.notes ?? []),
      unusedTables.length > 0 ? `Not counted, as tables with other columns: ${namesOf(unusedTables)}.` : undefined,
    ];
    const table = await asPacked(chosen);
    const under = (assumed = FIRST_READING) => evaluate(table, query, assumed, rowsToFetch(input.offset));
    const { columns, result } = await under();
    const { lines, count } = await withEachReading(columns, result, async (assumed) => (await under(assumed)).result);
    return listing({ head, items: lines, total: count, render: String, most: LINES_PER_RESULT }, input, context);
  } catch (error) {
    if (!(error instanceof ReadError || error instanceof SqlError)) throw error;
    // Errors quote cells and column names, so they too must name the upload.
    const message = error instanceof SqlError ? explain(error.message) : error.message;
    throw new ReadError(`${uploadElement(uploadId, filename)}\n${message}`);
  }
}
