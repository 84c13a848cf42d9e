import { text as readText } from 'node:stream/consumers';
import { html as xml } from 'hono/html';
import { unescapeText } from '../../shared/text/markup.ts';
import { S3Error } from './errors.ts';
import { type Answer, type Call, xmlAnswer } from './exchange.ts';
import type { ObjectFolder } from './folder.ts';

const PAGE_KEYS = 1000;

export function getObject(folder: ObjectFolder, key: string, query: URLSearchParams): Answer {
  const disposition = query.get('response-content-disposition');
  const { metadata, size, body } = folder.get(key);
  const headers = {
    ...metadata,
    ...(disposition && { 'content-disposition': disposition }),
    'content-type': query.get('response-content-type') ?? 'application/octet-stream',
    'content-length': String(size),
    // Whatever a user's file holds, a browser must not run it.
    'content-security-policy': 'sandbox',
    'x-content-type-options': 'nosniff',
  };
  return { statusCode: 200, headers, body };
}

export function listObjects(folder: ObjectFolder, query: URLSearchParams): Answer {
  const after = Buffer.from(query.get('continuation-token') ?? '', 'base64url').toString();
  const keys = folder.keys(query.get('prefix') ?? '').filter((key) => key > after);
  const page = keys.slice(0, Math.min(PAGE_KEYS, Number(query.get('max-keys') ?? PAGE_KEYS)));
  const isTruncated = page.length < keys.length;
  const token = Buffer.from(page.at(-1) ?? after).toString('base64url');
  return xmlAnswer(
    xml`<ListBucketResult>
      <KeyCount>${page.length}</KeyCount>
      <IsTruncated>${String(isTruncated)}</IsTruncated>
      ${isTruncated && xml`<NextContinuationToken>${token}</NextContinuationToken>`}
      ${page.map((key) => xml`<Contents><Key>${key}</Key></Contents>`)}
    </ListBucketResult>`,
  );
}

export async function deleteObjects(folder: ObjectFolder, { body }: Call): Promise<Answer> {
  const elements = (await readText(body)).match(/(?<=<Key>)[^<]*/g) ?? [];
  if (elements.length === 0 || elements.length > PAGE_KEYS) {
    throw new S3Error('MalformedXML', 'The XML you provided did not validate against our published schema');
  }
  const keys = elements.map((key) => unescapeText(key.replaceAll('&apos;', "'")));
  for (const key of keys) folder.delete(key);
  const deleted = keys.map((key) => xml`<Deleted><Key>${key}</Key></Deleted>`);
  return xmlAnswer(xml`<DeleteResult>${deleted}</DeleteResult>`);
}
