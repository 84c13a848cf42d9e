// Asks questions through the real handlers, in one of the two ways that are compared.
import { ApiError, type Conversation, createClient, type LedgerView, type Upload } from '../../client/index.ts';
import { modelEntriesOf } from '../../shared/application.ts';
import { isImage, type Parsers } from '../../shared/documents/types.ts';
import { NO_EMBEDDINGS } from '../../shared/model/embedder.ts';
import { promptTokensOf } from '../../shared/model/usage.ts';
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
  calls: number;
  inputTokens: number;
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
  /** The file is uploaded with the first question, which also bears the cost of its abstract and its vectors. */
  about(file: LocalFile, signal: AbortSignal): Ask;
  close(): Promise<void>;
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

export async function startPlayer(way: Way, flags: StackFlags, parsers: Parsers): Promise<Player> {
  let hasOwnModel = false;
  function rewire({ settings, application = {}, ...options }: ServiceOptions): ServiceOptions {
    hasOwnModel = Boolean(modelEntriesOf(application, '')[0]?.model);
    return {
      ...options,
      settings: { ...settings, ...NO_DAILY_LIMIT, ...SETTINGS[way] },
      application: { ...application, system: `${application.system ?? settings.SYSTEM_PROMPT}\n\n${CONCLUDE}` },
    };
  }
  const stack = await startStack(flags, { parsers, rewire, ignoresIssuer: true });
  return {
    services: stack.services.chat,
    isOffline: (flags.model ?? 'offline') === 'offline' && !hasOwnModel,
    about(file, signal) {
      // Each file has a user of its own, so that no list of files meets the daily limit on uploads.
      const user = crypto.randomUUID();
      const conversation = createClient({ baseUrl: stack.url, token: () => stack.tokenFor(user) }).conversation();
      return asker({ way, conversation, file, signal, turnsEnded: stack.turnsEnded });
    },
    close: () => stack.turnsEnded().then(stack.close),
  };
}

interface Subject {
  way: Way;
  conversation: Conversation;
  file: LocalFile;
  signal: AbortSignal;
  turnsEnded(): Promise<void>;
}

function asker(subject: Subject): Ask {
  const { way, conversation } = subject;
  let uploading: Promise<Upload> | undefined;
  let before: LedgerView | undefined;
  let isTooLong = false;

  return async (question) => {
    if (isTooLong) return { outcome: { kind: 'too long' }, spentUsd: 0 };
    uploading ??= uploadFile(subject);
    const upload = await uploading.catch((error) => failureOf(error, 'file'));
    if ('kind' in upload) return { outcome: upload, spentUsd: 0 };
    const reply = await replyTo(question, upload, subject).catch((error) => failureOf(error, 'model'));
    await subject.turnsEnded();

    const ledger = await conversation.ledger();
    const { turns, ...used } = usedSince(before, ledger);
    before = ledger;
    const prompts = turns.flatMap(({ calls }) => calls.flatMap(({ documents }) => documents ?? []));
    const overflowed = turns.some(({ events }) =>
      events.some((event) => event.kind === 'request_refused' && event.reason === 'overflow'),
    );
    // The ledger does not count a picture as a document, and a picture has no smaller form.
    const isPicture = upload.format !== undefined && isImage(upload.format);
    const wasWhole = !overflowed && (isPicture || prompts.every(({ whole }) => whole > 0));
    isTooLong = way === 'resent' && !wasWhole;
    if (isTooLong) return { outcome: { kind: 'too long' }, spentUsd: used.costUsd };
    return {
      outcome: 'kind' in reply ? reply : { kind: 'answer', ...reply, wasWhole, ...used },
      spentUsd: used.costUsd,
    };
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

/** Each question takes the place of the last as the conversation's first message, so no answer can lean on another. */
async function replyTo(question: string, upload: Upload, { conversation, signal }: Subject) {
  signal.throwIfAborted();
  const stop = () => conversation.stop().catch(() => {});
  signal.addEventListener('abort', stop);
  try {
    const started = performance.now();
    const chunks = conversation.ask(question, { id: 'question', regenerate: true, attach: [upload] });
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

function usedSince(before: LedgerView | undefined, { turns, totals }: LedgerView) {
  const added = (amountOf: (of: LedgerView['totals']) => number) =>
    amountOf(totals) - (before ? amountOf(before.totals) : 0);
  const earlier = new Set(before?.turns.map(({ replyId }) => replyId));
  return {
    turns: turns.filter(({ replyId }) => !earlier.has(replyId)),
    calls: added(({ calls }) => calls),
    inputTokens: added(promptTokensOf),
    outputTokens: added(({ outputTokens }) => outputTokens),
    costUsd: added(({ costUsd }) => costUsd),
  };
}
