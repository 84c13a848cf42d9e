import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { html as xml } from 'hono/html';
import type { SdkResponse } from '../shortcut.ts';

/** A request to the bucket, whether it came over HTTP or from within this process. */
export interface Call {
  method: string;
  /** As it was sent and signed, with its escapes. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Readable;
}

export type Answer = SdkResponse<Readable | undefined>;

export const streamOf = (body: string | Uint8Array = ''): Readable => Readable.from([body], { objectMode: false });

export const emptyAnswer = (statusCode: number, headers = {}): Answer => ({ statusCode, headers, body: undefined });

export const xmlAnswer = (body: ReturnType<typeof xml>, statusCode = 200): Answer => ({
  statusCode,
  headers: { 'content-type': 'application/xml' },
  body: streamOf(`<?xml version="1.0" encoding="UTF-8"?>\n${body}`),
});
