// Sends queries to the processes that run SQL. Those start at the first query, and end when none has come for a while.
import { extname } from 'node:path';
import { createPool, type Pool } from '../../documents/pool/pool.ts';
import { isPacked, type PackedTable, type StoredTable } from '../../documents/tables/packed-table.ts';
import { DogearError } from '../../errors.ts';
import { ReadError } from '../read-error.ts';
import type { SqlQuery, SqlResult } from './protocol.ts';
import type { SqlJobs } from './sql-child.ts';

/** Source, compiled and bundled code all have the child beside them, with their own extension. */
const entry = new URL(`./sql-child${extname(import.meta.url)}`, import.meta.url);

/** The second process starts only while the first is busy, so that one slow query does not hold up all others. */
const PROCESSES = 2;
const MEMORY_BYTES = 1.4e9;
/** The engine stops a query by itself. The process is killed if it does not, or if loading takes this much longer. */
const TIME_LIMIT_MS = { query: 10_000, job: 60_000 };
const IDLE_MS = 600_000;

const TOO_MUCH = 'Filter or group earlier, and check that each join has its condition.';

/** The engine's own message about a query, which may quote cells. */
export class SqlError extends Error {}

let running: { pool: Pool<SqlJobs>; jobs: number; idle?: NodeJS.Timeout } | undefined;

async function inPool<T>(job: (pool: Pool<SqlJobs>) => Promise<T>): Promise<T> {
  const limits = { entry, memoryBytes: MEMORY_BYTES, timeLimitMs: TIME_LIMIT_MS.job };
  running ??= { pool: createPool(PROCESSES, limits), jobs: 0 };
  const current = running;
  clearTimeout(current.idle);
  current.jobs++;
  try {
    return await job(current.pool);
  } catch (error) {
    // The pool's own words are about files.
    throw error instanceof DogearError ? new ReadError(`The query ran out of memory or time. ${TOO_MUCH}`) : error;
  } finally {
    const close = () => {
      running = undefined;
      return current.pool.close();
    };
    if (--current.jobs === 0) current.idle = setTimeout(close, IDLE_MS).unref();
  }
}

export const parseSql = async (sql: string): Promise<unknown> =>
  JSON.parse(await inPool((pool) => pool.run('parse', sql)));

export async function runQuery(
  query: Omit<SqlQuery, 'timeLimitMs'>,
  timeLimitMs = TIME_LIMIT_MS.query,
): Promise<SqlResult> {
  // The process has usually loaded the cells already, so the first try leaves them out.
  const withoutCells = query.sources.map((source) => ({
    ...source,
    fields: source.fields.map(({ name, type }) => ({ name, type })),
  }));
  for (const sources of [withoutCells, query.sources]) {
    const outcome = await inPool((pool) => pool.run('query', { ...query, sources, timeLimitMs }));
    if ('needsSegments' in outcome) continue;
    if (!('error' in outcome)) return outcome;
    if (/^INTERRUPT/i.test(outcome.error)) {
      throw new ReadError(`The query was stopped after ${timeLimitMs / 1000} seconds. ${TOO_MUCH}`);
    }
    if (/^Out of Memory/i.test(outcome.error)) throw new ReadError(`The query ran out of memory. ${TOO_MUCH}`);
    throw new SqlError(outcome.error);
  }
  throw new Error('A query was sent without its cells.');
}

/** Tables from before format 3 are packed at their first query. */
const packedBefore = new WeakMap<StoredTable, PackedTable>();

export async function asPacked(table: StoredTable): Promise<PackedTable> {
  if (isPacked(table)) return table;
  const result = packedBefore.get(table) ?? (await inPool((pool) => pool.run('pack', table)));
  packedBefore.set(table, result);
  return result;
}
