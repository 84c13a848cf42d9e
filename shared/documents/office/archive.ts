import { posix } from 'node:path';
import { buffer as readAll } from 'node:stream/consumers';
import { StringDecoder } from 'node:string_decoder';
import { createInflateRaw, inflateRawSync } from 'node:zlib';
import { type Entry, fromBufferPromise } from 'yauzl';
import { LIMITS } from '../../limits.ts';
import { sumOf } from '../../numbers.ts';
import { childrenOf, type Element, elementParser } from '../markup-tree.ts';
import type { ImageSource } from '../page-images.ts';
import { damaged, tooLargeUnzipped, understatedSize } from '../refusals.ts';

/** One XML file inside an Office file, or the target of a link. */
export interface Part {
  /** The id under which its parent refers to it. */
  id: string;
  /** The last word of the relationship's type, such as "slide", which Strict OOXML shares. */
  type: string;
  /** As its parent wrote it: for a link, the address. */
  target: string;
  /** Its name in the zip, if it is there. A link is not. */
  path?: string;
  /** Streams the outermost elements with these names, so that memory follows the largest of them, not the file. */
  each(names: readonly string[], visit: (element: Element) => void): Promise<void>;
  root(): Promise<Element | undefined>;
  related(): Promise<Part[]>;
  bytes(): Promise<Uint8Array | undefined>;
}

export const ofType = (parts: readonly Part[], type: string) => parts.find((part) => part.type === type);

/** Where a link leads, unless that is within the file. */
export const addressOf = (link: Part | undefined) =>
  link?.type === 'hyperlink' && !link.target.startsWith('#') ? link.target : undefined;

export type PartsById = ReadonlyMap<string | undefined, Part>;

export const indexById = (parts: readonly Part[]): PartsById => new Map(parts.map((part) => [part.id, part]));

/** Names in a package ignore case, and may be percent-encoded on either side. */
const keyOf = (path: string) => path.replace(/^\//, '').replaceAll('%20', ' ').toLowerCase();

/** Each chunk is a trip to another thread and back, which at the default of 16 KB takes longer than inflating it. */
const CHUNK_BYTES = 256 * 1024;
/** A file has dozens of small parts, which need no such trip. This much inflates to 8 MB at the very most. */
const SMALL_PART_BYTES = 8 * 1024;
const DEFLATED = 8;

const inflate = (stored: Buffer, size: number): Iterable<Buffer> | AsyncIterable<Buffer> =>
  stored.length <= SMALL_PART_BYTES
    ? [inflateRawSync(stored)]
    : createInflateRaw({ chunkSize: Math.min(CHUNK_BYTES, size + 64) }).end(stored);

async function openZip(bytes: Uint8Array) {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const zip = await fromBufferPromise(buffer, { validateEntrySizes: false });
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) entries.set(keyOf(entry.fileName), entry);
  if (sumOf(entries.values(), (entry) => entry.uncompressedSize) > LIMITS.unzippedBytes) throw tooLargeUnzipped();

  // A part counts each time it is read, since many slides can point at one chart.
  let unzipped = 0;
  async function* chunksOf(path: string): AsyncGenerator<Buffer> {
    const entry = entries.get(keyOf(path));
    if (!entry) return;
    unzipped += entry.uncompressedSize;
    if (unzipped > LIMITS.unzippedBytes) throw tooLargeUnzipped();
    let left = entry.uncompressedSize;
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = buffer.subarray(fileDataStart, fileDataStart + entry.compressedSize);
    const chunks: Iterable<Buffer> | AsyncIterable<Buffer> =
      entry.compressionMethod === DEFLATED ? inflate(stored, left) : await zip.openReadStreamPromise(entry);
    for await (const chunk of chunks) {
      left -= chunk.length;
      if (left < 0) throw understatedSize();
      yield chunk;
    }
  }
  const bytesOf = async (path: string) => {
    const size = entries.get(keyOf(path))?.uncompressedSize;
    return size === undefined || size > LIMITS.fileBytes ? undefined : readAll(chunksOf(path));
  };
  return { has: (path: string) => entries.has(keyOf(path)), chunksOf, bytesOf };
}

/** An image in an Office file is named by its path in the zip. */
export const officeImages = async (bytes: Uint8Array): Promise<ImageSource> => (await openZip(bytes)).bytesOf;

/** The main part of an Office file: its document, presentation or workbook. */
export async function openOfficeFile(bytes: Uint8Array): Promise<Part> {
  const zip = await openZip(bytes);

  async function parse(path: string, wanted: (name: string) => boolean, visit: (element: Element) => void) {
    const parser = elementParser('xml', wanted, visit);
    const utf16 = new StringDecoder('utf16le');
    let isUtf16: boolean | undefined;
    for await (const chunk of zip.chunksOf(path)) {
      isUtf16 ??= chunk[0] === 0xff;
      parser.write(isUtf16 ? Buffer.from(utf16.write(chunk)) : chunk);
    }
    parser.end();
  }

  async function rootOf(path: string): Promise<Element | undefined> {
    let root: Element | undefined;
    await parse(
      path,
      () => true,
      (element) => {
        root = element;
      },
    );
    return root;
  }

  async function relatedTo(path: string): Promise<Part[]> {
    const { dir, base } = posix.parse(path);
    const relationships = childrenOf(await rootOf(posix.join(dir, '_rels', `${base}.rels`)));
    return relationships.map(({ attributes: { Id = '', Type = '', Target = '' } }) => {
      const targetPath = posix.resolve('/', dir, Target.replaceAll('\\', '/'));
      return {
        id: Id,
        type: posix.basename(Type),
        target: Target,
        path: zip.has(targetPath) ? keyOf(targetPath) : undefined,
        bytes: () => zip.bytesOf(targetPath),
        async each(names, visit) {
          if (!zip.has(targetPath)) throw damaged();
          await parse(targetPath, (name) => names.includes(name), visit);
        },
        root: () => rootOf(targetPath),
        related: () => relatedTo(targetPath),
      };
    });
  }

  const main = ofType(await relatedTo('/'), 'officeDocument');
  if (!main) throw damaged();
  return main;
}
