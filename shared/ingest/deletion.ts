import { DogearError } from '../errors.ts';
import type { ConversationStore } from '../store/store.ts';
import type { UploadRow } from '../store/uploads.ts';

/** Each step can be repeated, so a DELETE that failed halfway is finished by the next one. */
export async function deleteUpload(
  { uploads, files, frozen, head }: ConversationStore,
  row: UploadRow,
  { onlyDraft = false } = {},
): Promise<void> {
  const { uploadId } = row;
  if (!(await uploads.markDeleted(row, { onlyDraft })) && onlyDraft) {
    throw new DogearError('upload_sent', 'This file has been sent in a message, so it was not deleted.');
  }
  await Promise.all([files.removeAll(uploadId), frozen.removeDrawnFrom(uploadId), head.uncountUploads([uploadId])]);
}

/** False where there is no such conversation. The head goes last, so that an unfinished deletion can be found again. */
export async function deleteConversation(conversation: ConversationStore): Promise<boolean> {
  if (!(await conversation.head.markDeleting())) return false;
  await conversation.removeContents();
  await conversation.head.remove();
  return true;
}
