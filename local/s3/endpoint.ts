import type { IncomingMessage, ServerResponse } from 'node:http';
import { html as xml } from 'hono/html';
import { type Endpoint, listenOnLoopback } from '../loopback.ts';
import { S3Error } from './errors.ts';
import type { Metadata, ObjectFolder } from './folder.ts';
import { serveMultipart } from './multipart.ts';
import { deleteObjects, getObject, listObjects, sendXml } from './operations.ts';
import { acceptPost } from './presigned-post.ts';
import { checkRequest } from './signature.ts';

/** To ignore one of these would give a wrong answer, so a request that has one is refused. */
const UNSUPPORTED_HEADER = /^(range|if-(none-)?match|x-amz-(copy-source-.*|decoded-content-length))$/;
const SUPPORTED_PARAMETER =
  /^(x-amz-.*|x-id|response-content-(type|disposition)|list-type|prefix|max-keys|continuation-token|delete|uploads|uploadId|partNumber)$/i;

export interface S3Options {
  folder: ObjectFolder;
  bucket: string;
  secret: string;
  /** 0, the default, picks a free one. */
  port?: number;
  /** The origins whose pages may post and fetch files. */
  origins: readonly string[];
  onCreated(key: string): void;
}

/** One bucket, addressed by path, with just the calls that Dogear makes. */
export function startS3Endpoint({ folder, bucket, secret, port, origins, onCreated }: S3Options): Promise<Endpoint> {
  async function create(key: string, body: AsyncIterable<Uint8Array>, metadata?: Metadata): Promise<void> {
    await folder.put(key, body, metadata);
    onCreated(key);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    // `new URL` would resolve the dots in a key.
    const [, path = '', search] = /^([^?]*)(.*)$/.exec(request.url ?? '') ?? [];
    const [, name, ...segments] = path.split('/');
    const key = decodeURIComponent(segments.join('/'));
    const query = new URLSearchParams(search);
    if (name !== bucket) throw new S3Error('NoSuchBucket', 'The specified bucket does not exist');

    const operation = `${request.method} ${key ? 'object' : 'bucket'}`;
    if (operation === 'POST bucket' && !query.has('delete')) {
      const post = await acceptPost(request, bucket, secret);
      await create(post.key, post.body);
      return response.writeHead(204).end();
    }
    checkRequest(secret, request, path, query);
    const unsupported =
      Object.keys(request.headers).find((header) => UNSUPPORTED_HEADER.test(header)) ??
      [...query.keys()].find((parameter) => !SUPPORTED_PARAMETER.test(parameter));
    if (!unsupported && key && (query.has('uploads') || query.has('uploadId'))) {
      return serveMultipart(folder, { key, query, request, response }, create);
    }
    const source = request.headers['x-amz-copy-source']?.toString();
    switch (unsupported ?? (source ? `${operation} copy` : operation)) {
      case 'GET object':
        return getObject(folder, key, query, response);
      case 'PUT object':
        await create(key, request, metadataOf(request));
        return response.end();
      case 'PUT object copy': {
        const { body, metadata } = await folder.get(decodeURIComponent(source ?? '').slice(bucket.length + 1));
        await create(key, body, metadata);
        return sendXml(response, 200, xml`<CopyObjectResult></CopyObjectResult>`);
      }
      case 'DELETE object':
        folder.delete(key);
        return response.writeHead(204).end();
      case 'GET bucket':
        return listObjects(folder, query, response);
      case 'POST bucket':
        return deleteObjects(folder, request, response);
      default:
        throw new S3Error('NotImplemented', `The local bucket does not implement ${unsupported ?? operation}.`);
    }
  }

  function handle(request: IncomingMessage, response: ServerResponse): void {
    allowCrossOrigin(request, response);
    if (request.method === 'OPTIONS') response.end();
    else serve(request, response).catch((error) => sendError(request, response, error));
  }

  return listenOnLoopback(handle, { port, origins, isOpenToAnyOrigin: isDownload });
}

/** A browser hides its origin once the API has redirected it. As on AWS, the link's signature guards a download. */
function isDownload({ method, headers, url = '' }: IncomingMessage): boolean {
  const intended = method === 'OPTIONS' ? headers['access-control-request-method'] : method;
  return intended === 'GET' && /[?&]X-Amz-Signature=/.test(url);
}

function metadataOf({ headers }: IncomingMessage): Metadata {
  const entries = Object.entries(headers).filter(([name]) => name.startsWith('x-amz-meta-'));
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** From a foreign origin, only a download gets this far. */
function allowCrossOrigin({ headers }: IncomingMessage, response: ServerResponse): void {
  response.setHeader('vary', 'origin');
  if (!headers.origin) return;
  response.setHeader('access-control-allow-origin', headers.origin);
  response.setHeader('access-control-allow-methods', 'GET, POST');
  response.setHeader('access-control-allow-headers', '*');
  response.setHeader('access-control-expose-headers', 'content-disposition');
}

function sendError(request: IncomingMessage, response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  // The client reads the answer only once it has sent its whole body.
  request.unpipe().resume();
  const { status, code, message } =
    error instanceof S3Error ? error : new S3Error('InternalError', 'We encountered an internal error.');
  sendXml(response, status, xml`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
}
