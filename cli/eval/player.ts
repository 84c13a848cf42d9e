// Asks questions through the real handlers, in one of the two ways that are compared.
import { ApiError, type Conversation, createClient, type LedgerView, type Upload } from '../../client/index.ts';
import type { Respond } from '../../local/bedrock/reply.ts';
import { modelEntriesOf } from '../../shared/application.ts';
import { isImage, type Parsers } from '../../shared/documents/types.ts';
import { NO_EMBEDDINGS } from '../../shared/model/embedder.ts';
import { promptTokensOf } from '../../shared/model/usage.ts';
import { sumOf } from '../../shared/numbers.ts';
import type { ServiceOptions, Services } from '../../shared/services.ts';
import type { Settings } from '../../shared/settings.ts';
import { CommandError } from '../failure.ts';
import type { LocalFile } from '../files.ts';
import type { StackFlags } from '../options.ts';
import { startProgress } from '../progress.ts';
import { followReply } from '../reply.ts';
import { startStack } from '../start.ts';

export const WAYS = ['dogear', 'resent'] as const;
export type Way = (typeof WAYS)[number];
export const WAY_NAMES: Record<Way, string> = { dogear: 'Dogear', resent: 'Resent whole' };

export interface Answer {
  kind: 'answer';
  text: string;
  cited: { page: number; text: string }[];
  /** The document was in the prompt whole. */
  wasWhole: boolean;
  /** It was the first of its conversation, and so also bears the cost of the file's abstract and vectors. */
  wasFirst: boolean;
  calls: number;
  inputTokens: number;
  /** Those of the input tokens that the provider read from its cache. */
  cachedTokens: number;
  /** Dogear's own estimate of how many input tokens each form of the document took. */
  documentTokens: { whole: number; digests: number; slices: number };
  outputTokens: number;
  costUsd: number;
  seconds: number;
}

export type Outcome = Answer | { kind: 'too long' } | { kind: 'failed'; cause: 'file' | 'model'; message: string };
export type Ask = (question: string) => Promise<{ outcome: Outcome; spentUsd: number }>;

export interface Player {
  services: Services;
  /** The stand-in answers, and not a language model. */
  isOffline: boolean;
  /** Starts a conversation. The file is uploaded with the first question. */
  converse(file: LocalFile, signal: AbortSignal): Ask;
  close(): Promise<void>;
}

/** Stands in for the model, and for the person who pauses between questions. */
export interface Script {
  respond: Respond;
  secondsBefore(question: string): number;
}

const SETTINGS: Record<Way, Partial<Settings>> = {
  dogear: {},
  resent: {
    DOCUMENT_OFFLOAD: 'never',
    DOCUMENT_READ_ENABLED: false,
    DOCUMENT_DIGEST_ENABLED: false,
    EMBEDDING_MODEL_ID: NO_EMBEDDINGS,
  },
};

/** The budget takes the place of the daily limit, near which replies are cut short. */
const NO_DAILY_LIMIT = { USER_DAILY_USD: 1e6 };

/** It goes in the system prompt, since more words in the question would change what the search finds. */
const CONCLUDE = 'End your reply with a line that starts with "Answer:" and gives the answer alone.';

export async function startPlayer(way: Way, flags: StackFlags, parsers: Parsers, script?: Script): Promise<Player> {
  let hasOwnModel = false;
  function rewire({ settings, application = {}, ...options }: ServiceOptions): ServiceOptions {
    hasOwnModel = Boolean(modelEntriesOf(application, '')[0]?.model);
    return {
      ...options,
      settings: { ...settings, ...NO_DAILY_LIMIT, ...SETTINGS[way] },
      application: { ...application, system: `${application.system ?? settings.SYSTEM_PROMPT}\n\n${CONCLUDE}` },
    };
  }
  const stack = await startStack(flags, {
    parsers,
    rewire,
    ignoresIssuer: true,
    ...(script && { model: script.respond }),
  });
  return {
    services: stack.services.chat,
    isOffline: (flags.model ?? 'offline') === 'offline' && !hasOwnModel,
    converse(file, signal) {
      const ask = restarting(way, () => {
        // Each conversation has a user of its own, so that no list of files meets the daily limit on uploads.
        const user = crypto.randomUUID();
        const conversation = createClient({ baseUrl: stack.url, token: () => stack.tokenFor(user) }).conversation();
        return asker({ conversation, file, signal, turnsEnded: stack.turnsEnded });
      });
      return (question) => {
        stack.advanceClock(script?.secondsBefore(question) ?? 0);
        return ask(question);
      };
    },
    close: () => stack.turnsEnded().then(stack.close),
  };
}

/** Opens a new conversation where the last one is no longer a fair place for a question. */
function restarting(way: Way, open: () => AskInConversation): Ask {
  let ask = open();
  let isTooLong = false;
  return async function askOnce(question): ReturnType<Ask> {
    if (isTooLong) return { outcome: { kind: 'too long' }, spentUsd: 0 };
    const { outcome, spentUsd, wasFirst, wasWhole } = await ask(question);
    if (way === 'resent' && !wasWhole) {
      // A document that fitted at first has only been crowded out by the replies since.
      isTooLong = wasFirst;
      ask = open();
      const again = await askOnce(question);
      return { outcome: again.outcome, spentUsd: spentUsd + again.spentUsd };
    }
    // The next reply might otherwise take up the question that went unanswered.
    if (outcome.kind === 'failed' && outcome.cause === 'model') ask = open();
    return { outcome, spentUsd };
  };
}

type AskInConversation = (
  question: string,
) => Promise<Awaited<ReturnType<Ask>> & Pick<Answer, 'wasFirst' | 'wasWhole'>>;

interface Subject {
  conversation: Conversation;
  file: LocalFile;
  signal: AbortSignal;
  turnsEnded(): Promise<void>;
}

function asker(subject: Subject): AskInConversation {
  let uploading: Promise<Upload> | undefined;
  let before: LedgerView | undefined;

  return async (question) => {
    const wasFirst = !before;
    uploading ??= uploadFile(subject);
    const upload = await uploading.catch((error) => failureOf(error, 'file'));
    if ('kind' in upload) return { outcome: upload, spentUsd: 0, wasFirst, wasWhole: true };
    const reply = await replyTo(question, upload, wasFirst, subject).catch((error) => failureOf(error, 'model'));
    await subject.turnsEnded();

    const ledger = await subject.conversation.ledger();
    const used = usedSince(before, ledger, upload);
    before = ledger;
    const outcome: Outcome = 'kind' in reply ? reply : { kind: 'answer', ...reply, ...used, wasFirst };
    return { outcome, spentUsd: used.costUsd, wasFirst, wasWhole: used.wasWhole };
  };
}

function failureOf(error: unknown, cause: 'file' | 'model'): Outcome & { kind: 'failed' } {
  const isExpected = error instanceof ApiError || error instanceof CommandError;
  if (!isExpected && (error as Error).name !== 'AbortError') throw error;
  return { kind: 'failed', cause, message: (error as Error).message };
}

async function uploadFile({ conversation, file: { name, bytes, hints }, signal }: Subject): Promise<Upload> {
  const progress = startProgress(name);
  return conversation
    .upload(name, bytes, { ...hints, signal, until: ({ enriched }) => enriched, onProgress: progress.update })
    .finally(progress.stop);
}

async function replyTo(question: string, upload: Upload, isFirst: boolean, { conversation, signal }: Subject) {
  signal.throwIfAborted();
  const stop = () => conversation.stop().catch(() => {});
  signal.addEventListener('abort', stop);
  try {
    const started = performance.now();
    const chunks = conversation.ask(question, { attach: isFirst ? [upload] : [] });
    const { answer, citations } = await followReply(chunks, [upload], () => {});
    const seconds = (performance.now() - started) / 1000;
    const last = (await conversation.messages()).messages.at(-1);
    if (last?.parts.some(({ state }) => state === 'approval-requested'))
      throw new CommandError('model', 'The model called a tool that needs approval, which nobody is here to give.');
    const withText = async ({ page }: { page: number }) => ({
      page,
      text: (await conversation.page(upload.uploadId, page)).text,
    });
    return { text: answer, cited: await Promise.all(citations.map(withText)), seconds };
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

/** What the ledger has gained since `before`. */
function usedSince(before: LedgerView | undefined, ledger: LedgerView, { format }: Upload) {
  const added = (amountOf: (of: LedgerView['totals']) => number) =>
    amountOf(ledger.totals) - (before ? amountOf(before.totals) : 0);
  const earlier = new Set(before?.turns.map(({ replyId }) => replyId));
  const turns = ledger.turns.filter(({ replyId }) => !earlier.has(replyId));
  const prompts = turns.flatMap(({ calls }) => calls.flatMap(({ documents }) => documents ?? []));
  const overflowed = turns.some(({ events }) =>
    events.some((event) => event.kind === 'request_refused' && event.reason === 'overflow'),
  );
  // The ledger does not count a picture as a document, and a picture has no smaller form.
  const isPicture = format !== undefined && isImage(format);
  return {
    wasWhole: !overflowed && (isPicture || prompts.every(({ whole }) => whole > 0)),
    calls: added(({ calls }) => calls),
    inputTokens: added(promptTokensOf),
    cachedTokens: added(({ cacheReadTokens }) => cacheReadTokens),
    documentTokens: {
      whole: sumOf(prompts, ({ wholeTokens }) => wholeTokens),
      digests: sumOf(prompts, ({ digestTokens }) => digestTokens),
      slices: sumOf(prompts, ({ sliceTokens }) => sliceTokens),
    },
    outputTokens: added(({ outputTokens }) => outputTokens),
    costUsd: added(({ costUsd }) => costUsd),
  };
}
