// The stored content that a prompt refers to: loading it, freezing it, and making what is still missing.
import pMap from 'p-map';
import { isShortEnough } from '../context/file-forms.ts';
import { type Contents, keyOf, sourcesOf } from '../context/render.ts';
import type { Plan, PromptInputs, Source } from '../context/types.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { attachmentsOf, type Frozen, type PagePicture } from '../conversation/turn.ts';
import { allPageElements } from '../documents/page-markup.ts';
import type { Picture } from '../documents/types.ts';
import { digestOf, factsOfPicture, measureDigest } from '../ingest/describe.ts';
import { asBuffer } from '../store/bucket.ts';
import { frozenOf } from '../store/frozen.ts';
import type { ConversationStore } from '../store/store.ts';
import { isIntact, type ReadyUpload, readyIn, type Uploads } from '../store/uploads.ts';
import { textIn } from '../text/markup.ts';
import { textLoad } from '../text/room.ts';
import { shelfOf } from './shelf.ts';
import type { TurnContext } from './types.ts';

type Storage = Pick<TurnContext, 'services' | 'conversation'>;

/** The SDK's own limit on sockets. */
const PARALLEL_LOADS = 50;

/**
 * Loads what the plan needs and `loaded` lacks. What fails to load is shown as its fallback text for the rest of the
 * turn. It is not tried again, since the start of the prompt must not change between a turn's calls.
 */
export async function loadContents(
  { services, conversation }: Storage,
  plan: Plan,
  loaded: Contents,
): Promise<Contents> {
  const missing = new Map(sourcesOf(plan).map((source) => [keyOf(source), source]));
  for (const key of loaded.keys()) missing.delete(key);
  const added = await pMap(
    missing,
    async ([key, source]) => {
      const bytes = await load(conversation, source).catch((error) => services.log.error('content_failed', error));
      return [key, bytes ? asBuffer(bytes) : undefined] as const;
    },
    { concurrency: PARALLEL_LOADS },
  );
  return new Map([...loaded, ...added]);
}

async function load({ frozen, files }: ConversationStore, source: Source): Promise<Uint8Array | undefined> {
  if ('frozen' in source) return frozen.get(source.frozen);
  const { upload, part } = source;
  if (part === 'picture') return (await files.picture(upload, 1))?.bytes;
  return Buffer.from(allPageElements(upload.uploadId, (await files.document(upload)).pages));
}

/**
 * Stores a digest, excerpts or a read, so that later prompts show the same bytes. The turn does not wait for the write.
 * If that fails, later turns show the fallback text.
 */
export function freeze(
  { conversation, lease }: TurnContext,
  content: string | Uint8Array,
  sources: readonly string[],
): Frozen {
  const frozen = frozenOf(content, sources);
  lease.inBackground(conversation.frozen.put(frozen, content));
  return frozen;
}

export const freezePicture = (context: TurnContext, uploadId: string, page: number, picture: Picture): PagePicture => ({
  frozen: freeze(context, picture.bytes, [uploadId]),
  page,
  picture: factsOfPicture(picture),
});

/** Freezes the digests that `next` shows and `previous` did not. */
export function freezeNewDigests(context: TurnContext, previous: Checkpoint, next: Checkpoint, uploads: Uploads): void {
  const frozenAlready = new Set(previous.files.map(({ digest }) => digest?.hash));
  for (const { uploadId, digest } of next.files) {
    const text = digest && !frozenAlready.has(digest.hash) && readyIn(uploads, uploadId)?.digest?.text;
    if (text) freeze(context, text, [uploadId]);
  }
}

/** The words of a summary or of notes. Undefined where they were deleted with an upload that they drew on. */
export async function loadText(
  { conversation }: Storage,
  uploads: Uploads,
  frozen?: Frozen,
): Promise<string | undefined> {
  if (!frozen) return '';
  const bytes = isIntact(frozen, uploads) ? await conversation.frozen.get(frozen) : undefined;
  return bytes && textIn(bytes.toString());
}

/** The uploads, with an outline-only digest for each attached document that has none. No model is called. */
export async function withDigests(
  { services, conversation }: Storage,
  { files }: Checkpoint,
  { past, running, uploads }: PromptInputs,
  { store }: { store: boolean },
): Promise<Uploads> {
  if (!services.settings.DOCUMENT_REHYDRATE_ENABLED) return uploads;
  const attached = [...files, ...[...past, running].flatMap(({ messages }) => attachmentsOf(messages))];
  const lacking = [...new Set(attached.flatMap(({ uploadId }) => readyIn(uploads, uploadId) ?? []))].filter(
    (upload) => !upload.digest && !upload.picture && !upload.libraryId,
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

/**
 * The pictures of the visual pages of each short document in the new message. A document gets all of them or none, so
 * that the model never takes some of its figures for all. Without them it is still text, which marks those pages.
 */
export async function picturesOfShortDocuments(
  context: TurnContext,
  inputs: PromptInputs,
): Promise<Map<string, PagePicture[]>> {
  const { services, conversation } = context;
  const { running, uploads, profile, settings } = inputs;
  const shelf = shelfOf(services, conversation, uploads);
  const budget = settings.DOCUMENT_OFFLOAD === 'never' ? Infinity : settings.NATIVE_DOCUMENT_TOKENS;
  const found = new Map<string, PagePicture[]>();
  let left = profile.sees ? profile.limits.images : 0;

  async function addPicturesOf(upload: ReadyUpload): Promise<void> {
    const { uploadId } = upload;
    const room = Math.floor((budget - textLoad(upload.text, profile).tokens) / profile.pictureTokens);
    if (upload.picture || upload.libraryId || Math.min(room, left) < 1 || !isShortEnough(upload, inputs)) return;
    const { pages } = await shelf.document(uploadId);
    const numbers = pages.flatMap(({ visual, awaitsOcr }, index) => (visual || awaitsOcr ? index + 1 : []));
    if (numbers.length === 0 || numbers.length > Math.min(room, left)) return;
    left -= numbers.length;
    const pictures = await shelf.pictures(uploadId, numbers);
    const frozen = numbers.flatMap((page, index) => {
      const picture = pictures[index];
      return picture ? freezePicture(context, uploadId, page, picture) : [];
    });
    found.set(uploadId, frozen);
  }

  const documents = attachmentsOf(running.messages.slice(0, 1)).flatMap(
    ({ uploadId }) => readyIn(uploads, uploadId) ?? [],
  );
  await Promise.all(
    documents.map((upload) => addPicturesOf(upload).catch((error) => services.log.error('pictures_failed', error))),
  );
  return found;
}
