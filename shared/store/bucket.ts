import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CopyObjectCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  type S3ClientConfig,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import type { PresignedPost } from '@aws-sdk/s3-presigned-post';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { create as contentDisposition } from 'content-disposition';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { assertReadable, VERSIONS } from './format.ts';

export const FORM_SECONDS = 3600;
const LINK_SECONDS = 60;
const BODY_ATTEMPTS = 3;
const DELETE_BATCH = 1000;

/** S3 takes parts of 5 MiB and more. */
const PARTS = { bytes: 8 * 2 ** 20, atOnce: 4 };

/**
 * Parsed and indexed, text takes about five bytes for each character, and a full library must fit with its vectors.
 * Files and pictures have a cache of their own, so that a large one cannot push a library out.
 */
const CACHE_SIZES = { decoded: 192e6, bytes: 128e6 };

export type Bucket = ReturnType<typeof openBucket>;

export function openBucket(Bucket: string, config: S3ClientConfig) {
  const client = new S3Client({ cacheMiddleware: true, ...config });
  const decodedCache = new LRUCache<string, { value: unknown }>({ maxSize: CACHE_SIZES.decoded });
  const byteCache = new LRUCache<string, Buffer>({
    maxSize: CACHE_SIZES.bytes,
    sizeCalculation: (bytes, key) => bytes.length + key.length,
  });

  async function get(Key: string, attempt = 1): Promise<Buffer | undefined> {
    const object = await client.send(new GetObjectCommand({ Bucket, Key })).catch((error) => {
      if (error.name !== 'NoSuchKey') throw error;
    });
    if (!object?.Body) return undefined;
    assertReadable(object.Metadata?.format);
    // The SDK retries a request, but not a body that breaks off.
    return object.Body.transformToByteArray().then(asBuffer, (error) => {
      if (attempt === BODY_ATTEMPTS) throw error;
      return get(Key, attempt + 1);
    });
  }

  async function keysUnder(Prefix: string): Promise<string[]> {
    const keys: string[] = [];
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix })) {
      keys.push(...Contents.flatMap(({ Key }) => Key ?? []));
    }
    return keys;
  }

  async function deleteAll(keys: readonly string[]): Promise<void> {
    for (const key of keys) for (const cache of [decodedCache, byteCache]) cache.delete(key);
    for (let start = 0; start < keys.length; start += DELETE_BATCH) {
      const Objects = keys.slice(start, start + DELETE_BATCH).map((Key) => ({ Key }));
      // S3 answers 200 even where some keys were not deleted.
      const { Errors } = await client.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects, Quiet: true } }));
      if (Errors?.length) throw new Error(`S3 did not delete ${Errors.length} objects.`);
    }
  }

  return {
    get: (key: string) => get(key),
    remember: (key: string, bytes: Buffer) => byteCache.set(key, bytes),

    /** For objects that never change. Callers check an upload's row first, so a deletion need not reach this cache. */
    async cachedBytes(key: string): Promise<Buffer | undefined> {
      const bytes = byteCache.get(key) ?? (await get(key));
      byteCache.set(key, bytes);
      return bytes;
    },

    /** Likewise, for an object that is worth keeping decoded. It counts as its bytes unless `sizeOf` is given. */
    async cached<T>(key: string, decode: (bytes: Buffer) => T, sizeOf?: (value: T) => number): Promise<T | undefined> {
      const known = decodedCache.get(key);
      if (known) return known.value as T;
      const bytes = await get(key);
      if (!bytes) return undefined;
      const value = decode(bytes);
      decodedCache.set(key, { value }, { size: (sizeOf?.(value) ?? bytes.length) + key.length });
      return value;
    },

    async put(Key: string, Body: Uint8Array | string, format: number = VERSIONS.first): Promise<void> {
      await client.send(new PutObjectCommand({ Bucket, Key, Body, Metadata: { format: String(format) } }));
    },

    /** An object of unknown size, of which only a few parts are held at once. It appears whole or not at all. */
    async putStream(Key: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
      const { UploadId } = await client.send(new CreateMultipartUploadCommand({ Bucket, Key }));
      const upload = { Bucket, Key, UploadId };
      async function putPart(Body: Buffer, index: number) {
        const PartNumber = index + 1;
        const { ETag } = await client.send(new UploadPartCommand({ ...upload, PartNumber, Body }));
        return { PartNumber, ETag };
      }
      try {
        const Parts = await pMap(partsOf(chunks), putPart, { concurrency: PARTS.atOnce });
        await client.send(new CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } }));
      } catch (error) {
        // Should this fail too, the bucket's lifecycle rule removes the parts.
        await client.send(new AbortMultipartUploadCommand(upload)).catch(() => {});
        throw error;
      }
    },

    /** Within S3, and with the object's format. */
    async copy(from: string, Key: string): Promise<void> {
      await client.send(new CopyObjectCommand({ Bucket, Key, CopySource: `${Bucket}/${from}` }));
    },

    async delete(Key: string): Promise<void> {
      await client.send(new DeleteObjectCommand({ Bucket, Key }));
    },

    keysUnder,
    deleteAll,
    deleteUnder: async (prefix: string, matches: (key: string) => boolean = () => true): Promise<void> =>
      deleteAll((await keysUnder(prefix)).filter(matches)),

    async uploadForm(Key: string, maxBytes: number): Promise<PresignedPost> {
      // This package brings a second copy of the S3 client's schemas, which a turn should not wait for.
      const { createPresignedPost } = await import('@aws-sdk/s3-presigned-post');
      return createPresignedPost(client, {
        Bucket,
        Key,
        Conditions: [['content-length-range', 0, maxBytes]],
        Expires: FORM_SECONDS,
      });
    },

    /** Always a download: an uploaded web page must never open as one. */
    downloadLink(Key: string, filename: string): Promise<string> {
      const command = new GetObjectCommand({
        Bucket,
        Key,
        ResponseContentDisposition: contentDisposition(filename, { fallback: filename.replace(/[^ -~]/g, '_') }),
        ResponseContentType: 'application/octet-stream',
      });
      return getSignedUrl(client, command, { expiresIn: LINK_SECONDS });
    },

    close: () => client.destroy(),
  };
}

async function* partsOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += PARTS.bytes) {
      const piece = chunk.subarray(start, start + PARTS.bytes);
      held.push(piece);
      size += piece.length;
      if (size < PARTS.bytes) continue;
      yield Buffer.concat(held);
      [held, size] = [[], 0];
    }
  }
  if (size > 0) yield Buffer.concat(held);
}

/** The same memory, not a copy. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const decodeJson = <T>(bytes: Buffer): T => JSON.parse(bytes.toString());
