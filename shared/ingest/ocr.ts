import { type OcrJob, recognizeNextScans } from '../documents/ocr/progress.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { digestOf, storePages } from './describe.ts';

/** Progress is stored this often, so reads find the text early and a crash loses little. */
const STRETCH_MS = 30_000;

async function ocrJobOf(
  { parsers, metrics, log }: Services,
  { files }: ConversationStore,
  upload: ReadyUpload,
): Promise<OcrJob> {
  const { uploadId } = upload;
  return {
    parsers,
    file: await files.original(upload),
    async onBatch(pages, error) {
      if (error) log.error('ocr_failed', error, { uploadId });
      await metrics.emit([{ values: error ? { OcrFailed: 1 } : { OcrPages: pages.length } }], { uploadId });
    },
  };
}

/** Runs OCR for a while on the pages that await it, and stores the result as a new revision. */
export async function readScans(
  services: Services,
  conversation: ConversationStore,
  upload: ReadyUpload,
): Promise<ReadyUpload | undefined> {
  const job = await ocrJobOf(services, conversation, upload);
  let document = await conversation.files.document(upload);
  // After an interruption the first batch is stored at once, so that frequent restarts still get through a file.
  const until = performance.now() + ((upload.attempts ?? 0) > 1 ? 0 : STRETCH_MS);
  do document = await recognizeNextScans(job, document);
  while (document.pages.some((page) => page.awaitsOcr) && performance.now() < until);
  return conversation.uploads.revise(upload, {
    ...(await storePages(conversation, upload, document)),
    // Where digests are off, a lazy one is dropped, and built again when it is next needed.
    digest: services.settings.DOCUMENT_DIGEST_ENABLED ? digestOf(services, upload, document) : undefined,
    attempts: 0,
  });
}
