// Makes questions about a document, and hands them to `dogear eval` with a scripted reader as the model.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { playBothWays } from '../../cli/eval/play.ts';
import type { Result } from '../../cli/eval/run.ts';
import { loadFile } from '../../cli/files.ts';
import type { Parsers } from '../../shared/documents/types.ts';
import { randomFrom } from '../inputs/random.ts';
import { questionsAbout } from './questions.ts';
import { readerOf } from './reader.ts';

export interface CostOptions {
  turns: number;
  /** The share of the pauses between turns that outlast the prompt cache. */
  cold: number;
  seed: string;
}

export type Compared = { name: string; pages: number; results: Result[] } | { name: string; skipped: string };

const PAUSE_SECONDS = { warm: 45, cold: 20 * 60 };

/** A file that Dogear refuses is skipped. */
export async function compareOn(path: string, { turns, cold, seed }: CostOptions, parsers: Parsers): Promise<Compared> {
  const name = basename(path);
  const parsed = await loadFile(path)
    .then(({ bytes }) => parsers.parse(bytes, name))
    .catch((error: Error) => error);
  if (parsed instanceof Error) return { name, skipped: parsed.message };
  const { pages } = parsed.document;
  const random = randomFrom(`${seed} ${name}`);
  const made = questionsAbout(pages, turns, random);
  if (made.length === 0) return { name, skipped: 'No page has text of its own to ask about.' };

  const pauses = new Map(made.map(({ text }) => [text, PAUSE_SECONDS[random() < cold ? 'cold' : 'warm']]));
  const script = { respond: readerOf(made), secondsBefore: (question: string) => pauses.get(question) ?? 0 };
  const questions = made.map(({ text, page }, index) => ({
    line: index + 1,
    file: name,
    path,
    question: text,
    pages: [page],
  }));
  const out = await mkdtemp(join(tmpdir(), 'dogear-cost-'));
  try {
    const { results, shortfall } = await playBothWays(questions, { out, turns }, { parsers, script });
    if (shortfall && shortfall.code !== 'file') throw shortfall;
    return shortfall ? { name, skipped: shortfall.message } : { name, pages: pages.length, results };
  } finally {
    await rm(out, { recursive: true, force: true });
  }
}
