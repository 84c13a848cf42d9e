import type { ConversationStore } from '../store/store.ts';
import { isIntact } from '../store/uploads.ts';
import type { Lease } from './lease.ts';

/** A deletion cannot remove what is written after it. So a worker that is done looks for one, and cleans up itself. */
export async function sweepOwnWrites(
  conversation: ConversationStore,
  lease: Lease,
  turns: readonly number[] = [],
): Promise<void> {
  const { frozen } = conversation;
  const { epoch } = lease.head;
  const [head, uploads] = await Promise.all([
    conversation.head.get(),
    frozen.written.length > 0 ? conversation.uploads.all() : new Map(),
  ]);
  const isDeleted = head?.epoch !== epoch || Boolean(head.deletingSince);
  const orphans = frozen.written.filter((written) => isDeleted || !isIntact(written, uploads));
  await Promise.all([...orphans.map(frozen.remove), isDeleted && conversation.turns(epoch).remove(turns)]);
}
