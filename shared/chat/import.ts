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
import { removeRefused } from './cleanup.ts';
import { Composer, prepareMessage } from './compose.ts';
import { foreignTurns } from './foreign-turns.ts';
import { loadHistory } from './history.ts';
import { takeLease } from './lease.ts';
import type { TurnContext } from './types.ts';

/**
 * The checkpoint of an imported turn. No file has a form yet, so the first real turn shows every document as its digest.
 * `notes.through` is missing, since it is not known which turns have been read for notes.
 */
const IMPORTED = { whole: { ...FIRST_CHECKPOINT, notes: {} } };

/** Stores a history in a conversation that has no turns, and gives a way to take it out again. */
export async function importHistory(
  context: TurnContext,
  composer: Composer,
  history: readonly IncomingMessage[],
): Promise<() => Promise<void>> {
  const { services, conversation, lease } = context;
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
  const before = { epoch: lease.head.epoch, title: undefined, windowRows: undefined };
  async function undo(): Promise<void> {
    // This throws if the lease is lost. The turns must then stay, since another worker may have built on them.
    if (lease.head.epoch === epoch) await lease.update(before);
    await store.remove(turns.map((turn) => turn.number));
  }
  try {
    await conversation.uploads.markSent(files.map(({ uploadId }) => uploadId));
    await store.saveAll(turns);
    await lease.update({ epoch, title, windowRows: turns.length });
  } catch (error) {
    await undo();
    throw error;
  }
  return undo;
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
    const queries = new QueryEmbedder(services, conversation.address.user);
    const context = { services, conversation, lease, model: services.chatModel(), queries, language };
    const composer = new Composer(context, uploads);
    try {
      await importHistory(context, composer, historyFor(uploads));
    } catch (error) {
      await removeRefused(context, composer.created, true).catch((fault) =>
        services.log.error('cleanup_failed', fault),
      );
      throw error;
    }
  } finally {
    await lease.release();
  }
}
