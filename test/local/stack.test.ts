import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { pageRoutes } from '../../local/page.ts';
import { localStacks, replyOf } from './stacks.ts';
import { scratchFolders, statusWith } from './support.ts';

const start = localStacks();
const scratch = scratchFolders();
const ALLOWED = 'https://app.example';
const stack = await start({ settings: { ALLOWED_ORIGINS: ALLOWED }, model: () => ({ text: 'Noted.' }) });
const post = (route: string, body: object) =>
  fetch(`${stack.url}/local/${route}`, { method: 'POST', body: JSON.stringify(body) });

describe('every port', () => {
  const ports = { api: stack.url, ...stack.clients };
  it.each(Object.entries(ports))('%s refuses a foreign Host or Origin', async (_, port: any) => {
    const url = `${port.endpoint ?? port}/local/info`;
    expect(await statusWith(url, {})).not.toBe(403);
    expect(await statusWith(url, { host: `rebound.example:${new URL(url).port}` })).toBe(403);
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1']) {
      expect(await statusWith(url, { origin })).toBe(403);
    }
  });

  it("lets the page's and the allowed origins reach the API and the bucket, but not the table", async () => {
    for (const origin of [stack.url, stack.url.replace('127.0.0.1', 'localhost'), ALLOWED]) {
      expect(await statusWith(`${stack.url}/local/info`, { origin })).toBe(200);
      expect(await statusWith(`${stack.clients.s3.endpoint}/no-bucket`, { origin })).toBe(404);
      expect(await statusWith(`${stack.clients.dynamo.endpoint}`, { origin })).toBe(403);
    }
  });
});

describe('a start that cannot work', () => {
  it('names the setting, the port or the folder', async () => {
    await expect(start({ settings: { MAX_LIVE_IMAGES: 'many' } })).rejects.toThrow(/^MAX_LIVE_IMAGES: /);
    await expect(start({ dataDir: stack.dataDir })).rejects.toThrow(`holds the data folder ${stack.dataDir}`);
    const [dataDir, port] = [scratch(), Number(new URL(stack.url).port)];
    await expect(start({ dataDir, port })).rejects.toThrow(`Port ${port} is in use`);
    await expect(start({ dataDir }), 'the failed start let go of its folder').resolves.toHaveProperty('url');
  });
});

describe('the local routes', () => {
  it('issue tokens that the API accepts, and name a missing field', async () => {
    const { token } = await (await post('token', { user: 'bob' })).json();
    expect(await statusWith(`${stack.url}/api/conversations`, { authorization: `Bearer ${token}` })).toBe(200);
    const refused = await post('token', {});
    expect([refused.status, (await refused.json()).error.message]).toEqual([400, expect.stringContaining('user')]);
  });

  it("age the model's cache with the clock", async () => {
    const conversation = stack.client.conversation();
    async function readFromCache(text: string) {
      await replyOf(conversation.ask(text));
      return stack.calls.at(-1)!.usage!.cacheReadInputTokens;
    }
    await readFromCache('A long message. '.repeat(500));
    expect(await readFromCache('Go on.')).toBeGreaterThan(1500);
    await post('clock', { advanceSeconds: 301 });
    expect(await readFromCache('Go on.')).toBe(0);
  });

  it('give the metrics of the log, without its other lines or a torn one', async () => {
    await replyOf(stack.client.conversation().ask('Hello.'));
    await stack.idle();
    appendFileSync(stack.logPath, '{"level":"INFO"}\n{"_aws":{"Time');
    const records = await (await fetch(`${stack.url}/local/metrics`)).json();
    expect(records).toContainEqual(expect.objectContaining({ Turns: 1 }));
    expect(records.filter((record) => !record._aws)).toEqual([]);
  });
});

it('answers a poll when the upload has been read, and not before', async () => {
  const { client, queues } = await start();
  const chat = client.conversation('polled');
  const content = Buffer.from('The rent is due in May.');
  const form = await chat.startUpload('note.txt', content.length);
  queues.complete.pause();
  await chat.postFile(form, content);
  const statuses: string[] = [];
  const waiting = chat.waitForUpload(form.uploadId, { onProgress: ({ status }) => statuses.push(status) });
  await sleep(100);
  expect(statuses).toEqual([]);
  queues.complete.resume();
  expect(await waiting).toMatchObject({ status: 'ready' });
});

it('keeps its data over a restart, and then finishes the uploads that were waiting', async () => {
  const first = await start();
  first.queues.complete.pause();
  const waiting = first.client.conversation('kept').upload('note.txt', Buffer.from('The rent is due in May.'));
  waiting.catch(() => {});
  await vi.waitFor(() => expect(first.objects.keys('incoming/')).toHaveLength(1), 10_000);
  await first.close();

  const second = await start({ dataDir: first.dataDir });
  await second.idle();
  expect(await second.client.conversation('kept').listUploads()).toMatchObject([{ status: 'ready', enriched: true }]);
});

describe("the bucket's port", () => {
  it('is the same after a restart, so that an open page can still upload', async () => {
    const first = await start();
    await first.close();
    const second = await start({ dataDir: first.dataDir });
    expect(second.clients.s3.endpoint).toBe(first.clients.s3.endpoint);
  });

  it.each([
    ['taken', new URL(stack.url).port],
    ['garbled', '99999'],
  ])('gives way to a free one when it is %s', async (_, remembered) => {
    const dataDir = scratch();
    writeFileSync(join(dataDir, 'bucket.port'), remembered);
    const { clients } = await start({ dataDir });
    expect(clients.s3.endpoint).toBe(`http://127.0.0.1:${readFileSync(join(dataDir, 'bucket.port'))}`);
  });
});

describe('the page', () => {
  it('may reach only this server and the bucket, and nothing outside its folder is served', async () => {
    const root = scratch();
    writeFileSync(join(root, 'index.html'), '<p>Page</p>');
    writeFileSync(join(root, '../secret'), 'secret');
    const page = pageRoutes('http://127.0.0.1:9', {}, root);
    const response = await page.request('/');
    expect(await response.text()).toBe('<p>Page</p>');
    expect(response.headers.get('content-security-policy')).toMatch(
      /^default-src 'self';.* connect-src 'self' http:\/\/127\.0\.0\.1:9;/,
    );
    expect((await page.request('/..%2fsecret')).status).toBe(404);
  });

  it('says how to build it when it is missing', async () => {
    expect(await (await pageRoutes('', {}, scratch()).request('/')).text()).toContain('npm run build');
  });
});
