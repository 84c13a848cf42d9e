import pMap from 'p-map';
import type { PictureFacts } from '../conversation/turn.ts';
import type { Digest, Format, Hints, Unit } from '../documents/types.ts';
import type { Failure } from '../errors.ts';
import type { CallRecord } from '../ledger/records.ts';
import { LIMITS } from '../limits.ts';
import type { TextSize } from '../text/room.ts';
import { FORM_SECONDS } from './bucket.ts';
import type { Condition } from './expression.ts';
import { versionFor } from './format.ts';
import { conversationPartition, isLibraryFile } from './keys.ts';
import type { Scope } from './scope.ts';
import { collect } from './table.ts';

interface Identity {
  uploadId: string;
  filename: string;
  size: number;
  /** By the wall clock, as a presigned form's expiry is. */
  createdAt: number;
  sha256?: string;
  /** The file came through a form, and no turn has attached it yet. */
  draft?: true;
  hints?: Hints;
  /** Deliveries of the current step's event that have begun. */
  attempts?: number;
  /** What has been counted against the user's daily limit. */
  chargedBytes?: number;
  /** What it counts against a library's limit, from the moment that it is parsed. */
  pages?: number;
  /** Never stored. It is set on a library's rows where they stand beside a conversation's own. */
  libraryId?: string;
}

/** What follows from the pages. OCR changes it. */
export interface PageFacts {
  /** Names the stored pages, which never change under one revision. */
  revision: string;
  pages: number;
  pagesAwaitingOcr: number;
  pagesOcrFailed?: number;
  /** OCR has yet to look for text in the pictures of pages that have their own. Nothing waits for that but `enriched`. */
  picturesAwaitOcr?: true;
  /** Of all the pages as text. */
  text: TextSize;
}

export interface ReadyUpload extends Omit<Identity, 'pages'>, PageFacts {
  status: 'ready';
  sha256: string;
  format: Format;
  unit: Unit;
  encrypted?: true;
  /** Of a text format: what it was read as. */
  encoding?: string;
  picture?: PictureFacts;
  digest?: Digest;
  enriched?: true;
  /** When upload-enrich last took it up, by the wall clock. */
  enrichingAt?: number;
  abstractCall?: CallRecord;
  /** Its abstract and pictures have ended, and only its embedding is left. */
  awaitsVectors?: true;
  /** Names the stored vectors, which never change under one name. */
  vectors?: { name: string; model: string };
  /** All of its embedding calls together. */
  embeddingCall?: CallRecord;
}

export type Upload =
  ReadyUpload | (Identity & { status: 'pending' | 'processing' }) | (Identity & { status: 'failed'; error: Failure });

/** What a deletion leaves: it stops late writers, and lets later prompts say that the file was removed. */
export interface Tombstone {
  uploadId: string;
  status: 'deleted';
  createdAt: number;
  abstractCall?: CallRecord;
  embeddingCall?: CallRecord;
}

export type UploadRow = Upload | Tombstone;
export type Uploads = ReadonlyMap<string, UploadRow>;

function spentOn(row: UploadRow): Pick<Tombstone, 'abstractCall' | 'embeddingCall'> {
  const { abstractCall, embeddingCall } = row.status === 'ready' || row.status === 'deleted' ? row : {};
  return { abstractCall, embeddingCall };
}

/** The model calls that an upload has cost. They belong to no turn. */
export const callsFor = (row: UploadRow): CallRecord[] => Object.values(spentOn(row)).flatMap((call) => call ?? []);

export const isUnsettled = (row?: UploadRow): boolean => row?.status === 'pending' || row?.status === 'processing';
export const liveUploads = (uploads: Uploads): Upload[] =>
  [...uploads.values()].filter((row) => row.status !== 'deleted');

export function readyIn(uploads: Uploads, uploadId: string): ReadyUpload | undefined {
  const row = uploads.get(uploadId);
  return row?.status === 'ready' ? row : undefined;
}

/** Deleted. A library's file counts as that too once it is out of reach, as when the right to read it has ended. */
export function isRemoved(uploadId: string, uploads: Uploads): boolean {
  const row = uploads.get(uploadId);
  return row ? row.status === 'deleted' : isLibraryFile(uploadId);
}

/** Whether every upload that some text drew on is still there. */
export const isIntact = ({ sources }: { sources: readonly string[] }, uploads: Uploads): boolean =>
  sources.every((uploadId) => (uploads.get(uploadId)?.status ?? 'deleted') !== 'deleted');

const PREFIX = 'UPLOAD#';
const UNSETTLED: Condition = {
  when: '#status IN (:pending, :processing)',
  values: { pending: 'pending', processing: 'processing' },
};
const IS_DRAFT: Condition = { when: 'attribute_exists(#draft)' };

/** Longer than a form lasts and all its deliveries take. */
const ABANDONED_MS = 3 * FORM_SECONDS * 1000;

/** Enrichment that nobody has taken up for hours has ended. The pages that OCR had not reached then await it no more. */
function unlessEnrichmentEnded(upload: ReadyUpload): ReadyUpload {
  const { enriched, enrichingAt, createdAt, pagesAwaitingOcr, pagesOcrFailed = 0, digest } = upload;
  if (!enriched && Date.now() - (enrichingAt ?? createdAt) < ABANDONED_MS) return upload;
  if (pagesAwaitingOcr === 0) return { ...upload, enriched: true };
  return {
    ...upload,
    enriched: true,
    pagesAwaitingOcr: 0,
    pagesOcrFailed: pagesOcrFailed + pagesAwaitingOcr,
    digest: digest && { ...digest, text: digest.text.replace(' awaiting_ocr="', ' ocr_stopped="') },
  };
}

/** No row stays unsettled for ever, even if its event was lost. */
function unlessAbandoned(row: UploadRow): UploadRow {
  if (row.status === 'ready') return unlessEnrichmentEnded(row);
  if (row.status === 'deleted' || !isUnsettled(row) || Date.now() - row.createdAt < ABANDONED_MS) return row;
  const message = 'The file never arrived, or was never processed. Upload it again.';
  return { ...row, status: 'failed', error: { code: 'upload_incomplete', message } };
}

export function uploadStore({ address, table, expiry }: Scope) {
  const pk = conversationPartition(address);
  const keyOf = (uploadId: string) => ({ pk, sk: PREFIX + uploadId });
  const atRevision = (revision: string, also = ''): Condition => ({
    when: `#revision = :revision ${also}`,
    values: { revision },
  });

  return {
    async get(uploadId: string): Promise<UploadRow | undefined> {
      const row = await table.get<UploadRow>(keyOf(uploadId));
      return row && unlessAbandoned(row);
    },

    /** Oldest first. */
    async all(): Promise<Uploads> {
      const rows = await collect(table.query<UploadRow>({ pk, prefix: PREFIX }));
      rows.sort((a, b) => a.createdAt - b.createdAt);
      return new Map(rows.map((row) => [row.uploadId, unlessAbandoned(row)]));
    },

    create: (upload: Upload) =>
      table.put(
        { ...keyOf(upload.uploadId), ...upload, expiresAt: expiry() },
        { when: 'attribute_not_exists(#pk) OR #createdAt = :createdAt', values: { createdAt: upload.createdAt } },
      ),

    /** These five give nothing once the upload has settled, or is deleted. */
    claim: (uploadId: string) =>
      table.update<Upload>(keyOf(uploadId), { set: { status: 'processing' }, add: { attempts: 1 } }, UNSETTLED),

    markCharged: (uploadId: string, chargedBytes: number) =>
      table.update<Upload>(keyOf(uploadId), { set: { chargedBytes } }, UNSETTLED),

    markPages: (uploadId: string, pages: number) =>
      table.update<Upload>(keyOf(uploadId), { set: { pages } }, UNSETTLED),

    markReady: (uploadId: string, facts: Omit<ReadyUpload, 'status' | 'uploadId' | 'filename' | 'createdAt'>) =>
      table.update<ReadyUpload>(
        keyOf(uploadId),
        { set: { ...facts, status: 'ready', attempts: 0, v: versionFor(facts.format) } },
        UNSETTLED,
      ),

    markFailed: (uploadId: string, error: Failure) =>
      table.update<Upload>(keyOf(uploadId), { set: { status: 'failed', error } }, UNSETTLED),

    claimEnrichment: (uploadId: string) =>
      table.update<ReadyUpload>(
        keyOf(uploadId),
        { set: { enrichingAt: Date.now() }, add: { attempts: 1 } },
        { when: 'attribute_exists(#revision) AND attribute_not_exists(#enriched)' },
      ),

    /** Gives nothing where another worker has moved the pages on, or the upload is deleted. */
    revise: ({ uploadId, revision }: ReadyUpload, set: Partial<ReadyUpload>) =>
      table.update<ReadyUpload>(keyOf(uploadId), { set }, atRevision(revision)),

    /** Also gives nothing where another worker has stored vectors since, or has ended the embedding. */
    reviseVectors({ uploadId, revision, vectors }: ReadyUpload, set: Partial<ReadyUpload>) {
      const sameVectors = vectors ? '#vectors.#name = :name' : 'attribute_not_exists(#vectors)';
      const when = `#revision = :revision AND attribute_exists(#awaitsVectors) AND ${sameVectors}`;
      return table.update<ReadyUpload>(keyOf(uploadId), { set }, { when, values: { revision, name: vectors?.name } });
    },

    addDigest: ({ uploadId, revision }: ReadyUpload, digest: Digest) =>
      table.update(keyOf(uploadId), { set: { digest } }, atRevision(revision, 'AND attribute_not_exists(#digest)')),

    /** Ends these uploads' time as drafts. An id that is unknown, deleted or no draft is passed over. */
    async markSent(uploadIds: readonly string[]): Promise<void> {
      const send = (uploadId: string) => table.update(keyOf(uploadId), { set: { draft: undefined } }, IS_DRAFT);
      await pMap(new Set(uploadIds), send, { concurrency: LIMITS.filesPerMessage });
    },

    /** False where `onlyDraft` is asked and the upload was sent. The cost of its calls outlives it, as all spend does. */
    markDeleted: (row: UploadRow, { onlyDraft = false } = {}) => {
      const { uploadId, createdAt } = row;
      const tombstone: Tombstone = { uploadId, status: 'deleted', createdAt, ...spentOn(row) };
      const when = onlyDraft ? `${IS_DRAFT.when} OR #status = :deleted` : 'attribute_exists(#pk)';
      return table.put(
        { ...keyOf(uploadId), ...tombstone, expiresAt: expiry() },
        { when, values: { deleted: 'deleted' } },
      );
    },

    remove: (uploadId: string) => table.deleteAll([keyOf(uploadId)]),
  };
}
