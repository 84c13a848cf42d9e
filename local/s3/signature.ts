// Signature Version 4, from the side that checks it.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { S3Error } from './errors.ts';
import type { Call } from './exchange.ts';

const AUTHORIZATION = /^AWS4-HMAC-SHA256 Credential=(.+), ?SignedHeaders=(.+), ?Signature=(.+)$/;

const hmac = (key: string | Buffer, text: string) => createHmac('sha256', key).update(text).digest();
const scopeOf = (credential: string) => credential.split('/').slice(1);
const isSame = (a: Buffer, b: Buffer) => a.length === b.length && timingSafeEqual(a, b);

export function checkSignature(secret: string, credential: string, signed: string, signature: string): void {
  const expected = hmac(scopeOf(credential).reduce<string | Buffer>(hmac, `AWS4${secret}`), signed);
  if (isSame(Buffer.from(signature, 'hex'), expected)) return;
  throw new S3Error(
    'SignatureDoesNotMatch',
    'The request signature we calculated does not match the signature you provided.',
  );
}

/** Checks a request that is signed in its Authorization header or, if it is presigned, in its query. */
export function checkRequest(secret: string, { method, path, query, headers }: Call): void {
  // The stack's own clients send the secret itself.
  if (isSame(Buffer.from(headers.authorization ?? ''), Buffer.from(secret))) return;
  const field = (name: string) => query.get(name) ?? headers[name.toLowerCase()]?.toString();
  const [credential, signedHeaders, signature] =
    AUTHORIZATION.exec(headers.authorization ?? '')?.slice(1) ??
    ['X-Amz-Credential', 'X-Amz-SignedHeaders', 'X-Amz-Signature'].map(field);
  const date = field('X-Amz-Date');
  if (!credential || !signedHeaders || !signature || !date) throw new S3Error('AccessDenied', 'Access Denied');

  const canonical = [
    method,
    path,
    canonicalQuery(query),
    ...signedHeaders.split(';').map((name) => `${name}:${String(headers[name]).replace(/\s+/g, ' ')}`),
    '',
    signedHeaders,
    field('X-Amz-Content-Sha256') ?? 'UNSIGNED-PAYLOAD',
  ].join('\n');
  const hash = createHash('sha256').update(canonical).digest('hex');
  const signed = ['AWS4-HMAC-SHA256', date, scopeOf(credential).join('/'), hash].join('\n');
  checkSignature(secret, credential, signed, signature);

  const signedAt = Date.parse(date.replace(/^(....)(..)(..T..)(..)/, '$1-$2-$3:$4:'));
  const lifeSeconds = Number(query.get('X-Amz-Expires') ?? 900);
  if (Date.now() > signedAt + lifeSeconds * 1000) throw new S3Error('AccessDenied', 'Request has expired');
}

function canonicalQuery(query: URLSearchParams): string {
  const sorted = new URLSearchParams(query);
  sorted.delete('X-Amz-Signature');
  sorted.sort();
  // Form encoding differs from AWS's in these three characters.
  return sorted.toString().replaceAll('+', '%20').replaceAll('*', '%2A').replaceAll('%7E', '~');
}
