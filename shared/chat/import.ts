import { randomUUID } from 'node:crypto';
import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import { newEpoch } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import { attachmentsOf, FIRST_CHECKPOINT, type Turn } from '../store/turn.ts';
import type { Uploads } from '../store/uploads.ts';
import { type Composer, createComposer } from './compose.ts';
import { foreignTurns } from './foreign-turns.ts';
import { loadHistory } from './history.ts';
import { type Lease, takeLease } from './lease.ts';
import { titleOf } from './title.ts';
import type { IncomingMessage } from './types.ts';

/** No form is decided yet, so the first real turn restores every document as its digest. The watermark is unknown. */
const IMPORTED = { ...FIRST_CHECKPOINT, notes: {} };

/** Stores a history in a conversation that has no turns. */
export async function importHistory(
  { now }: Services,
  conversation: ConversationStore,
  lease: Lease,
  composer: Composer,
  history: readonly IncomingMessage[],
): Promise<void> {
  const turns: Turn[] = [];
  for (const incoming of foreignTurns(history)) {
    const turn: Turn = {
      number: turns.length + 1,
      parent: turns.at(-1)?.number,
      status: 'complete',
      messageId: incoming[0]?.id ?? randomUUID(),
      replyId: incoming[1]?.id ?? randomUUID(),
      startedAt: now(),
      messages: [],
      checkpoint: IMPORTED,
      ledger: { calls: [], events: [] },
    };
    for (const message of incoming) {
      const composed = await composer.compose(message);
      turn.messages.push(composed.message);
      turn.ledger.events.push(...composed.events);
    }
    turns.push(turn);
  }
  await composer.settle(turns.flatMap((turn) => turn.messages));

  // The turns go under a new epoch, and one write to the head then shows all of them or none.
  const epoch = newEpoch();
  const store = conversation.turns(epoch);
  const title = history
    .filter(({ role }) => role === 'user')
    .map(titleOf)
    .find(Boolean);
  const attached = attachmentsOf(turns.flatMap((turn) => turn.messages)).map(({ uploadId }) => uploadId);
  await Promise.all([store.saveAll(turns), conversation.uploads.markSent(attached)]);
  try {
    await lease.update({ epoch, title, windowRows: turns.length });
  } catch (error) {
    if (error instanceof DogearError) await store.remove(turns.map((turn) => turn.number));
    throw error;
  }
}

/** `historyFor` is given the conversation's uploads, against which it can match placeholders. */
export async function importConversation(
  services: Services,
  conversation: ConversationStore,
  historyFor: (uploads: Uploads) => IncomingMessage[],
  remainingMs: number,
): Promise<void> {
  const lease = await takeLease(services, conversation, { remainingMs });
  try {
    const [{ next }, uploads] = await Promise.all([
      loadHistory(conversation.turns(lease.head.epoch), lease.head),
      conversation.uploads.all(),
    ]);
    if (next > 1) throw new DogearError('conversation_exists', 'This conversation already has turns.');
    await importHistory(
      services,
      conversation,
      lease,
      createComposer(services, conversation, lease, uploads),
      historyFor(uploads),
    );
  } finally {
    await lease.release();
  }
}
