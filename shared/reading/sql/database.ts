// DuckDB, inside the child process. It holds the tables of one query at a time, so no query can see another user's.
import { type DuckDBConnection, DuckDBInstance, DuckDBTypeId, type DuckDBValue } from '@duckdb/node-api';
import { significant } from '../../documents/office/number-formats.ts';
import { decodeSegment } from '../../documents/tables/packed-table.ts';
import {
  type Field,
  identifier,
  loadedName,
  type Outcome,
  type Source,
  type SqlQuery,
  type SqlResult,
} from './protocol.ts';

/** Cells arrive as strings, so the engine never needs a file, and can be shut off from all files and hosts at its start. */
const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
  allow_persistent_secrets: 'false',
  temp_directory: '',
  enable_external_access: 'false',
  // With one thread, a query without ORDER BY gives the same order each time, which `offset` relies on.
  threads: '1',
  // LIKE and substr then work on dates and numbers, as models expect.
  old_implicit_casting: 'true',
};
const LOCK = "SET TimeZone = 'UTC'; SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true";

/** The share of the process's memory that the engine may plan with. It does not count its results, nor Node. */
const ENGINE_SHARE = 0.6;
/** How much text is staged before it is split into rows. */
const STAGED_CHARACTERS = 4e6;
const RESULT_CHARACTERS = { cell: 2000, all: 20e6 };

/** The value of a field from its line. Dates may be months, and times are seconds. */
function converted({ name, type }: Field): string {
  const line = `nullif(${name}, '')`;
  if (type === 'INTERVAL') return `to_microseconds((${line}::DECIMAL(20,6) * 1000000)::BIGINT)`;
  if (type !== 'DATE' && type !== 'TIMESTAMP') return `${line}::${type}`;
  return `try_cast(if(strlen(${line}) = 7, ${line} || '-01', ${line}) AS ${type})`;
}

function textOf(value: DuckDBValue, type: DuckDBTypeId): string | null {
  if (value === null) return null;
  const text = String(typeof value === 'number' && Number.isFinite(value) ? significant(value) : value);
  if (type === DuckDBTypeId.DECIMAL && text.includes('.')) return text.replace(/\.?0+$/, '');
  if (type === DuckDBTypeId.TIMESTAMP) return text.replace(/ 00:00:00$/, '');
  return text.length > RESULT_CHARACTERS.cell ? `${text.slice(0, RESULT_CHARACTERS.cell).toWellFormed()}…` : text;
}

/** The first rows of a table are a source of their own, and neither it nor the whole table displaces the other. */
const tableOf = (id: string) => id.split(' ', 1)[0];

export class Database {
  readonly #connection: DuckDBConnection;
  /** The names of each source's fields, in the batches in which they were loaded. Each batch is a table. */
  readonly #loaded = new Map<string, string[][]>();
  /** The statements that remove the last query's views and schemas. */
  #cleanUp: string[] = [];

  private constructor(connection: DuckDBConnection) {
    this.#connection = connection;
  }

  static async open(memoryBytes: number): Promise<Database> {
    const memory_limit = `${Math.floor((ENGINE_SHARE * memoryBytes) / 1e6)}MB`;
    const connection = await (await DuckDBInstance.create(':memory:', { ...SETTINGS, memory_limit })).connect();
    await connection.run(LOCK);
    return new Database(connection);
  }

  /** The syntax tree as JSON, or an error in it. The engine gives a tree only for SELECT statements. */
  async parse(sql: string): Promise<string> {
    const tree = 'SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true)';
    return String((await this.#connection.runAndReadAll(tree, [sql])).value(0, 0));
  }

  async query(query: SqlQuery): Promise<Outcome> {
    const { sources } = query;
    const lacking = sources.flatMap((source) => this.#lacking(source));
    if (lacking.some(({ segments }) => !segments)) return { needsSegments: true };
    await this.#keepOnly(sources);
    try {
      for (const source of sources) await this.#load(source);
      await this.#show(query);
      return await this.#run(query);
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error) };
    }
  }

  #lacking({ id, fields }: Source): Field[] {
    const loaded = new Set(this.#loaded.get(id)?.flat());
    return fields.filter(({ name }) => !loaded.has(name));
  }

  #batchName = (id: string, batch: number) => loadedName(`${id} ${batch}`);

  async #keepOnly(sources: readonly Source[]): Promise<void> {
    const statements = this.#cleanUp.splice(0);
    for (const [id, batches] of this.#loaded) {
      if (sources.some((source) => tableOf(source.id) === tableOf(id))) continue;
      // One more than were loaded: a load may have failed half way.
      statements.push(...[...batches, []].map((_, batch) => `DROP TABLE IF EXISTS ${this.#batchName(id, batch)}`));
      statements.push(`DROP VIEW IF EXISTS ${loadedName(id)}`);
      this.#loaded.delete(id);
    }
    if (statements.length) await this.#connection.run(statements.join(';'));
  }

  async #load(source: Source): Promise<void> {
    const { id, groups } = source;
    const [fields, batches] = [this.#lacking(source), this.#loaded.get(id) ?? []];
    if (batches.length && !fields.length) return;
    this.#loaded.set(id, batches);
    const table = this.#batchName(id, batches.length);
    const lines = fields.map(({ name }) => `, unnest(string_split(${name}, chr(10))) AS ${name}`).join('');
    const values = fields.map((field) => `${converted(field)} AS ${field.name}`);
    const rows = `SELECT ${[...(batches.length ? [] : ['"row"']), ...values]}
      FROM (SELECT unnest(range(start, stop)) AS "row"${lines} FROM staged)`;
    const staged = `start BIGINT, stop BIGINT${fields.map(({ name }) => `, ${name} VARCHAR`).join('')}`;
    const newStage = `CREATE OR REPLACE TABLE staged (${staged})`;
    try {
      await this.#connection.run(`${newStage}; CREATE OR REPLACE TABLE ${table} AS ${rows}`);
      for (let [group, start] = [0, 0]; group < groups.length; ) {
        const appender = await this.#connection.createAppender('staged');
        for (let characters = 0; group < groups.length && characters < STAGED_CHARACTERS; group++) {
          appender.appendBigInt(BigInt(start));
          start += groups[group] ?? 0;
          appender.appendBigInt(BigInt(start));
          for (const { segments } of fields) {
            const text = decodeSegment(segments?.[group] ?? '');
            characters += text.length;
            appender.appendVarchar(text);
          }
          appender.endRow();
        }
        appender.closeSync();
        await this.#connection.run(`INSERT INTO ${table} ${rows}; ${newStage}`);
      }
    } finally {
      await this.#connection.run('DROP TABLE IF EXISTS staged');
    }
    batches.push(fields.map(({ name }) => name));
    const joined = batches.map((_, batch) => this.#batchName(id, batch)).join(' POSITIONAL JOIN ');
    await this.#connection.run(`CREATE OR REPLACE VIEW ${loadedName(id)} AS SELECT * FROM ${joined}`);
  }

  async #show({ views }: SqlQuery): Promise<void> {
    for (const { name, select } of views) {
      const path = name.map(identifier);
      if (path.length > 1 && name[0]?.toLowerCase() !== 'main') {
        await this.#connection.run(`CREATE SCHEMA IF NOT EXISTS ${path[0]}`);
        this.#cleanUp.push(`DROP SCHEMA IF EXISTS ${path[0]} CASCADE`);
      }
      await this.#connection.run(`CREATE OR REPLACE VIEW ${path.join('.')} AS ${select}`);
      this.#cleanUp.unshift(`DROP VIEW IF EXISTS ${path.join('.')}`);
    }
  }

  async #run({ sql, rows: wanted, timeLimitMs }: SqlQuery): Promise<SqlResult> {
    const timer = setTimeout(() => this.#connection.interrupt(), timeLimitMs);
    // A streamed result that fails half way would look like a whole one.
    const result = await this.#connection.run(sql).finally(() => clearTimeout(timer));
    const rows: SqlResult['rows'] = [];
    let characters = 0;
    const hasRoom = () => rows.length < wanted && characters < RESULT_CHARACTERS.all;
    for (let index = 0; index < result.chunkCount && hasRoom(); index++) {
      const chunk = result.getChunk(index);
      for (let row = 0; row < chunk.rowCount && hasRoom(); row++) {
        const cells = chunk.getRowValues(row).map((value, column) => textOf(value, result.columnTypeId(column)));
        characters += cells.join().length;
        rows.push(cells);
      }
    }
    return { columns: result.columnNames(), rows, count: result.rowCount };
  }
}
