import { checkSize } from '../documents/admission.ts';
import { DogearError, type Failure, failureOf } from '../errors.ts';
import type { Services } from '../services.ts';
import { isLibrary, sha256Of } from '../store/keys.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Upload, UploadRow } from '../store/uploads.ts';
import { chargeUpload, countPages } from './create-upload.ts';
import { digestOf, factsOfPicture, measureDigest, storePages, wantsDigest } from './describe.ts';
import { MAX_ATTEMPTS, type UploadJob } from './job.ts';

const GAVE_UP: Failure = {
  code: 'upload_incomplete',
  message: `The file could not be processed in ${MAX_ATTEMPTS} attempts. Upload it again.`,
};

/** From posted bytes to a ready or failed row. The event may come twice, late, or after a deletion. */
export async function completeUpload(services: Services, { conversation, uploadId }: UploadJob): Promise<void> {
  const { uploads, files } = conversation;
  const bytes = files.incoming.get(uploadId);
  // A failure to fetch them is met inside the attempt, which counts it.
  bytes.catch(() => {});
  const claimed = await uploads.claim(uploadId);
  const row = (claimed && (await attempt(services, conversation, claimed, bytes))) ?? (await uploads.get(uploadId));
  if (row?.status !== 'ready') return files.removeAll(uploadId);
  if (!row.enriched) await files.askForEnrichment(uploadId);
  // The posted bytes go last: until then a crash leaves what the next delivery needs.
  await files.incoming.remove(uploadId);
}

/** Gives nothing where another delivery or a deletion came first. Throws to be delivered again. */
async function attempt(
  services: Services,
  conversation: ConversationStore,
  upload: Upload,
  bytes: Promise<Buffer | undefined>,
): Promise<UploadRow | undefined> {
  const { uploadId, attempts = 1 } = upload;
  const fail = async (failure: Failure) => {
    const row = await conversation.uploads.markFailed(uploadId, failure);
    const values = { [failure === GAVE_UP ? 'UploadsFailed' : 'UploadsRefused']: 1 };
    if (row) await services.metrics.emit([{ values }], { uploadId, code: failure.code });
    return row;
  };
  if (attempts > MAX_ATTEMPTS) return fail(GAVE_UP);
  try {
    return await makeReady(services, conversation, upload, await bytes);
  } catch (error) {
    if (error instanceof DogearError) return fail(failureOf(error));
    if (attempts < MAX_ATTEMPTS) throw error;
    services.log.error('upload_failed', error, { uploadId });
    return fail(GAVE_UP);
  }
}

async function makeReady(services: Services, conversation: ConversationStore, upload: Upload, bytes?: Buffer) {
  const { files, uploads } = conversation;
  const { uploadId } = upload;
  const started = performance.now();
  if (!bytes) throw new Error('The posted bytes are gone.');
  checkSize(bytes.length);
  await chargeUpload(services, conversation, upload, bytes.length);

  const file = { uploadId, sha256: sha256Of(bytes) };
  // Both must have ended before a failure is handled, or the original could be stored after the clean-up.
  const [parsing, storing] = [
    services.parsers.parse(bytes, upload.filename, upload.hints),
    files.putOriginal(file, bytes),
  ];
  await Promise.allSettled([parsing, storing]);
  const [{ document, tables, picture }] = await Promise.all([parsing, storing]);
  await countPages(conversation, uploadId, document.pages.length);
  const digest = wantsDigest(services, conversation) ? digestOf(services, upload, document) : undefined;
  const digestMs = performance.now() - started;
  const [pageFacts] = await Promise.all([
    storePages(conversation, file, document),
    tables && files.putTables(file, tables),
    picture && files.putPicture(file, 1, picture),
  ]);

  const { format, unit, encrypted, encoding } = document;
  const row = await uploads.markReady(uploadId, {
    ...pageFacts,
    sha256: file.sha256,
    size: bytes.length,
    format,
    unit,
    encrypted,
    encoding,
    digest,
    picture: picture && factsOfPicture(picture),
    // An image has nothing to wait for.
    enriched: picture && true,
  });
  if (row) {
    const values = {
      UploadsReady: 1,
      UploadPages: row.pages,
      UploadMs: performance.now() - started,
      ...(isLibrary(conversation.address) && { LibraryUploads: 1 }),
    };
    await services.metrics.emit([{ values }, ...(digest ? [measureDigest(digest, digestMs)] : [])], {
      uploadId,
      format,
    });
  }
  return row;
}
