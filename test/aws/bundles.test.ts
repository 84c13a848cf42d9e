// The real bundles, on Node 24 under Lambda's runtime client, fed by S3's events through SQS on moto.
import { unzipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkDeployment } from '../../cli/doctor/deployment.ts';
import { Report } from '../../cli/doctor/report.ts';
import { createClient } from '../../client/index.ts';
import { NAMESPACE } from '../../shared/ledger/catalogue.ts';
import { userKeyOf } from '../../shared/store/keys.ts';
import { makeDocx } from '../support/office.ts';
import { fixture } from '../support/old-formats.ts';
import { buildPdf, makePdf, makeScannedPdf } from '../support/pdf.ts';
import { postForm } from '../support/storage.ts';
import { ORIGIN } from './support/assembly.ts';
import { startDeployment } from './support/deployment.ts';

const closers: (() => unknown)[] = [];
let deployment: Awaited<ReturnType<typeof startDeployment>>;

beforeAll(async () => {
  deployment = await startDeployment('bundles', (close) => closers.push(close));
});

afterAll(async () => {
  for (const close of closers.reverse()) await close();
  expect(deployment.denied, 'calls that a role does not allow').toEqual([]);
});

async function call(method: string, path: string, body?: unknown): Promise<Response> {
  const headers = { authorization: `Bearer ${await deployment.tokenFor('ada')}`, 'content-type': 'application/json' };
  const response = await fetch(`${deployment.url}/api${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok)
    throw new Error(`${method} ${path}: ${await response.text()}\n${deployment.functions[0]!.output()}`);
  return response;
}

async function upload(id: string, filename: string, bytes: Uint8Array) {
  const uploads = `/conversations/${id}/uploads`;
  const { uploadId, ...form } = await (await call('POST', uploads, { filename, size: bytes.length })).json();
  expect((await postForm(form, bytes)).status).toBe(204);
  await deployment.deliverEvents();
  return { path: `${uploads}/${uploadId}`, ...(await (await call('GET', `${uploads}/${uploadId}`)).json()) };
}

async function ask(id: string, text: string, ...files: { filename: string; url: string }[]) {
  const parts = [
    ...files.map((file) => ({ type: 'file', mediaType: 'application/octet-stream', ...file })),
    { type: 'text', text },
  ];
  const response = await call('POST', '/chat', { id, messages: [{ id: 'first', role: 'user', parts }] });
  expect(response.headers.get('content-type')).toContain('text/event-stream');
  const lines = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => data!);
  expect(lines.pop()).toBe('[DONE]');
  const chunks = lines.map((line) => JSON.parse(line));
  expect(chunks.at(-1)).toMatchObject({ type: 'finish', finishReason: 'stop' });
  return chunks.flatMap(({ type, delta }) => (type === 'text-delta' ? delta : [])).join('');
}

/** Delivers the queues' messages for as long as some work runs. */
async function whileDelivering<Result>(work: Promise<Result>): Promise<Result> {
  let hasEnded = false;
  void Promise.allSettled([work]).then(() => (hasEnded = true));
  while (!hasEnded) await deployment.deliverEvents();
  return work;
}

const FACT = 'The harbour crane was inspected in November.';
const QUESTION = 'When was the crane inspected?';
const FILLER = 'Cargo is weighed at the gate and recorded in the ledger of the day by the clerk on duty.\n'.repeat(40);

test.each([
  ['pdf', 'port.pdf', 31, () => makePdf([...Array(30).fill(FILLER), FACT])],
  ['docx', 'port.docx', 1, () => makeDocx([FACT])],
  ['scan', 'scan.pdf', 2, () => makeScannedPdf(['Port of Anywhere, yearly report', FACT])],
])('a %s goes in, and a streamed answer cites its page', async (id, filename, page, make) => {
  const file = await upload(id, filename, await make());
  expect(file).toMatchObject({ status: 'ready', enriched: true, digest: { abstract: expect.any(String) } });

  const hits = await (await call('POST', `/conversations/${id}/read`, { pattern: 'harbour crane' })).json();
  expect(hits.content[0].text).toContain(`page="${page}"`);
  const answer = await ask(id, QUESTION, { filename, url: `upload:${file.uploadId}` });
  expect(answer).toContain('November');
  expect(answer).toContain(`upload:${file.uploadId}#page=${page}`);
});

test('a reply begins before the model has answered, and is stored though the client has left', async () => {
  const release = deployment.holdModel();
  const messages = [{ id: 'first', role: 'user', parts: [{ type: 'text', text: QUESTION }] }];
  const reader = (await call('POST', '/chat', { id: 'early', messages })).body!.getReader();
  expect(Buffer.from((await reader.read()).value!).toString()).toContain('"type":"start"');
  await reader.cancel();
  release();

  const stored = await (await call('GET', '/conversations/early')).json();
  expect(stored.messages[1].parts).toContainEqual(expect.objectContaining({ type: 'text' }));
});

test('a file inside a message goes through the queue while its turn waits', async () => {
  const url = `data:text/plain;base64,${btoa(FACT)}`;
  expect(await whileDelivering(ask('inline', QUESTION, { filename: 'port.txt', url }))).toContain('November');
});

test('the doctor finds nothing wrong', async () => {
  const report = new Report({ print: () => {} });
  const target = { address: deployment.url, token: await deployment.tokenFor('operator'), origins: [ORIGIN] };
  await whileDelivering(checkDeployment(report, target));
  expect(report.results.filter(({ status }) => status !== 'ok')).toMatchObject([{ name: 'Page', status: 'skipped' }]);
  expect(report.results.at(-1)?.name).toBe('Deletion');
});

test.each(['terms.doc', 'deck.ppt', 'orders.xls', 'red-blue.heic'])(
  'the reader of %s is in the bundle',
  async (name) => {
    expect(await upload('formats', name, fixture(name))).toMatchObject({ status: 'ready', enriched: true });
  },
);

test('a scan in Cyrillic is read, so the other OCR languages are in the bundle', async () => {
  const { data: pixels, info } = await sharp(fixture('russian-line.png'))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const entries = `/MediaBox [0 0 ${width / 3} ${height / 3}]`;
  const pdf = buildPdf([{ entries, image: { pixels, width, height, box: [0, 0, width / 3, height / 3] } }]);
  const { path } = await upload('cyrillic', 'scan.pdf', pdf);
  expect(await (await call('GET', `${path}/pages/1`)).text()).toMatch(/\p{Script=Cyrillic}{5}/u);
});

test("the roles allow a library's files, a user's archive and the deletion of all their data", async () => {
  const client = createClient({ baseUrl: deployment.url, token: await deployment.tokenFor('leaver') });
  const until = ({ enriched }) => enriched;
  const library = client.library((await client.createLibrary({ name: 'Rules' })).id);
  const own = await whileDelivering(client.conversation('mine').upload('port.pdf', makePdf([FACT]), { until }));
  const added = await whileDelivering(library.upload('fees.pdf', makePdf(['Fees are due in May.']), { until }));
  const copy = await library.copyUpload('mine', own.uploadId);
  await deployment.deliverEvents();
  expect(JSON.stringify(await library.page(copy.uploadId, 1))).toContain(FACT);

  const archive = await (await fetch((await client.exportMyData()).url)).arrayBuffer();
  expect(String(Object.keys(unzipSync(new Uint8Array(archive))))).toContain('port.pdf');
  await client.deleteMyData();
  await deployment.deliverEvents();
  expect(String(await deployment.keys())).not.toMatch(
    new RegExp(`${own.uploadId}|${added.uploadId}|${copy.uploadId}|exports/`),
  );
});

test("the chat Lambda draws a page's picture, whose bytes arrive intact", async () => {
  const { path } = await upload('picture', 'port.pdf', makePdf([FACT]));
  const response = await call('GET', `${path}/pages/1/image`);
  const { info } = await sharp(await response.arrayBuffer())
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(info.height / info.width).toBeCloseTo(792 / 612, 2);
});

test('the chat Lambda runs SQL on a table that upload-complete has packed', async () => {
  await upload('sql', 'calls.csv', Buffer.from('Port,Fee\nHull,0.1\nCork,0.2\n'));
  const result = await (await call('POST', '/conversations/sql/read', { sql: 'select sum(Fee) from data' })).json();
  expect(result.content[0].text).toMatch(/\| 0\.3 \|$/);
});

test('a photograph is read by upload-complete', async () => {
  const photo = sharp({ create: { width: 64, height: 48, channels: 3, background: 'teal' } }).jpeg();
  expect(await upload('photo', 'quay.jpg', await photo.toBuffer())).toMatchObject({ status: 'ready' });
});

test('a broken file fails with its cause', async () => {
  const file = await upload('broken', 'torn.pdf', Buffer.from('%PDF-1.7 and no more'));
  expect(file).toMatchObject({ status: 'failed', error: { code: 'broken_file' } });
});

test('a deletion answers with an empty 204, and leaves no object', async () => {
  const { uploadId } = await upload('doomed', 'port.pdf', makePdf([FACT]));
  expect(String(await deployment.keys())).toContain(uploadId);
  expect((await call('DELETE', '/conversations/doomed')).status).toBe(204);
  expect(String(await deployment.keys())).not.toContain(uploadId);
  await deployment.deliverEvents();
  expect(String(await deployment.keys())).not.toContain('/doomed/');
});

test('a preflight needs no token, and any other request does', async () => {
  const headers = { origin: ORIGIN, 'access-control-request-method': 'POST' };
  const preflight = await fetch(`${deployment.url}/api/chat`, { method: 'OPTIONS', headers });
  expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).toEqual([200, ORIGIN]);
  expect((await fetch(`${deployment.url}/api/conversations`)).status).toBe(401);
});

test('each function writes bare EMF lines, no error, and nothing of a file or a message', async () => {
  const { uploadId } = await upload('logs', 'port.pdf', makePdf([FACT]));
  await ask('logs', QUESTION, { filename: 'port.pdf', url: `upload:${uploadId}` });
  for (const { output } of deployment.functions) {
    const lines = output()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.map((line) => line._aws?.CloudWatchMetrics[0].Namespace)).toContain(NAMESPACE);
    expect(lines.filter((line) => line.level === 'ERROR')).toEqual([]);
    expect(output()).not.toMatch(/crane|port\.pdf/);
  }
});

test("a turn's line has every field by which the saved queries rank costs", async () => {
  const { uploadId } = await upload('costs', 'port.pdf', makePdf([FACT]));
  await ask('costs', QUESTION, { filename: 'port.pdf', url: `upload:${uploadId}` });
  // The next invocation begins only after the turn's has written its metrics.
  await call('GET', '/conversations/costs');
  const line = deployment.functions[0]!.output()
    .split('\n')
    .findLast((each) => each.includes('"TurnCostUsd":'));
  expect(JSON.parse(line!)).toMatchObject({
    TurnCostUsd: expect.any(Number),
    TurnResendCostUsd: expect.any(Number),
    user: userKeyOf('ada'),
    conversation: 'costs',
    turn: expect.any(Number),
  });
});

test("the application's prompt and tools are in the chat function's bundle", async () => {
  await ask('app', 'Hello.');
  expect(JSON.stringify(deployment.requests.at(-1))).toMatch(
    /help desk of a harbour.*close_ticket|close_ticket.*help desk of a harbour/s,
  );
});
