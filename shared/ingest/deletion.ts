import pMap from 'p-map';
import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import { type Head, isLive } from '../store/head.ts';
import { EVERYTHING, isLibrary } from '../store/keys.ts';
import type { ConversationStore } from '../store/store.ts';
import type { UploadRow } from '../store/uploads.ts';

/** `hidden` means that the deletion stands, but that storage failed or time ran out before all of it was removed. */
export type Deletion = 'removed' | 'hidden';

/** A request leaves the rest to the marker after this long, well before a gateway would give up on it. */
const REQUEST_MS = 20_000;
const AT_ONCE = 16;

/** One go at removing what has been hidden: by the request, or later by the marker's event. */
interface Pass {
  /** Every worker that could still write has ended, so what would lead to its writes may go too. */
  isLast: boolean;
  signal?: AbortSignal;
}

/**
 * Every deletion takes three steps: leave a marker, hide the data with one write, and remove it. The marker's event
 * repeats the last step later, so nothing that has been hidden depends on this request or on the user's return.
 * A library is deleted by this too.
 */
export async function deleteConversation(
  services: Services,
  conversation: ConversationStore,
  head: Head,
): Promise<Deletion> {
  await hide(conversation, head);
  return firstPass(services, (pass) => removeConversation(services, conversation, pass));
}

export async function deleteUpload(
  services: Services,
  conversation: ConversationStore,
  row: UploadRow,
  { onlyDraft = false } = {},
): Promise<Deletion> {
  await conversation.cleanups.schedule(row.uploadId);
  if (!(await conversation.uploads.markDeleted(row, { onlyDraft })) && onlyDraft) {
    throw new DogearError('upload_sent', 'This file has been sent in a message, so it was not deleted.');
  }
  return firstPass(services, (pass) => removeUpload(services, conversation, row.uploadId, pass));
}

/** Each conversation and library gets a marker of its own, so no Lambda has to remove more than one of them. */
export async function deleteUser(services: Services, user: string): Promise<Deletion> {
  const { cleanups, erasure } = services.store.user(user);
  const upTo = services.now();
  await cleanups.schedule();
  await erasure.order(upTo);
  return firstPass(services, async (pass) => {
    const remove = (conversation: ConversationStore) => removeConversation(services, conversation, pass);
    await pMap(await hideAllOf(services, user, upTo), remove, { concurrency: AT_ONCE, signal: pass.signal });
  });
}

/** Handles a marker's event. Where the request failed before it had hidden anything, nothing is removed. */
export async function finishDeletion(
  services: Services,
  conversation: ConversationStore,
  marker: string,
): Promise<void> {
  const { address, cleanups } = conversation;
  const uploadId = cleanups.uploadIdOf(marker);
  if (address.conversationId === EVERYTHING) {
    const upTo = await services.store.user(address.user).erasure.upTo();
    if (upTo !== undefined) await hideAllOf(services, address.user, upTo);
  } else if (uploadId) await removeUpload(services, conversation, uploadId, { isLast: true });
  else await removeConversation(services, conversation, { isLast: true });
  await cleanups.end(marker);
}

async function firstPass({ log }: Services, remove: (pass: Pass) => Promise<void>): Promise<Deletion> {
  try {
    await remove({ isLast: false, signal: AbortSignal.timeout(REQUEST_MS) });
    return 'removed';
  } catch (error) {
    log.error('deletion_postponed', error);
    return 'hidden';
  }
}

async function hide(conversation: ConversationStore, head: Head): Promise<void> {
  await conversation.cleanups.schedule();
  await conversation.head.markDeleting(head);
}

/** Carries out a user's order to delete all that they had made by `upTo`, as far as hiding it. */
async function hideAllOf({ store }: Services, user: string, upTo: number): Promise<ConversationStore[]> {
  const { conversations, libraries, exports, erasure } = store.user(user);
  const heads = (await Promise.all([libraries(), conversations()])).flat().filter(({ createdAt }) => createdAt <= upTo);
  async function hideOne(head: Head): Promise<ConversationStore> {
    const conversation = store.conversation({ user, conversationId: head.conversationId });
    await hide(conversation, head);
    return conversation;
  }
  const hidden = await pMap(heads, hideOne, { concurrency: 2 * AT_ONCE, stopOnError: false });
  await exports.removeAll();
  await erasure.end(upTo);
  return hidden;
}

/** The head goes last, since its mark is what hides the rest. A library's also names the files that others have used. */
async function removeConversation(services: Services, conversation: ConversationStore, pass: Pass): Promise<void> {
  const { address } = conversation;
  const head = await conversation.head.get();
  if (isLive(head)) return;
  await Promise.all([conversation.removeContents(), services.store.user(address.user).exports.removeAll()]);
  if (!head) return;
  if (isLibrary(address)) {
    await services.store.listings.remove(address, head.listedFor ?? []);
    const remove = (uploadId: string) => removeFromReaders(services, uploadId, pass);
    await pMap(head.uploadIds ?? [], remove, { concurrency: 4, signal: pass.signal });
    if (!pass.isLast) return;
  }
  await conversation.head.remove(head);
}

async function removeUpload(
  services: Services,
  { address, uploads, files, frozen, head }: ConversationStore,
  uploadId: string,
  pass: Pass,
): Promise<void> {
  const [row, current] = await Promise.all([uploads.get(uploadId), head.get()]);
  if (row && row.status !== 'deleted') return;
  // The upload leaves the head's count last. After that, a text that names no sources was written without it.
  const isCounted = current?.uploadIds?.has(uploadId) ?? false;
  await Promise.all([
    files.removeAll(uploadId),
    frozen.removeDrawnFrom(uploadId, { withUnnamed: isCounted }),
    services.store.user(address.user).exports.removeAll(),
  ]);
  if (isCounted) await head.uncountUploads([uploadId]);
  if (!isLibrary(address)) return;
  await removeFromReaders(services, uploadId, pass);
  // Every turn reads a library's rows, so its tombstones must not pile up.
  if (pass.isLast) await uploads.remove(uploadId);
}

/**
 * Removes what was drawn from a library's file from every conversation, whoever's it is. The last pass strikes each
 * one off as it goes, so however many there are, a delivery that runs out of time leaves less for the next.
 */
async function removeFromReaders({ store }: Services, uploadId: string, { isLast, signal }: Pass): Promise<void> {
  const users = store.usersOfFile(uploadId);
  await pMap(
    users.list(),
    async (address) => {
      await store.conversation(address).frozen.removeDrawnFrom(uploadId);
      if (isLast) await users.remove(address);
    },
    { concurrency: AT_ONCE, signal },
  );
}
