import { type OcrJob, picturePagesLeft, recognizeNextPictures, recognizeNextScans } from '../documents/ocr/progress.ts';
import { pagesFlagged } from '../documents/outline.ts';
import type { ParsedDocument } from '../documents/types.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { digestOf, storePages, wantsDigest } from './describe.ts';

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

/** Takes OCR's steps for a while, and gives what the row says of the revision in which they are stored. */
async function runStretch(
  services: Services,
  conversation: ConversationStore,
  upload: ReadyUpload,
  step: (job: OcrJob, document: ParsedDocument) => Promise<ParsedDocument>,
  pagesLeft: (document: ParsedDocument) => number[],
) {
  const job = await ocrJobOf(services, conversation, upload);
  let document = await conversation.files.document(upload);
  // After an interruption the first batch is stored at once, so that frequent restarts still get through a file.
  const until = performance.now() + ((upload.attempts ?? 0) > 1 ? 0 : STRETCH_MS);
  do document = await step(job, document);
  while (pagesLeft(document).length > 0 && performance.now() < until);
  return { document, facts: { ...(await storePages(conversation, upload, document)), attempts: 0 } };
}

export async function readScans(services: Services, conversation: ConversationStore, upload: ReadyUpload) {
  const scansLeft = ({ pages }: ParsedDocument) => pagesFlagged(pages, 'awaitsOcr');
  const { document, facts } = await runStretch(services, conversation, upload, recognizeNextScans, scansLeft);
  // Where digests are off, a lazy one is dropped, and built again when it is next needed.
  const digest = wantsDigest(services, conversation) ? digestOf(services, upload, document) : undefined;
  return conversation.uploads.revise(upload, { ...facts, digest });
}

/** The text in pictures changes nothing that a digest shows. */
export async function readPictures(services: Services, conversation: ConversationStore, upload: ReadyUpload) {
  const { facts } = await runStretch(services, conversation, upload, recognizeNextPictures, picturePagesLeft);
  return conversation.uploads.revise(upload, facts);
}
