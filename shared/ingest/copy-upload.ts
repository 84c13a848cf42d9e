import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import { liveUploads, type ReadyUpload, type Upload } from '../store/uploads.ts';
import { chargeUpload, countPages, createUpload } from './create-upload.ts';
import { deleteUpload } from './deletion.ts';

/**
 * Adds a conversation's file to a library with its pages, pictures and vectors, so nothing is parsed or embedded again.
 * The copy is the library's own, and outlives the conversation. Asking twice gives the same copy.
 */
export async function copyUpload(
  services: Services,
  conversation: ConversationStore,
  source: ReadyUpload,
  library: ConversationStore,
): Promise<Upload> {
  const { filename, size, sha256, hints } = source;
  const known = liveUploads(await library.uploads.all()).find(
    (row) => row.status === 'ready' && row.sha256 === sha256 && row.filename === filename,
  );
  if (known) return known;

  const upload = await createUpload(services, library, { filename, size, sha256, hints });
  const { uploadId } = upload;
  try {
    await countPages(library, uploadId, source.pages);
    await chargeUpload(services, library, upload, size);
    await library.files.copyFrom(conversation.files.folderOf(source), { uploadId, sha256 });
    // A deletion hides the row before it removes any object, so a row that is still there vouches for the copy.
    const isWhole = (await conversation.uploads.get(source.uploadId))?.status === 'ready';
    const row = isWhole && (await library.uploads.markReady(uploadId, factsOf(source)));
    const copy = row || (await library.uploads.get(uploadId));
    if (copy?.status !== 'ready') throw new DogearError('not_found', 'The file was deleted while it was copied.');
    if (!copy.enriched) await library.files.askForEnrichment(uploadId);
    await services.metrics.emit([{ values: { LibraryUploads: 1 } }], { uploadId });
    return copy;
  } catch (error) {
    await deleteUpload(services, library, upload).catch((fault) => services.log.error('cleanup_failed', fault));
    throw error;
  }
}

/** What a row says of its file's content. The rest is its place in a conversation, its digest, and what it has cost. */
function factsOf(source: ReadyUpload & { pk?: string; sk?: string; v?: number; expiresAt?: number }) {
  const { pk, sk, v, expiresAt, uploadId, createdAt, draft, digest, abstractCall, embeddingCall, ...facts } = source;
  return facts;
}
