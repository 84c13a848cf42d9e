import { hasWords } from '../documents/ocr/progress.ts';
import { measurementsOf } from '../ledger/measurements.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { writeAbstract } from './abstract.ts';
import { digestOf, wantsDigest } from './describe.ts';
import { embedNext, isWorthEmbedding } from './embed.ts';
import { MAX_ATTEMPTS, type UploadJob } from './job.ts';
import { readPictures, readScans } from './ocr.ts';
import { storeVisualPages } from './pictures.ts';

/** Enough for one more stretch of OCR, even if its last batch hangs, or for the abstract and the pictures. */
const STEP_MS = 300_000;

/** OCR, then the abstract and the pictures, then the vectors. Any of them may fail, and the upload stays usable. */
export async function enrichUpload(services: Services, job: UploadJob): Promise<void> {
  const { conversation, uploadId } = job;
  const { uploads, files } = conversation;
  let upload = await uploads.claimEnrichment(uploadId);
  while (upload && !upload.enriched) {
    upload = await nextStepOf(upload)(services, conversation, upload);
    // The marker's event resumes the work in an invocation with time for it.
    if (upload && !upload.enriched && job.remainingMs() < STEP_MS) return files.askForEnrichment(uploadId);
  }
  const row = upload ?? (await uploads.get(uploadId));
  if (!row || row.status === 'deleted') await files.removeAll(uploadId);
  else if (row.status === 'ready' && row.enriched) await files.endEnrichment(uploadId);
}

function nextStepOf({ pagesAwaitingOcr, picturesAwaitOcr, awaitsVectors }: ReadyUpload) {
  if (awaitsVectors) return embedNext;
  if (pagesAwaitingOcr > 0) return readScans;
  return picturesAwaitOcr ? addAbstractAndPictureText : finish;
}

/** The abstract has no need of the text in pictures, and a first question may be waiting for it. */
async function addAbstractAndPictureText(services: Services, conversation: ConversationStore, upload: ReadyUpload) {
  if ((upload.attempts ?? 1) <= MAX_ATTEMPTS) await addAbstract(services, conversation, upload);
  return readPictures(services, conversation, upload);
}

/** This step is given up for its attempts. OCR runs in child processes, so what ends it is a restart. */
async function finish(services: Services, conversation: ConversationStore, upload: ReadyUpload) {
  if ((upload.attempts ?? 1) > MAX_ATTEMPTS) services.log.info('enrichment_abandoned', { uploadId: upload.uploadId });
  else
    await Promise.all([addAbstract(services, conversation, upload), storeVisualPages(services, conversation, upload)]);
  const embeds =
    (upload.attempts ?? 1) <= MAX_ATTEMPTS && isWorthEmbedding(services, await conversation.files.document(upload));
  return conversation.uploads.revise(upload, embeds ? { awaitsVectors: true, attempts: 0 } : { enriched: true });
}

async function addAbstract(services: Services, conversation: ConversationStore, upload: ReadyUpload): Promise<void> {
  if (!wantsDigest(services, conversation) || upload.abstractCall) return;
  const document = await conversation.files.document(upload);
  if (!document.pages.some(hasWords)) return;
  const { text, calls } = await writeAbstract(services, conversation.address.user, document);
  const call = calls.at(-1);
  if (call)
    await conversation.uploads.revise(upload, {
      digest: digestOf(services, upload, document, text),
      abstractCall: call,
    });
  const outcome = { values: text ? { AbstractsWritten: 1 } : { AbstractsFailed: 1 } };
  await services.metrics.emit([outcome, ...measurementsOf({ calls, events: [] })], {
    uploadId: upload.uploadId,
  });
}
