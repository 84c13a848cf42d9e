import type { PresignedPost } from '@aws-sdk/s3-presigned-post';
import { checkSize, NEVER_A_DOCUMENT } from '../documents/admission.ts';
import { DogearError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import type { Head } from '../store/head.ts';
import { isLibrary, newUploadId, sha256Of } from '../store/keys.ts';
import type { ConversationStore } from '../store/store.ts';
import { liveUploads, type Upload, type Uploads } from '../store/uploads.ts';

const UPLOAD_ALLOWANCE = {
  counter: 'uploadBytes',
  limit: LIMITS.uploadBytesPerDay,
  wording: `${LIMITS.uploadBytesPerDay / 1e9} GB of uploads`,
} as const;

type Declared = Pick<Upload, 'filename' | 'size' | 'sha256' | 'draft' | 'hints'>;

/** The one way in which an upload comes to be, whether its bytes are posted, inline, pasted, imported or copied. */
export async function createUpload(
  { store }: Services,
  conversation: ConversationStore,
  declared: Declared,
  leaseToken?: string,
): Promise<Upload> {
  checkSize(declared.size);
  const ending = NEVER_A_DOCUMENT.exec(declared.filename)?.[0];
  if (ending) {
    const message = `Dogear does not read ${ending} files. Attach documents, spreadsheets, text or images, unpacked.`;
    throw new DogearError('unsupported_format', message);
  }
  if (isLibrary(conversation.address)) checkPages(liveUploads(await conversation.uploads.all()));
  // Reserving nothing against a lower limit refuses a file that cannot fit today, and holds no room for it.
  await store.reserve(conversation.address.user, 0, {
    ...UPLOAD_ALLOWANCE,
    limit: UPLOAD_ALLOWANCE.limit - declared.size,
  });
  const writer = leaseToken ?? (await conversation.head.ensure());
  const upload: Upload = {
    ...declared,
    uploadId: newUploadId(conversation.address),
    status: 'pending',
    createdAt: Date.now(),
  };
  // The row comes before the count, so a deletion of the conversation either sweeps the row or refuses the count.
  if (!(await conversation.uploads.create(upload))) throw new Error('Two uploads drew the same id.');
  try {
    await countUpload(conversation, upload.uploadId, writer);
  } catch (error) {
    await conversation.uploads.remove(upload.uploadId);
    throw error;
  }
  return upload;
}

/**
 * Bytes count against the user's day when they have arrived, so a form that is never posted costs nothing.
 * The row remembers them, so that another attempt does not count them again.
 */
export async function chargeUpload(
  { store }: Services,
  conversation: ConversationStore,
  { uploadId, chargedBytes = 0 }: Upload,
  size: number,
): Promise<void> {
  if (size <= chargedBytes) return;
  await store.reserve(conversation.address.user, size - chargedBytes, UPLOAD_ALLOWANCE);
  await conversation.uploads.markCharged(uploadId, size);
}

/** Throws unless a library with these files has room for one more, whose pages may not be known yet. */
function checkPages(others: readonly Upload[], pages?: number): void {
  const held = sumOf(others, (upload) => (upload.status === 'failed' ? 0 : (upload.pages ?? 0)));
  if (held + (pages ?? 1) <= LIMITS.pagesPerLibrary) return;
  const [most, has, more] = [LIMITS.pagesPerLibrary, held, pages].map((count) => count?.toLocaleString('en'));
  const adding = others.some(({ status, pages }) => pages && status !== 'ready' && status !== 'failed')
    ? ' with the files that are being added'
    : '';
  const message = `A library holds at most ${most} pages. This one has ${has}${adding}${more ? `, and the file has ${more}` : ''}.`;
  throw new DogearError('library_full', message);
}

/** A file first says on its own row how long it is, and then looks at the others. So two cannot pass the limit together. */
export async function countPages({ address, uploads }: ConversationStore, uploadId: string, pages: number) {
  if (!isLibrary(address)) return;
  await uploads.markPages(uploadId, pages);
  const others = liveUploads(await uploads.all()).filter((upload) => upload.uploadId !== uploadId);
  checkPages(others, pages);
}

/** Expired uploads leave the head's count only when their places are needed. */
async function countUpload(
  { head, uploads }: ConversationStore,
  uploadId: string,
  writer: Head | string,
): Promise<unknown> {
  try {
    return await head.countUpload(uploadId, writer);
  } catch (error) {
    const counted = (await head.get())?.uploadIds ?? [];
    const rows = await uploads.all();
    const expired = [...counted].filter((id) => !rows.has(id));
    if (expired.length === 0) throw error;
    await head.uncountUploads(expired);
    return head.countUpload(uploadId, writer);
  }
}

export async function createUploadForm(
  services: Services,
  conversation: ConversationStore,
  declared: Pick<Declared, 'filename' | 'size' | 'hints'>,
): Promise<PresignedPost & { uploadId: string }> {
  const draft = isLibrary(conversation.address) ? undefined : true;
  const { uploadId } = await createUpload(services, conversation, { ...declared, draft });
  return { uploadId, ...(await conversation.files.incoming.form(uploadId, declared.size)) };
}

/** Bytes that came with a request take the same way as posted ones. The same bytes are stored once. */
export async function uploadBytes(
  services: Services,
  conversation: ConversationStore,
  { filename, bytes, hints }: Pick<Declared, 'filename' | 'hints'> & { bytes: Uint8Array },
  { known, leaseToken }: { known: Uploads; leaseToken: string },
): Promise<Upload> {
  const sha256 = sha256Of(bytes);
  const isWorthAnotherTry = (row: Upload) =>
    row.status === 'failed' && ['upload_incomplete', 'daily_limit'].includes(row.error.code);
  const upload =
    liveUploads(known).findLast((row) => row.sha256 === sha256 && !isWorthAnotherTry(row)) ??
    (await createUpload(services, conversation, { filename, size: bytes.length, sha256, hints }, leaseToken));
  // Also for a known row: the request that made it may have died before it stored the bytes.
  if (upload.status === 'pending') await conversation.files.incoming.put(upload.uploadId, bytes);
  return upload;
}
