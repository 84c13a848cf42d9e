import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { html as xml } from 'hono/html';
import { unescapeText } from '../../shared/text/markup.ts';
import { S3Error } from './errors.ts';
import type { ObjectFolder } from './folder.ts';

const PAGE_KEYS = 1000;

export function sendXml(response: ServerResponse, status: number, body: ReturnType<typeof xml>): void {
  response.writeHead(status, { 'content-type': 'application/xml' });
  response.end(`<?xml version="1.0" encoding="UTF-8"?>\n${body}`);
}

export async function getObject(folder: ObjectFolder, key: string, query: URLSearchParams, response: ServerResponse) {
  const disposition = query.get('response-content-disposition');
  if (disposition) response.setHeader('content-disposition', disposition);
  response.setHeader('content-type', query.get('response-content-type') ?? 'application/octet-stream');
  const { metadata, size, body } = await folder.get(key);
  response.writeHead(200, {
    ...metadata,
    'content-length': size,
    // Whatever a user's file holds, a browser must not run it.
    'content-security-policy': 'sandbox',
    'x-content-type-options': 'nosniff',
  });
  await pipeline(body, response);
}

export function listObjects(folder: ObjectFolder, query: URLSearchParams, response: ServerResponse): void {
  const after = Buffer.from(query.get('continuation-token') ?? '', 'base64url').toString();
  const keys = folder.keys(query.get('prefix') ?? '').filter((key) => key > after);
  const page = keys.slice(0, Math.min(PAGE_KEYS, Number(query.get('max-keys') ?? PAGE_KEYS)));
  const isTruncated = page.length < keys.length;
  const token = Buffer.from(page.at(-1) ?? after).toString('base64url');
  sendXml(
    response,
    200,
    xml`<ListBucketResult>
      <KeyCount>${page.length}</KeyCount>
      <IsTruncated>${String(isTruncated)}</IsTruncated>
      ${isTruncated && xml`<NextContinuationToken>${token}</NextContinuationToken>`}
      ${page.map((key) => xml`<Contents><Key>${key}</Key></Contents>`)}
    </ListBucketResult>`,
  );
}

export async function deleteObjects(folder: ObjectFolder, request: IncomingMessage, response: ServerResponse) {
  const elements = (await readText(request)).match(/(?<=<Key>)[^<]*/g) ?? [];
  if (elements.length === 0 || elements.length > PAGE_KEYS) {
    throw new S3Error('MalformedXML', 'The XML you provided did not validate against our published schema');
  }
  const keys = elements.map((key) => unescapeText(key.replaceAll('&apos;', "'")));
  for (const key of keys) folder.delete(key);
  const deleted = keys.map((key) => xml`<Deleted><Key>${key}</Key></Deleted>`);
  sendXml(response, 200, xml`<DeleteResult>${deleted}</DeleteResult>`);
}
