import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { type Endpoint, listenOnLoopback } from '../loopback.ts';
import { directHandler, type SdkRequest, signerWith } from '../shortcut.ts';
import { type BucketOptions, localBucket } from './bucket.ts';
import { streamOf } from './exchange.ts';

export interface S3Options extends BucketOptions {
  /** 0, the default, picks a free one. */
  port?: number;
  /** The origins whose pages may post and fetch files. */
  origins: readonly string[];
}

export interface S3Endpoint extends Endpoint {
  /** With these, a client in this process is spared the socket, the signature, and the checksums that guard bytes on their way. */
  shortcut: Pick<S3ClientConfig, 'requestHandler' | 'signer' | 'requestChecksumCalculation'>;
}

/** The two ways to the bucket: a port for browsers and other programs, and a direct one for the Lambdas. */
export async function startS3Endpoint({ port, origins, ...options }: S3Options): Promise<S3Endpoint> {
  const answer = localBucket(options);
  let isClosed = false;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = '', url = '', headers } = request;
    allowCrossOrigin(request, response);
    if (method === 'OPTIONS') return response.end();
    // `new URL` would resolve the dots in a key.
    const [, path = '', search] = /^([^?]*)(.*)$/.exec(url) ?? [];
    const sent = await answer({ method, path, query: new URLSearchParams(search), headers, body: request });
    response.writeHead(sent.statusCode, sent.headers);
    return sent.body ? pipeline(sent.body, response).catch(() => response.destroy()) : response.end();
  }

  async function handleDirectly({ method, path, query, headers, body }: SdkRequest) {
    if (isClosed) throw new Error('The local bucket is closed.');
    return answer({ method, path, query: new URLSearchParams(query), headers, body: streamOf(body) });
  }

  const endpoint = await listenOnLoopback(handle, { port, origins, isOpenToAnyOrigin: isDownload });
  return {
    url: endpoint.url,
    shortcut: {
      requestHandler: directHandler('s3', handleDirectly),
      signer: signerWith({ authorization: options.secret }),
      requestChecksumCalculation: 'WHEN_REQUIRED',
    },
    close() {
      isClosed = true;
      return endpoint.close();
    },
  };
}

/** A browser hides its origin once the API has redirected it. As on AWS, the link's signature guards a download. */
function isDownload({ method, headers, url = '' }: IncomingMessage): boolean {
  const intended = method === 'OPTIONS' ? headers['access-control-request-method'] : method;
  return intended === 'GET' && /[?&]X-Amz-Signature=/.test(url);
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
