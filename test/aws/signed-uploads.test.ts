// What a form or a link does not allow, on a server that checks.
import { S3 } from '@aws-sdk/client-s3';
import { beforeAll, expect, inject, test } from 'vitest';
import { openBucket } from '../../shared/store/bucket.ts';
import { postForm } from '../support/storage.ts';
import { CORSRules, ORIGIN } from './support/assembly.ts';
import { CREDENTIALS } from './support/servers.ts';

const Bucket = 'signed';
const config = { endpoint: inject('servers').seaweedfs, region: 'us-east-1', credentials: CREDENTIALS };
const bucket = openBucket(Bucket, config);

beforeAll(async () => {
  const s3 = new S3(config);
  await s3.createBucket({ Bucket });
  await s3.putBucketCors({ Bucket, CORSConfiguration: { CORSRules } });
});

test('a form takes the size that was declared, and not a byte more', async () => {
  const form = await bucket.uploadForm('incoming/sized', 5);
  expect((await postForm(form, 'hello!')).status).toBe(400);
  expect(await bucket.get('incoming/sized')).toBeUndefined();
  expect((await postForm(form, 'hello')).status).toBe(204);
});

test('a form writes to its own key only', async () => {
  const { url, fields } = await bucket.uploadForm('incoming/own', 5);
  expect((await postForm({ url, fields: { ...fields, key: 'data/other' } }, 'hello')).ok).toBe(false);
  expect(await bucket.get('data/other')).toBeUndefined();
});

test('a download link reads its own object only', async () => {
  await Promise.all([bucket.put('data/mine', 'mine'), bucket.put('data/theirs', 'theirs')]);
  const link = await bucket.downloadLink('data/mine', 'notes.txt');
  expect(await (await fetch(link)).text()).toBe('mine');
  expect((await fetch(link.replace('data/mine', 'data/theirs'))).status).toBe(403);
});

test("the template's CORS rule lets the allowed origin and the page post, and no other", async () => {
  const { url } = await bucket.uploadForm('incoming/cors', 5);
  const allowed = async (origin: string) => {
    const headers = { origin, 'access-control-request-method': 'POST' };
    // Without the slash, SeaweedFS answers for itself and not for the bucket.
    return (await fetch(`${url}/`, { method: 'OPTIONS', headers })).headers.get('access-control-allow-origin');
  };
  const page = 'https://d111111abcdef8.cloudfront.net';
  expect(await Promise.all([ORIGIN, page, 'https://other.example.com'].map(allowed))).toEqual([ORIGIN, page, null]);
});

test("a browser may read a download after the API's redirect has hidden its origin", async () => {
  await bucket.put('data/redirected', 'text');
  const response = await fetch(await bucket.downloadLink('data/redirected', 'notes.txt'), {
    headers: { origin: 'null' },
  });
  expect(response.headers.get('access-control-allow-origin')).toBe('null');
});
