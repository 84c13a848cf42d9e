// The entry of the process that runs SQL.
import { serve } from '../../documents/pool/serve.ts';
import type { Table } from '../../documents/types.ts';
import type { Database } from './database.ts';
import type { SqlQuery } from './protocol.ts';

let opened: Promise<Database> | undefined;

/** Loaded by the first job, so that a failure to load it is that job's to report. */
function database(): Promise<Database> {
  opened ??= import('./database.ts').then(({ Database }) => Database.open(Number(process.argv[2])));
  return opened;
}

const JOBS = {
  parse: async (sql: string) => (await database()).parse(sql),
  query: async (query: SqlQuery) => (await database()).query(query),
  pack: async (table: Table) => (await import('../../documents/tables/pack.ts')).packTable(table),
};

export type SqlJobs = typeof JOBS;

serve(JOBS);
