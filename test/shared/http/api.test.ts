import { describe, expect, it } from 'vitest';
import { createApp } from '../../../shared/http/app.ts';
import { range } from '../../../shared/numbers.ts';
import { makePdf } from '../../support/pdf.ts';
import { inline, startProduct } from '../../support/product.ts';
import { readPdf } from '../documents/pdf/read.ts';

describe('the API', () => {
  it('describes its routes without a token, and serves nothing else without one', async () => {
    const { product } = await startProduct();
    const { paths } = await (await fetch(`${product.stack.url}/api/openapi.json`)).json();
    expect(
      paths['/api/conversations/{id}/read'].post.requestBody.content['application/json'].schema.properties,
    ).toHaveProperty('page_range');
    for (const [path, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods)) {
        const response = await fetch(product.stack.url + path.replace(/\{\w+\}/g, '1'), {
          method: method.toUpperCase(),
        });
        expect([response.status, (await response.json()).error.code], `${method} ${path}`).toEqual([
          401,
          'unauthorized',
        ]);
      }
    }
  });

  it('shows another user nothing of a conversation, and lets them change nothing, under the same ids', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('pay.pdf', makePdf(['The salary is 5521.']));
    const { replyId } = await chat.say('Hello.', [file]);
    const intruder = product.conversation('second-user', chat.id);
    const upload = `/uploads/${file.uploadId}`;
    const requests = [
      ...['', '/ledger', '/context', '/uploads', upload, `${upload}/file`, `${upload}/pages/1/image`].map((path) => [
        'GET',
        path,
      ]),
      ...['outline', 'pages/1', 'pages/1/words'].map((path) => ['GET', `${upload}/${path}`]),
      ['POST', '/read', {}],
      ['POST', '/stop'],
      ['PUT', `/messages/${replyId}/feedback`, { value: 1 }],
      ['DELETE', upload],
      ['DELETE', ''],
    ];
    for (const [method, path, body] of requests)
      expect((await intruder.request(method, path, body)).status, `${method} ${path}`).toBe(404);
    expect((await intruder.call('GET', '/api/conversations')).conversations).toEqual([]);
    expect(JSON.stringify(await intruder.say('The salary?', [file]))).not.toContain('5521');
    expect((await chat.read({ query: 'salary' })).text).toContain('5521');
  });

  it('names the field of a bad request, and the number of a limit', async () => {
    const { chat } = await startProduct();
    const message = (...parts) => ({ id: chat.id, messages: [{ id: 'm', role: 'user', parts }] });
    const file = (url) => ({ type: 'file', url });
    const cases = [
      ['/uploads', { filename: 'a.pdf' }, 400, /^size:/],
      ['/uploads', { filename: ' ', size: 1 }, 400, /^filename:/],
      ['/uploads', { filename: 'a.pdf', size: 100e6 + 1 }, 413, /100 MB/],
      ['/uploads', { filename: 'a.mp4', size: 1 }, 415, /\.mp4/],
      ['/uploads', { filename: 'a.pdf', size: 0 }, 415, /empty/],
      ['/api/conversations/a.b/uploads', { filename: 'a.pdf', size: 1 }, 400, /^id:/],
      ['/api/chat', { id: chat.id, messages: [] }, 400, /^messages:/],
      [
        '/api/chat',
        { id: chat.id, messages: [{ id: 'm', role: 'assistant', parts: [] }] },
        400,
        /^messages\[0\]\.role:/,
      ],
      ['/api/chat', message({ type: 'text', text: ' ' }), 400, /^messages\[0\]\.parts:/],
      ['/api/chat', message(file('http://127.0.0.1:9/a.pdf')), 400, /^messages\[0\]\.parts\[0\]\.url:/],
      ['/api/chat', message(...Array(21).fill(file('upload:u1'))), 413, /20 files/],
      ['/api/chat', message({ type: 'text', text: 'a'.repeat(7e6) }), 413, /6 MB/],
      ['/api/nothing', {}, 404, /route/],
    ];
    for (const [path, body, status, cause] of cases) {
      const response = await chat.request('POST', path, body);
      expect([response.status, (await response.json()).error.message], String(cause)).toEqual([
        status,
        expect.stringMatching(cause as RegExp),
      ]);
    }
    expect((await chat.request('POST', '/api/chat', {}, { body: '{"id":' })).status).toBe(400);
    expect((await chat.request('GET', '')).status, 'none of them made a conversation').toBe(404);
  });

  it('lets only the allowed origins read its answers', async () => {
    const { product } = await startProduct({ ALLOWED_ORIGINS: 'https://app.test' });
    const app = createApp(product.stack.services.chat, async () => 'user');
    const allowed = async (origin) =>
      (await app.request('/api/chat', { method: 'OPTIONS', headers: { origin } })).headers.get(
        'access-control-allow-origin',
      );
    expect([await allowed('https://app.test'), await allowed('https://other.test')]).toEqual([
      'https://app.test',
      null,
    ]);
  });

  it('lets no answer be cached, and an allowed origin read a refusal too', async () => {
    const { product, chat } = await startProduct({ ALLOWED_ORIGINS: 'https://app.test' });
    const reply = await chat.begin('Hello');
    await reply.text();
    expect(reply.headers.get('cache-control')).toBe('no-store');
    const headersFor = async (headers) =>
      Object.fromEntries((await fetch(`${product.stack.url}/api/conversations`, { headers })).headers);
    expect(await headersFor({})).toMatchObject({ 'cache-control': 'no-store' });
    expect(await headersFor({ origin: 'https://app.test' })).toMatchObject({
      'cache-control': 'no-store',
      'access-control-allow-origin': 'https://app.test',
    });
  });

  it("gives back an upload's bytes and a page's picture and text", async () => {
    const { chat } = await startProduct();
    const bytes = makePdf(['Fees']);
    const path = `/uploads/${(await chat.upload('fees.pdf', bytes)).uploadId}`;
    expect(Buffer.from(await (await chat.request('GET', `${path}/file`)).arrayBuffer())).toEqual(bytes);
    expect((await chat.request('GET', `${path}/pages/1/image`)).headers.get('content-type')).toMatch(/^image\//);
    expect(await chat.call('GET', `${path}/pages/1`)).toEqual({ text: 'Fees', hasPicture: true });
    for (const rest of ['', '/image', '/words'])
      expect((await chat.request('GET', `${path}/pages/2${rest}`)).status).toBe(404);
  });

  it('gives a read each picture and PDF in its place, whatever the text beside them says', async () => {
    const { chat } = await startProduct();
    const texts = ['Zoë wrote {"bytes":""} here.', 'Then "bytes'];
    const { uploadId } = await chat.upload('notes.pdf', makePdf(texts));
    const bytesOf = ({ source }) => Buffer.from(source.bytes, 'base64');
    const read = (as: string) => chat.read({ pages: '1-2', as });

    const pictures = await Promise.all(
      [1, 2].map(async (page) => (await chat.request('GET', `/uploads/${uploadId}/pages/${page}/image`)).arrayBuffer()),
    );
    const images = (await read('image')).content.flatMap(({ image }) => image ?? []);
    expect(images.map(bytesOf)).toEqual(pictures.map((picture) => Buffer.from(picture)));
    const [slice] = (await read('pdf')).content.flatMap(({ document }) => document ?? []);
    expect(readPdf(bytesOf(slice)).pages.map(({ text }) => text)).toEqual(texts);
    for (const text of texts) expect((await read('text')).text).toContain(text);
  });

  it('lists conversations with the latest first, in pages', async () => {
    const { product } = await startProduct();
    for (const index of range(1, 52)) {
      product.advance(1);
      await product.conversation('first-user', `c${index}`).call('POST', '/uploads', { filename: 'a.txt', size: 1 });
    }
    const chat = product.conversation('first-user', 'c7');
    product.advance(1);
    await chat.say('What   are the fees?');
    const first = await chat.call('GET', '/api/conversations');
    const second = await chat.call('GET', `/api/conversations?cursor=${first.nextCursor}`);
    expect(first.conversations.slice(0, 2)).toMatchObject([{ id: 'c7', title: 'What are the fees?' }, { id: 'c52' }]);
    expect([second.conversations.map(({ id }) => id), second.nextCursor]).toEqual([['c2', 'c1'], undefined]);
  });

  it("gives a conversation's latest messages first, and older ones by cursor", async () => {
    const { chat } = await startProduct();
    const messages = range(1, 206).map((index) => ({
      role: index % 2 ? 'user' : 'assistant',
      content: [{ text: String(index) }],
    }));
    await chat.call('PUT', '', { messages });
    const latest = await chat.call('GET', '');
    const older = await chat.call('GET', `?cursor=${latest.nextCursor}`);
    expect([...older.messages, ...latest.messages].map(({ parts }) => Number(parts.at(-1).text))).toEqual(
      range(1, 206),
    );
    expect([latest.messages.length, older.nextCursor]).toEqual([200, undefined]);
  });

  it('joins feedback to its turn', async () => {
    const { chat } = await startProduct();
    const { replyId } = await chat.say('Hello.', [inline('a.txt', 'Fees')]);
    await chat.say('Hello.');
    await chat.call('PUT', `/messages/${replyId}/feedback`, { value: -1 });
    expect(await chat.call('GET', '/ledger')).toMatchObject({
      turns: [{ feedback: -1 }, {}],
      totals: { feedback: { up: 0, down: 1 } },
    });
    expect((await chat.request('PUT', `/messages/${replyId}/feedback`, { value: 5 })).status).toBe(400);

    await chat.call('PUT', `/messages/${replyId}/feedback`, { value: null });
    expect((await chat.call('GET', '/ledger')).totals.feedback).toEqual({ up: 0, down: 0 });
  });
});
