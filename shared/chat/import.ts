import { randomUUID } from 'node:crypto';
import { QueryEmbedder } from '../billing/embeddings.ts';
import { FIRST_CHECKPOINT } from '../conversation/checkpoint.ts';
import { type IncomingMessage, titleOf } from '../conversation/incoming.ts';
import { attachmentsOf } from '../conversation/turn.ts';
import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import { newEpoch } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import type { TurnToStore } from '../store/turns.ts';
import type { Uploads } from '../store/uploads.ts';
import { Composer, prepareMessage } from './compose.ts';
import { foreignTurns } from './foreign-turns.ts';
import { loadHistory } from './history.ts';
import { takeLease } from './lease.ts';
import type { TurnContext } from './types.ts';

/** No form is decided yet, so the first real turn restores every document as its digest. The watermark is unknown. */
const IMPORTED = { whole: { ...FIRST_CHECKPOINT, notes: {} } };

/** Stores a history in a conversation that has no turns, and gives the uploads as they then are. */
export async function importHistory(
  context: TurnContext,
  uploads: Uploads,
  history: readonly IncomingMessage[],
): Promise<Uploads> {
  const { services, conversation, lease } = context;
  const composer = new Composer(context, uploads);
  const turns: TurnToStore[] = [];
  for (const incoming of foreignTurns(history)) {
    const prepared = incoming.map((message) => prepareMessage(context, message));
    const messages = [];
    for (const { role, parts } of prepared) messages.push({ role, blocks: await composer.blocksFor(parts) });
    turns.push({
      number: turns.length + 1,
      parent: turns.at(-1)?.number,
      status: 'complete',
      messageId: incoming[0]?.id ?? randomUUID(),
      replyId: incoming[1]?.id ?? randomUUID(),
      startedAt: services.now(),
      messages,
      saved: IMPORTED,
      ledger: { calls: [], events: prepared.flatMap(({ events }) => events) },
    });
  }
  const files = attachmentsOf(turns.flatMap((turn) => turn.messages));
  await composer.settle(files);

  // The turns go under a new epoch, and one write to the head then shows all of them or none.
  const epoch = newEpoch();
  const store = conversation.turns(epoch);
  const title = history
    .filter(({ role }) => role === 'user')
    .map(titleOf)
    .find(Boolean);
  await Promise.all([store.saveAll(turns), conversation.uploads.markSent(files.map(({ uploadId }) => uploadId))]);
  try {
    await lease.update({ epoch, title, windowRows: turns.length });
  } catch (error) {
    if (error instanceof DogearError) await store.remove(turns.map((turn) => turn.number));
    throw error;
  }
  return composer.uploads;
}

/** `historyFor` is given the conversation's uploads, against which it can match placeholders. */
export async function importConversation(
  services: Services,
  conversation: ConversationStore,
  historyFor: (uploads: Uploads) => IncomingMessage[],
  { remainingMs, language }: { remainingMs: number; language?: string },
): Promise<void> {
  const lease = await takeLease(services, conversation, remainingMs);
  try {
    const [{ last }, uploads] = await Promise.all([
      loadHistory(conversation.turns(lease.head.epoch), lease.head),
      conversation.uploads.all(),
    ]);
    if (last) throw new DogearError('conversation_exists', 'This conversation already has turns.');
    await importHistory(
      {
        services,
        conversation,
        lease,
        model: services.chatModel(),
        queries: new QueryEmbedder(services, conversation.address.user),
        language,
      },
      uploads,
      historyFor(uploads),
    );
  } finally {
    await lease.release();
  }
}
