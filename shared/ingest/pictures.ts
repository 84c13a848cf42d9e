import { pagesFlagged } from '../documents/outline.ts';
import { drawPictures } from '../documents/page-images.ts';
import type { Picture } from '../documents/types.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload } from '../store/uploads.ts';

const MAX_STORED_PICTURES = 200;
const BATCH_PAGES = 16;

/** Stores pictures ahead of the reads that will want them. A failure only means that those reads open the file. */
export async function storeVisualPages(
  { parsers, log }: Services,
  { files }: ConversationStore,
  upload: ReadyUpload,
): Promise<void> {
  try {
    const document = await files.document(upload);
    const visual = pagesFlagged(document.pages, 'visual').slice(0, MAX_STORED_PICTURES);
    if (visual.length === 0) return;
    const original = await files.original(upload);
    while (visual.length > 0) {
      const batch = visual.splice(0, BATCH_PAGES);
      const pictures = await drawPictures(parsers, original, document, batch);
      await Promise.all(batch.map((page, index) => pictures[index] && files.putPicture(upload, page, pictures[index])));
    }
  } catch (error) {
    log.error('pictures_failed', error, { uploadId: upload.uploadId });
  }
}

/** The stored pictures of these pages, and fresh ones for the rest. */
export async function picturesOf(
  { parsers }: Services,
  { files }: ConversationStore,
  upload: ReadyUpload,
  pages: readonly number[],
): Promise<(Picture | undefined)[]> {
  const stored = await Promise.all(pages.map((page) => files.picture(upload, page)));
  const missing = pages.filter((_, index) => !stored[index]);
  if (missing.length === 0) return stored;
  const [original, document] = await Promise.all([files.original(upload), files.document(upload)]);
  const drawn = await drawPictures(parsers, original, document, missing);
  return stored.map((picture) => picture ?? drawn.shift());
}
