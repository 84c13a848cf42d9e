import type { ConversationStore } from '../store/store.ts';
import { isIntact, type UploadRow } from '../store/uploads.ts';

/** Each step can be repeated, so a DELETE that failed halfway is finished by the next one. */
export async function deleteUpload({ uploads, files, frozen, head }: ConversationStore, row: UploadRow): Promise<void> {
  const { uploadId } = row;
  await uploads.bury(row);
  await Promise.all([files.removeAll(uploadId), frozen.removeDrawnFrom(uploadId), head.uncountUploads([uploadId])]);
}

/** A deletion cannot sweep what is written after it, so a writer calls this when it is done. */
export async function removeOrphanedText({ uploads, frozen }: ConversationStore): Promise<void> {
  if (frozen.written.length === 0) return;
  const rows = await uploads.all();
  await Promise.all(frozen.written.filter((written) => !isIntact(written, rows)).map(frozen.remove));
}

/** False where there is no such conversation. The head goes last, so that an unfinished deletion can be found again. */
export async function deleteConversation(conversation: ConversationStore): Promise<boolean> {
  if (!(await conversation.head.markDeleting())) return false;
  await conversation.removeContents();
  await conversation.head.remove();
  return true;
}
