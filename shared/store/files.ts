import pMap from 'p-map';
import { oncePerObject } from '../documents/collections.ts';
import { withUnread } from '../documents/ocr/progress.ts';
import { pagesFlagged } from '../documents/outline.ts';
import type { PassageVectors } from '../documents/passages.ts';
import type { PackedTable, StoredTable } from '../documents/tables/packed-table.ts';
import type { ParsedDocument, Picture } from '../documents/types.ts';
import { sumOf } from '../numbers.ts';
import { decodeJson } from './bucket.ts';
import { VERSIONS, versionFor } from './format.ts';
import { folderOf, sha256Of } from './keys.ts';
import type { Scope } from './scope.ts';
import type { ReadyUpload } from './uploads.ts';

/** A form can be posted twice with different bytes, so all that is made from a file is kept under its hash. */
export type FileId = Pick<ReadyUpload, 'uploadId' | 'sha256'>;

async function required<T>(object: Promise<T | undefined>): Promise<T> {
  const found = await object;
  if (found === undefined) throw new Error("An upload's object is missing.");
  return found;
}

/** The same object every time, since a search keeps its index with it. */
const withMissedPages = oncePerObject((document: ParsedDocument) => {
  const missed = pagesFlagged(document.pages, 'awaitsOcr');
  return missed.length > 0 ? withUnread(document, missed) : document;
});

/** About what a page, a heading or a caption holds beside its text. */
const ENTRY_CHARACTERS = 100;

/** In bytes, a Thai or Hindi text would count three times as much as an English one that takes about as much memory. */
const charactersOf = ({ pages, sections, captions }: ParsedDocument) =>
  sumOf(pages, ({ text }) => text.length) + ENTRY_CHARACTERS * (pages.length + sections.length + captions.length);

/** An upload's objects: the posted bytes, the original, its pages, tables, pictures and vectors. */
export function fileStore({ address, bucket }: Scope) {
  const incomingKey = (uploadId: string) => folderOf('incoming', address) + uploadId;
  const markerKey = (uploadId: string) => folderOf('enrich', address) + uploadId;
  const folderOfUpload = (uploadId: string) => `${folderOf('data', address)}uploads/${uploadId}/`;
  const keyOf = ({ uploadId, sha256 }: FileId, name: string) =>
    `${folderOfUpload(uploadId)}${sha256.slice(0, 16)}/${name}`;

  return {
    incoming: {
      form: (uploadId: string, size: number) => bucket.uploadForm(incomingKey(uploadId), size),
      put: (uploadId: string, bytes: Uint8Array) => bucket.put(incomingKey(uploadId), bytes),
      get: (uploadId: string) => bucket.get(incomingKey(uploadId)),
      remove: (uploadId: string) => bucket.delete(incomingKey(uploadId)),
    },

    askForEnrichment: (uploadId: string) => bucket.put(markerKey(uploadId), 'enrich'),
    endEnrichment: (uploadId: string) => bucket.delete(markerKey(uploadId)),

    putOriginal: (file: FileId, bytes: Uint8Array) => bucket.put(keyOf(file, 'original'), bytes),
    original: (file: FileId): Promise<Uint8Array> => required(bucket.cachedBytes(keyOf(file, 'original'))),
    /** Past the cache, which an export would empty. Nothing where the file has been deleted meanwhile. */
    originalOnce: (file: FileId) => bucket.get(keyOf(file, 'original')),
    downloadLink: (upload: ReadyUpload) => bucket.downloadLink(keyOf(upload, 'original'), upload.filename),

    /** Gives the revision. */
    async putDocument(file: FileId, document: ParsedDocument): Promise<string> {
      const json = Buffer.from(JSON.stringify(document));
      const revision = sha256Of(json).slice(0, 16);
      await bucket.put(keyOf(file, `pages-${revision}.json`), json, versionFor(document.format));
      return revision;
    },
    async document(upload: ReadyUpload): Promise<ParsedDocument> {
      const key = keyOf(upload, `pages-${upload.revision}.json`);
      const document = await required(bucket.cached(key, decodeJson<ParsedDocument>, charactersOf));
      // The row knows whether OCR ended before it reached all the pages that await it.
      return upload.enriched && upload.pagesOcrFailed ? withMissedPages(document) : document;
    },

    putTables: (file: FileId, tables: PackedTable[]) =>
      bucket.put(keyOf(file, 'tables.json'), JSON.stringify(tables), VERSIONS.packedTables),
    tables: async (file: FileId) => (await bucket.cached(keyOf(file, 'tables.json'), decodeJson<StoredTable[]>)) ?? [],

    putPicture: (file: FileId, page: number, picture: Picture) =>
      bucket.put(keyOf(file, `pictures/${page}`), encodePicture(picture)),
    async picture(file: FileId, page: number): Promise<Picture | undefined> {
      const stored = await bucket.cachedBytes(keyOf(file, `pictures/${page}`));
      return stored && decodePicture(stored);
    },

    /** Gives what the row says of them. */
    async putVectors(file: FileId, vectors: PassageVectors): Promise<ReadyUpload['vectors']> {
      const bytes = encodeVectors(vectors);
      const name = `vectors-${sha256Of(bytes).slice(0, 16)}`;
      await bucket.put(keyOf(file, name), bytes);
      return { name, model: vectors.model };
    },
    vectors: async (upload: ReadyUpload) =>
      upload.vectors && bucket.cached(keyOf(upload, upload.vectors.name), decodeVectors),
    removeVectors: async (upload: ReadyUpload) => upload.vectors && bucket.delete(keyOf(upload, upload.vectors.name)),

    /** The folder of all that was made from a file. */
    folderOf: (file: FileId) => keyOf(file, ''),

    /** Fills a file's folder from another's, which may be in another conversation or library. */
    async copyFrom(folder: string, file: FileId): Promise<void> {
      const copy = (key: string) => bucket.copy(key, keyOf(file, key.slice(folder.length)));
      // All must have ended before a failure is handled, or one could be stored after the clean-up.
      await pMap(await bucket.keysUnder(folder), copy, { concurrency: 16, stopOnError: false });
    },

    async removeAll(uploadId: string): Promise<void> {
      await Promise.all([
        bucket.deleteUnder(folderOfUpload(uploadId)),
        bucket.delete(incomingKey(uploadId)),
        bucket.delete(markerKey(uploadId)),
      ]);
    },
  };
}

/** A line of JSON and then bytes. So a picture's size is known without an image library, and vectors need no parsing. */
const withHeader = (header: object, bytes: ArrayBufferView): Buffer =>
  Buffer.concat([
    Buffer.from(`${JSON.stringify(header)}\n`),
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength),
  ]);

function splitHeader<Header>(stored: Buffer): [Header, Buffer] {
  const end = stored.indexOf('\n');
  return [decodeJson<Header>(stored.subarray(0, end)), stored.subarray(end + 1)];
}

const encodePicture = ({ bytes, ...facts }: Picture) => withHeader(facts, bytes);
const encodeVectors = ({ values, ...facts }: PassageVectors) => withHeader(facts, values);

function decodePicture(stored: Buffer): Picture {
  const [facts, bytes] = splitHeader<Omit<Picture, 'bytes'>>(stored);
  return { ...facts, bytes };
}

function decodeVectors(stored: Buffer): PassageVectors {
  const [facts, { buffer, byteOffset, length }] = splitHeader<Omit<PassageVectors, 'values'>>(stored);
  return { ...facts, values: new Int8Array(buffer, byteOffset, length) };
}
