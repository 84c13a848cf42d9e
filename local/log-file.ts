import { closeSync, openSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { text as readText } from 'node:stream/consumers';
import type { LineWriter } from '../shared/log.ts';

const TAIL_BYTES = 8e6;
const MAX_RECORDS = 5000;

export function openLogFile(path: string): { path: string; write: LineWriter; close(): void } {
  let file: number | undefined = openSync(path, 'a');
  return {
    path,
    /** Synchronous, so that a crash takes no line. Work that outlives the stack logs nothing. */
    write(line) {
      if (file !== undefined) writeSync(file, `${line}\n`);
    },
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}

/** The newest EMF records of the log, oldest first, and whether older ones are left out. */
export async function readMetrics(path: string): Promise<{ records: object[]; isCut: boolean }> {
  const file = await open(path);
  const start = Math.max(0, (await file.stat()).size - TAIL_BYTES);
  const lines = (await readText(file.createReadStream({ start }))).split('\n');
  const records = lines.flatMap(metricRecordIn);
  return { records: records.slice(-MAX_RECORDS), isCut: start > 0 || records.length > MAX_RECORDS };
}

function metricRecordIn(line: string): object[] {
  try {
    const record = JSON.parse(line);
    return record._aws ? [record] : [];
  } catch {
    // The tail starts inside a line, and a crash can tear one.
    return [];
  }
}
