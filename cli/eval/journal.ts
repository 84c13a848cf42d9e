// What has been paid for is written down at once, so that a later run goes on from there.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { Grade } from './grade.ts';
import type { Outcome } from './player.ts';

interface Entry {
  /** Stands for all that the outcome or the grade depends on, beside the set-up. */
  key: string;
  spentUsd: number;
  outcome?: Outcome;
  grade?: Grade;
}

export interface Journal {
  /** The latest entry under this key. */
  get(key: string): Entry | undefined;
  add(entry: Entry): void;
  spentUsd(): number;
}

/** Entries of another `setup`, such as another model's, stay in the file and are passed over. */
export function openJournal(path: string, setup: string): Journal {
  const entries = new Map<string, Entry>();
  let spentUsd = 0;
  function take(entry: Entry): void {
    entries.set(entry.key, entry);
    spentUsd += entry.spentUsd;
  }

  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  for (const line of text.split('\n')) {
    const entry = parseEntry(line);
    if (entry?.setup === setup) take(entry);
  }
  if (text && !text.endsWith('\n')) appendFileSync(path, '\n');
  return {
    get: (key) => entries.get(key),
    add(entry) {
      appendFileSync(path, `${JSON.stringify({ setup, ...entry })}\n`);
      take(entry);
    },
    spentUsd: () => spentUsd,
  };
}

/** A process that was killed may have left half a line. That question is then asked again. */
function parseEntry(line: string): (Entry & { setup: string }) | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
