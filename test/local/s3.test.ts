import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { createPresignedPost } from '@aws-sdk/s3-presigned-post';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import fc from 'fast-check';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { ObjectFolder } from '../../local/s3/folder.ts';
import { startBucket } from '../../local/stand-ins.ts';
import { scratchFolders, statusWith } from './support.ts';

const scratch = scratchFolders();
const [Bucket, PAGE, path] = ['files', 'https://app.example', scratch()];
const created: string[] = [];
const folder = new ObjectFolder(path);
const bucket = await startBucket({ folder, bucket: Bucket, origins: [PAGE], onCreated: (key) => created.push(key) });
const client = new S3Client({ ...bucket.config, maxAttempts: 1 });
afterAll(() => bucket.close());

const put = (Key: string, Body = 'body') => client.send(new PutObjectCommand({ Bucket, Key, Body }));
const get = async (Key: string) => (await client.send(new GetObjectCommand({ Bucket, Key }))).Body!.transformToString();
const formFor = (Key: string, Expires = 60) =>
  createPresignedPost(client, { Bucket, Key, Expires, Conditions: [['content-length-range', 2, 1000]] });

function postOf({ url, fields }, content: string, headers = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries<string>(fields)) body.append(name, value);
  body.append('file', new Blob([content]));
  return new Request(url, { method: 'POST', body, headers });
}

describe('the local bucket', () => {
  it('gives back the bytes and metadata that were put, under a key with awkward characters', async () => {
    const Key = "odd/a b+c&d'~*é.txt";
    await client.send(new PutObjectCommand({ Bucket, Key, Body: 'one\ntwo', Metadata: { format: '1' } }));
    const { Body, Metadata } = await client.send(new GetObjectCommand({ Bucket, Key }));
    expect([await Body!.transformToString(), Metadata]).toEqual(['one\ntwo', { format: '1' }]);
    await client.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects: [{ Key }] } }));
    await expect(get(Key)).rejects.toMatchObject({ name: 'NoSuchKey', $metadata: { httpStatusCode: 404 } });
  });

  it('lists a prefix in order, page by page', async () => {
    await Promise.all(['list/a~ */2', 'list/a~ */1', 'list/a~ *', 'list/b'].map((key) => put(key)));
    const pages = [];
    for await (const page of paginateListObjectsV2({ client, pageSize: 2 }, { Bucket, Prefix: 'list/a~ *' })) {
      pages.push(page.Contents!.map(({ Key }) => Key));
    }
    expect(pages).toEqual([['list/a~ *', 'list/a~ */1'], ['list/a~ */2']]);
  });

  it('refuses a request that lacks the secret or has another', async () => {
    await put('secret');
    const statusAs = (authorization: string) => statusWith(`${bucket.url}/${Bucket}/secret`, { authorization });
    const { secretAccessKey } = bucket.config.credentials as any;
    expect(await statusAs(secretAccessKey)).toBe(200);
    for (const other of ['', 'x', `${secretAccessKey.slice(1)}!`]) expect(await statusAs(other)).toBe(403);
    expect((await fetch(`${bucket.url}/${Bucket}/secret`)).status).toBe(403);
    const getSigned = (secretAccessKey: string) =>
      new S3Client({
        ...bucket.config,
        signer: undefined,
        credentials: { accessKeyId: 'local', secretAccessKey },
      }).send(new GetObjectCommand({ Bucket, Key: 'secret' }));
    expect(await (await getSigned(secretAccessKey)).Body!.transformToString()).toBe('body');
    await expect(getSigned('x')).rejects.toMatchObject({ name: 'SignatureDoesNotMatch' });
  });

  it('refuses what it does not implement, and does not ignore it', async () => {
    const ranged = client.send(new GetObjectCommand({ Bucket, Key: 'any', Range: 'bytes=0-1' }));
    await expect(ranged).rejects.toMatchObject({ name: 'NotImplemented' });
  });

  it('serves a presigned link as it was signed, and only until it expires', async () => {
    await put('linked');
    const disposition = 'attachment; filename="a b.pdf"';
    const command = new GetObjectCommand({ Bucket, Key: 'linked', ResponseContentDisposition: disposition });
    const link = await getSignedUrl(client, command, { expiresIn: 60 });
    const response = await fetch(link);
    expect([await response.text(), response.headers.get('content-disposition')]).toEqual(['body', disposition]);
    expect((await fetch(link.replace('attachment', 'inline'))).status).toBe(403);
    const old = await getSignedUrl(client, command, { expiresIn: 60, signingDate: new Date(Date.now() - 61_000) });
    expect(await (await fetch(old)).text()).toContain('Request has expired');
  });

  it('lets a page whose origin is hidden follow a signed link, and do nothing else', async () => {
    await put('redirected');
    const [object, headers] = [{ Bucket, Key: 'redirected' }, { origin: 'null' }];
    const link = await getSignedUrl(client, new GetObjectCommand(object));
    const response = await fetch(link, { headers });
    expect([await response.text(), response.headers.get('access-control-allow-origin')]).toEqual(['body', 'null']);
    expect(response.headers.get('access-control-expose-headers')).toBe('content-disposition');
    const preflight = (method: string) =>
      fetch(link, { method: 'OPTIONS', headers: { ...headers, 'access-control-request-method': method } });
    expect([(await preflight('GET')).status, (await preflight('POST')).status]).toEqual([200, 403]);

    const forged = await fetch(link.replace('redirected', 'other'), { headers });
    expect(await forged.text()).toContain('SignatureDoesNotMatch');
    const writing = await getSignedUrl(client, new PutObjectCommand(object));
    expect((await fetch(writing, { method: 'PUT', headers })).status).toBe(403);
    expect((await fetch(postOf(await formFor('redirected'), 'posted', headers))).status).toBe(403);
    expect(await statusWith(link, { ...headers, host: 'rebound.example' })).toBe(403);
  });
});

describe('a presigned POST', () => {
  it("stores the file, announces it, and lets the page's origin read the answer", async () => {
    const response = await fetch(postOf(await formFor('in/good'), 'posted', { origin: PAGE }));
    expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([204, PAGE]);
    expect(await get('in/good')).toBe('posted');
    expect(created).toContain('in/good');
  });

  it.each([
    ['too many bytes', { content: 'x'.repeat(3e6) }, 'EntityTooLarge'],
    ['too few bytes', { content: 'x' }, 'EntityTooSmall'],
    ['another key', { fields: { key: 'bad/other' } }, 'Policy Condition failed'],
    ['a field that the policy does not name', { fields: { acl: 'public-read' } }, 'Extra input fields: acl'],
    ['a policy of its own', { fields: { Policy: btoa('{"conditions":[]}') } }, 'SignatureDoesNotMatch'],
    ['an expired form', { seconds: -5 }, 'Policy expired'],
  ])('stores nothing given %s', async (_, { content = 'fine', fields = {}, seconds = 60 }: any, error) => {
    const form = await formFor('bad/file', seconds);
    const response = await fetch(postOf({ ...form, fields: { ...form.fields, ...fields } }, content));
    expect(await response.text()).toContain(error);
    expect([...folder.keys('bad/'), ...readdirSync(join(path, 'partial'))]).toEqual([]);
  });

  it('leaves the old object whole when the sender hangs up', async () => {
    await put('in/kept', 'old');
    const post = postOf(await formFor('in/kept'), 'x'.repeat(900));
    const sending = request(post.url, { method: 'POST', headers: Object.fromEntries(post.headers) });
    sending.on('error', () => {}).write((await post.text()).slice(0, -400));
    await vi.waitFor(() => expect(readdirSync(join(path, 'partial'))).toHaveLength(1));
    sending.destroy();
    await vi.waitFor(() => expect(readdirSync(join(path, 'partial'))).toEqual([]));
    expect(await get('in/kept')).toBe('old');
  });
});

it('keeps any keys apart and inside its folder, and leaves nothing once they are deleted', async () => {
  const segment = fc.constantFrom('..', '.', '', 'a', 'A', '+a', 'a.o', 'a.d', '%2e', '\\', '\0', '😀');
  const keys = fc.uniqueArray(fc.array(segment, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/')));
  const root = scratch();
  const objects = new ObjectFolder(root);
  const property = fc.asyncProperty(keys, async (keys) => {
    await Promise.all(keys.map((key) => objects.put(key, Readable.from([Buffer.from(key)]))));
    expect(objects.keys('')).toEqual(keys.toSorted());
    for (const key of keys) expect(await text(objects.get(key).body)).toBe(key);
    for (const key of keys) objects.delete(key);
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(['objects', 'partial']);
  });
  await fc.assert(property, { numRuns: 15 });
});
