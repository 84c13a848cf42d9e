import { html as xml } from 'hono/html';
import { S3Error } from './errors.ts';
import { type Answer, type Call, emptyAnswer, xmlAnswer } from './exchange.ts';
import type { Metadata, ObjectFolder } from './folder.ts';
import { serveMultipart } from './multipart.ts';
import { deleteObjects, getObject, listObjects } from './operations.ts';
import { acceptPost } from './presigned-post.ts';
import { checkRequest } from './signature.ts';

/** To ignore one of these would give a wrong answer, so a request that has one is refused. */
const UNSUPPORTED_HEADER = /^(range|if-(none-)?match|x-amz-(copy-source-.*|decoded-content-length))$/;
const SUPPORTED_PARAMETER =
  /^(x-amz-.*|x-id|response-content-(type|disposition)|list-type|prefix|max-keys|continuation-token|delete|uploads|uploadId|partNumber)$/i;

export interface BucketOptions {
  folder: ObjectFolder;
  bucket: string;
  secret: string;
  onCreated(key: string): void;
}

/** One bucket, addressed by path, with just the calls that Dogear makes. */
export function localBucket({ folder, bucket, secret, onCreated }: BucketOptions): (call: Call) => Promise<Answer> {
  async function create(key: string, body: AsyncIterable<Uint8Array>, metadata?: Metadata): Promise<void> {
    await folder.put(key, body, metadata);
    onCreated(key);
  }

  async function serve(call: Call): Promise<Answer> {
    const { method, path, query, headers } = call;
    const [, name, ...segments] = path.split('/');
    const key = decodeURIComponent(segments.join('/'));
    if (name !== bucket) throw new S3Error('NoSuchBucket', 'The specified bucket does not exist');

    const operation = `${method} ${key ? 'object' : 'bucket'}`;
    if (operation === 'POST bucket' && !query.has('delete')) {
      const post = await acceptPost(call, bucket, secret);
      await create(post.key, post.body);
      return emptyAnswer(204);
    }
    checkRequest(secret, call);
    const unsupported =
      Object.keys(headers).find((header) => UNSUPPORTED_HEADER.test(header)) ??
      [...query.keys()].find((parameter) => !SUPPORTED_PARAMETER.test(parameter));
    if (!unsupported && key && (query.has('uploads') || query.has('uploadId'))) {
      return serveMultipart(folder, key, call, create);
    }
    const source = headers['x-amz-copy-source']?.toString();
    switch (unsupported ?? (source ? `${operation} copy` : operation)) {
      case 'GET object':
        return getObject(folder, key, query);
      case 'PUT object':
        await create(key, call.body, metadataOf(call));
        return emptyAnswer(200);
      case 'PUT object copy': {
        const { body, metadata } = folder.get(decodeURIComponent(source ?? '').slice(bucket.length + 1));
        await create(key, body, metadata);
        return xmlAnswer(xml`<CopyObjectResult></CopyObjectResult>`);
      }
      case 'DELETE object':
        folder.delete(key);
        return emptyAnswer(204);
      case 'GET bucket':
        return listObjects(folder, query);
      case 'POST bucket':
        return deleteObjects(folder, call);
      default:
        throw new S3Error('NotImplemented', `The local bucket does not implement ${unsupported ?? operation}.`);
    }
  }

  return (call) => serve(call).catch((error) => refuse(call, error));
}

function metadataOf({ headers }: Call): Metadata {
  const entries = Object.entries(headers).filter(([name]) => name.startsWith('x-amz-meta-'));
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

function refuse({ body }: Call, error: unknown): Answer {
  // The client reads the answer only once it has sent its whole body.
  body.unpipe().resume();
  const { status, code, message } =
    error instanceof S3Error ? error : new S3Error('InternalError', 'We encountered an internal error.');
  return xmlAnswer(xml`<Error><Code>${code}</Code><Message>${message}</Message></Error>`, status);
}
