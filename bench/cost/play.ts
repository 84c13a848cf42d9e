import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiError, createClient } from '../../client/index.ts';
import { createMediaReader } from '../../local/bedrock/media.ts';
import type { Respond } from '../../local/bedrock/reply.ts';
import { startLocalStack } from '../../local/stack.ts';
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { sumOf } from '../../shared/numbers.ts';
import type { InputFile } from '../inputs/documents.ts';
import { randomFrom } from '../inputs/random.ts';
import { type Question, questionsAbout } from './questions.ts';
import { ANSWER, GIVING_UP, nextStep } from './reader.ts';
import { type Share, sharesOf } from './shares.ts';

export interface PlayOptions {
  turns: number;
  /** The share of the pauses between turns that outlast the prompt cache. */
  cold: number;
  seed: string;
  /** By their names in the environment. */
  settings?: Record<string, unknown>;
}

/** One conversation's figures, in all. */
export interface Played {
  name: string;
  pages: number;
  turns: number;
  /** Those that ended without the right page in the prompt. */
  missedTurns: number;
  chatCalls: number;
  shares: Share[];
  resendEquivalents: number;
}

export interface Skipped {
  name: string;
  reason: string;
}

const WARM_PAUSE_SECONDS = 45;
const COLD_PAUSE_SECONDS = 20 * 60;

/** Plays conversations through the real handlers, one at a time. */
export async function startPlayer({ turns, cold, seed, settings }: PlayOptions) {
  let question: Question | undefined;
  const model: Respond = (prompt) => (prompt.toolConfig && question ? nextStep(prompt, question) : { text: ANSWER });
  const [dataDir, parsers] = [mkdtempSync(join(tmpdir(), 'dogear-cost-')), createParsers()];
  const stack = await startLocalStack({ dataDir, model, parsers, settings });
  const { profile } = stack.services.chat.chatModel();
  const readMedia = createMediaReader(parsers);
  const equivalentsOf = (usd: number) => (usd * 1e6) / profile.prices.input;

  async function converse({ name, bytes }: InputFile): Promise<Played | Skipped> {
    // A user of its own, so that no folder is large enough to meet a daily limit.
    const client = createClient({ baseUrl: stack.url, token: await stack.tokenFor(crypto.randomUUID()) });
    const conversation = client.conversation();
    const upload = await conversation.upload(name, bytes, { until: ({ enriched }) => enriched });
    const { pages } = (await parsers.parse(bytes, name)).document;
    const random = randomFrom(`${seed} ${name}`);
    const questions = questionsAbout(pages, turns, random);
    if (questions.length === 0) return { name, reason: 'No page has text of its own to ask about.' };

    stack.calls.length = 0;
    for (const [index, next] of questions.entries()) {
      question = next;
      stack.advanceClock(index === 0 || random() < cold ? COLD_PAUSE_SECONDS : WARM_PAUSE_SECONDS);
      for await (const _ of conversation.ask(next.text, { attach: index === 0 ? [upload] : [] }));
      await stack.turnsEnded();
    }

    const chatCalls = stack.calls.filter(({ request }) => request.toolConfig);
    const shares: Share[] = [];
    for (const { request, usage } of chatCalls) {
      if (usage) shares.push(...sharesOf(request, usage, profile, await readMedia(request)));
    }
    const ledger = await conversation.ledger();
    const callsByTurn = ledger.turns.map(({ calls }) => calls.filter(({ purpose }) => purpose === 'chat'));
    const smallModelUsd = ledger.totals.costUsd - sumOf(callsByTurn.flat(), ({ costUsd }) => costUsd);
    const answersUsd = (sumOf(callsByTurn, (calls) => calls.at(-1)?.outputTokens ?? 0) * profile.prices.output) / 1e6;
    return {
      name,
      pages: pages.length,
      turns,
      missedTurns: chatCalls.filter(({ reply }) => reply?.text === GIVING_UP).length,
      chatCalls: chatCalls.length,
      shares: [...shares, { use: 'The small model', equivalents: equivalentsOf(smallModelUsd) }],
      resendEquivalents: equivalentsOf(ledger.totals.resendCostUsd - answersUsd),
    };
  }

  return {
    /** A file that Dogear refuses is skipped. */
    play: (file: InputFile): Promise<Played | Skipped> =>
      converse(file).catch((error) => {
        if (!(error instanceof ApiError) || error.code === 'internal') throw error;
        return { name: file.name, reason: error.message };
      }),
    async close(): Promise<void> {
      await stack.close();
      await parsers.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
