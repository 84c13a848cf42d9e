import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import { type Head, isLive } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import type { UploadRow } from '../store/uploads.ts';

/** `hidden` means that nothing can be read any more, but that storage failed before all of it was removed. */
export type Deletion = 'removed' | 'hidden';

/**
 * Every deletion takes three steps: leave a marker, hide the data with one write, and remove it. The marker's event
 * repeats the last step later, so nothing that has been hidden depends on this request or on the user's return.
 */
export async function deleteConversation(
  services: Services,
  conversation: ConversationStore,
  head: Head,
): Promise<Deletion> {
  await conversation.cleanups.schedule();
  await conversation.head.markDeleting(head);
  return outcomeOf(services, removeConversation(conversation));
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
  return outcomeOf(services, removeUpload(conversation, row.uploadId));
}

/** Handles a marker's event. Where the request failed before it had hidden anything, nothing is removed. */
export async function finishDeletion(conversation: ConversationStore, marker: string): Promise<void> {
  const uploadId = conversation.cleanups.uploadIdOf(marker);
  await (uploadId ? removeUpload(conversation, uploadId) : removeConversation(conversation));
  await conversation.cleanups.end(marker);
}

async function outcomeOf({ log }: Services, removal: Promise<void>): Promise<Deletion> {
  try {
    await removal;
    return 'removed';
  } catch (error) {
    log.error('deletion_postponed', error);
    return 'hidden';
  }
}

/** The head goes last, since its mark is what hides the rest. */
async function removeConversation(conversation: ConversationStore): Promise<void> {
  const head = await conversation.head.get();
  if (isLive(head)) return;
  await conversation.removeContents();
  if (head) await conversation.head.remove(head);
}

async function removeUpload({ uploads, files, frozen, head }: ConversationStore, uploadId: string): Promise<void> {
  const [row, current] = await Promise.all([uploads.get(uploadId), head.get()]);
  if (row && row.status !== 'deleted') return;
  // The upload leaves the head's count last. After that, a text that names no sources was written without it.
  const isCounted = current?.uploadIds?.has(uploadId) ?? false;
  await Promise.all([files.removeAll(uploadId), frozen.removeDrawnFrom(uploadId, { withUnnamed: isCounted })]);
  if (isCounted) await head.uncountUploads([uploadId]);
}
