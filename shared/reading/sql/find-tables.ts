// Which table each name in a query stands for.
import { ONLY_TABLE, type PackedTable, type StoredTable } from '../../documents/tables/packed-table.ts';
import { isSheet, mayHaveTables } from '../../documents/types.ts';
import { uploadElement } from '../answer.ts';
import { ReadError } from '../read-error.ts';
import type { Shelf, ShelfEntry } from '../types.ts';
import { entriesNamed, findEntry } from '../uploads.ts';
import { asPacked } from './engine.ts';
import { linesTable } from './lines-table.ts';
import { onlyNamed, quoted } from './names.ts';
import type { Syntax } from './syntax.ts';

export interface FoundTable {
  /** As the query spells it. */
  path: string[];
  entry: ShelfEntry;
  table: PackedTable;
  /** The upload's other tables. */
  siblings: StoredTable[];
}

const TABLES_NAMED = 40;
/** Without upload_id, a table's name is looked for in this many of the newest uploads. */
const UPLOADS_SEARCHED = 20;
const MOST_TABLES = 20;
/** The engine's own catalogues and schemas, as in an unquoted temp.csv, and the names under which tables are loaded. */
const RESERVED = /^(?:temp|system|memory|pg_catalog|information_schema)\n|#[\da-f-]{32}/i;

export const namesOf = (tables: readonly StoredTable[]): string =>
  tables
    .slice(0, TABLES_NAMED)
    .map(({ name }) => quoted(name))
    .join(', ');

/** The uploads that have tables, where the shelf knows that without opening them. */
const entriesWithTables = ({ entries }: Shelf): ShelfEntry[] =>
  entries.filter(({ status, format }) => status === 'ready' && isSheet(format));

/** Without upload_id, a query is about the only workbook or CSV, or where there is none, the only upload. */
export function defaultEntry(shelf: Shelf): ShelfEntry {
  const sheets = entriesWithTables(shelf);
  return findEntry(undefined, sheets.length ? sheets : shelf.entries);
}

type Match = Omit<FoundTable, 'path'>;

/** An upload's table of this name, or without a name, its only one. */
async function tableIn(entry: ShelfEntry, name: string | undefined, shelf: Shelf): Promise<Match | undefined> {
  const tables = await shelf.tables(entry.uploadId);
  const filled = tables.filter(({ columns }) => columns.length > 0);
  if (!filled.length && name === undefined) {
    return { entry, table: linesTable(await shelf.document(entry.uploadId)), siblings: [] };
  }
  const table = name === undefined ? filled[0] : onlyNamed(name, filled);
  if (!table) return undefined;
  if (name === undefined && filled.length > 1) {
    const element = uploadElement(entry.uploadId, entry.filename);
    throw new ReadError(
      `${element}\nIt has several tables. Give its upload_id, and name one of them: ${namesOf(filled)}.`,
    );
  }
  const siblings = filled.filter((other) => other !== table);
  return { entry, table: await asPacked(table), siblings };
}

class TableFinder {
  readonly #shelf: Shelf;
  /** The upload that upload_id names. */
  readonly #given?: ShelfEntry;

  constructor(shelf: Shelf, uploadId: string | undefined) {
    this.#shelf = shelf;
    this.#given = uploadId === undefined ? undefined : findEntry(uploadId, shelf.entries);
  }

  /** By its own name, or as `data`. */
  async #inGivenUpload(name: string): Promise<Match | undefined> {
    const shelf = this.#shelf;
    const named = this.#given && (await tableIn(this.#given, name, shelf));
    if (named || name.toLowerCase() !== ONLY_TABLE) return named;
    const entry = this.#given ?? defaultEntry(shelf);
    return (await tableIn(entry, name, shelf)) ?? tableIn(entry, undefined, shelf);
  }

  async #inUploadNamed(file: string, name?: string): Promise<Match | undefined> {
    const { entries } = this.#shelf;
    const named = entriesNamed(file, entries);
    if (!named.length) return undefined;
    // Of two uploads with one file name, upload_id says which is meant.
    const given = named.find((entry) => entry === this.#given);
    return tableIn(given ?? findEntry(file, entries), name, this.#shelf);
  }

  async #inAnyUpload(name: string): Promise<Match | undefined> {
    const matches: Match[] = [];
    const entries = this.#shelf.entries.filter(({ status, format }) => status === 'ready' && mayHaveTables(format));
    for (const entry of entries.slice(-UPLOADS_SEARCHED)) {
      const match = await tableIn(entry, name, this.#shelf);
      if (match) matches.push(match);
    }
    if (matches.length < 2) return matches[0];
    const elements = matches.map(({ entry }) => uploadElement(entry.uploadId, entry.filename));
    throw new ReadError(
      [`Several uploads have a table ${quoted(name)}. Write "FILE".${quoted(name)}:`, ...elements].join('\n'),
    );
  }

  /** Unquoted, prices.csv is a schema and a table to the engine. */
  async find(path: readonly string[]): Promise<Match | undefined> {
    const [name, file] = [path.join('.'), path.slice(0, -1).join('.')];
    return (
      (await this.#inGivenUpload(name)) ??
      (await this.#inUploadNamed(name)) ??
      (file ? await this.#inUploadNamed(file, path.at(-1)) : await this.#inAnyUpload(name))
    );
  }

  async unknown(name: string): Promise<ReadError> {
    const entries = new Set([this.#given ?? [], entriesWithTables(this.#shelf).slice(-UPLOADS_SEARCHED)].flat());
    const lines = [`No table is called ${quoted(name)}. Use data with an upload_id, or one of these names.`];
    for (const { uploadId, filename } of entries) {
      const tables = await this.#shelf.tables(uploadId);
      const names = tables.length > 1 ? `"FILE".TABLE, with the tables ${namesOf(tables)}` : quoted(filename);
      lines.push(`${uploadElement(uploadId, filename)} ${names}`);
    }
    return new ReadError(lines.join('\n'));
  }
}

export async function findTables(syntax: Syntax, uploadId: string | undefined, shelf: Shelf): Promise<FoundTable[]> {
  const finder = new TableFinder(shelf, uploadId);
  const paths = new Map(syntax.tables.map((path) => [path.join('\n').toLowerCase(), path]));
  const found: FoundTable[] = [];
  for (const path of paths.values()) {
    if (path.length > 2 || RESERVED.test(path.join('\n')))
      throw new ReadError('Put a file\'s whole name in double quotes, as in "prices.csv" or "book.xlsx"."Sheet1".');
    const match = await finder.find(path);
    if (!match) throw await finder.unknown(path.join('.'));
    if (found.push({ path, ...match }) > MOST_TABLES) throw new ReadError(`A query may use ${MOST_TABLES} tables.`);
  }
  return found;
}
