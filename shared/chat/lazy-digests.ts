import { digestOf, measureDigest } from '../ingest/describe.ts';
import { attachmentsOf } from '../store/turn.ts';
import { type ReadyUpload, readyIn, type Uploads } from '../store/uploads.ts';
import type { ActiveTurn } from './types.ts';

type Attached = Pick<ActiveTurn, 'services' | 'conversation' | 'past' | 'turn' | 'uploads'>;

/** The uploads, with an outline-only digest for each attached document that has none. No model is called. */
export async function withDigests(active: Attached, { store }: { store: boolean }): Promise<Uploads> {
  const { services, conversation, past, turn, uploads } = active;
  if (!services.settings.DOCUMENT_REHYDRATE_ENABLED) return uploads;
  const attached = [...turn.checkpoint.showings, ...[...past, turn].flatMap(({ messages }) => attachmentsOf(messages))];
  const lacking = [...new Set(attached.flatMap(({ uploadId }) => readyIn(uploads, uploadId) ?? []))].filter(
    (upload) => !upload.digest && !upload.picture,
  );
  const completed = new Map(uploads);

  async function complete(upload: ReadyUpload): Promise<void> {
    const started = performance.now();
    const digest = digestOf(services, upload, await conversation.files.document(upload));
    completed.set(upload.uploadId, { ...upload, digest });
    if (!store) return;
    await services.metrics.emit([measureDigest(digest, performance.now() - started)], { uploadId: upload.uploadId });
    await conversation.uploads.addDigest(upload, digest);
  }

  // A digest that cannot be stored is served all the same, and one that cannot be built leaves a placeholder.
  await Promise.all(
    lacking.map((upload) => complete(upload).catch((error) => services.log.error('lazy_digest_failed', error))),
  );
  return completed;
}
