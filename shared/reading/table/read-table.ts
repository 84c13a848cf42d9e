import type { StoredTable } from '../../documents/tables/packed-table.ts';
import { type Answer, listing, uploadElement } from '../answer.ts';
import { ReadError } from '../read-error.ts';
import { explain } from '../sql/advice.ts';
import { packed, SqlError } from '../sql/engine.ts';
import { entriesWithTables, namesOf } from '../sql/find-tables.ts';
import { placesOf } from '../sql/names.ts';
import { PLAIN, rowsToFetch, underEachReading } from '../sql/remarks.ts';
import type { ReadInput, TableQuery } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import { findEntry } from '../uploads.ts';
import { evaluate, GROUPS_PER_RESULT } from './evaluate.ts';

/** Room for the remarks above the groups. */
const LINES_PER_RESULT = GROUPS_PER_RESULT + 20;

const columnNames = ({ columns }: StoredTable) =>
  columns.map((column) => (typeof column === 'string' ? column : column.name));

/** The sheet that is named, or else the only one that has the query's columns. */
function chooseTable(tables: readonly StoredTable[], query: TableQuery): StoredTable {
  const { sheet, where = [], group_by = [], aggregates = [] } = query;
  const wanted = [...group_by, ...[...where, ...aggregates].flatMap(({ column }) => column ?? [])];
  const names = tables.map(({ name }) => name);
  const named = sheet && tables.length > 1 ? placesOf(sheet, names).flatMap((place) => tables[place] ?? []) : tables;
  const fitting = named.filter((table) => wanted.every((name) => placesOf(name, columnNames(table)).length));
  const [table, ...others] = named.length === 1 ? named : fitting;
  if (table && !others.length) return table;
  if (!tables.length) throw new ReadError('It has no sheet. Find the table with query, and read its pages.');
  throw new ReadError(`Give one of these as table.sheet: ${namesOf(tables)}. upload_id alone lists their columns.`);
}

export async function readTable(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { shelf } = context;
  const query = input.table ?? {};
  const sheets = entriesWithTables(shelf);
  const { uploadId, filename, format } = findEntry(
    input.upload_id,
    input.upload_id || !sheets.length ? shelf.entries : sheets,
  );
  const tables = await shelf.tables(uploadId);
  try {
    const chosen = chooseTable(tables, query);
    // Where a sheet was divided in the wrong place, this is all that shows it.
    const passedOver = query.sheet ? [] : tables.filter((other) => other !== chosen);
    const head = [
      uploadElement(uploadId, filename, { sheet: format !== 'csv' || tables.length > 1 ? chosen.name : undefined }),
      ...(chosen.notes ?? []),
      passedOver.length > 0 ? `Not counted, as tables with other columns: ${namesOf(passedOver)}.` : undefined,
    ];
    const table = await packed(chosen);
    const under = (assumed = PLAIN) => evaluate(table, query, assumed, rowsToFetch(input.offset));
    const { columns, result } = await under();
    const { lines, count } = await underEachReading(columns, result, async (assumed) => (await under(assumed)).result);
    return listing({ head, items: lines, total: count, render: String, most: LINES_PER_RESULT }, input, context);
  } catch (error) {
    if (!(error instanceof ReadError || error instanceof SqlError)) throw error;
    // Errors quote cells and column names, so they too must name the upload.
    const message = error instanceof SqlError ? explain(error.message) : error.message;
    throw new ReadError(`${uploadElement(uploadId, filename)}\n${message}`);
  }
}
