import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { describe, expect, it, vi } from 'vitest';
import { catalogueText, withNewCatalogue } from '../../../shared/context/catalogue.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { userKeyOf } from '../../../shared/store/keys.ts';
import { estimateTokens } from '../../../shared/text/tokens.ts';
import { heldReply, inline, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { report } from '../../support/prose.ts';
import { storageFaults } from '../../support/storage-faults.ts';

const HANDBOOK = report(3000, 'The mileage rate is 77-kittiwake.');
const QUESTION = 'What is the mileage rate?';

async function sharedHandbook(settings = {}, options = {}) {
  const { product, chat } = await startProduct(settings, options);
  const library = await product.library({ readers: ['harbour'] });
  const file = await library.upload('handbook.md', HANDBOOK);
  const reader = product.member('reader', 'harbour');
  return { product, chat, library, file, reader, pick: { libraries: [library.id] } };
}

const caches = async (chat) => (await chat.call('GET', '/ledger')).turns.map(({ cache }) => cache);
const statusOf = async (chat, ...request) => (await chat.request(...request)).status;

describe('a library', () => {
  it('gives a reader excerpts, reads and citations, and a new file leaves the cache warm', async () => {
    const { product, library, file, reader, pick } = await sharedHandbook();
    product.chat = () => ({ text: `See [part 1](upload:${file.uploadId}#page=1).` });
    const first = await reader.say(QUESTION, [], pick);
    expect(promptText(first.first)).toMatch(/<library name="Staff">\n<upload [^>]*handbook\.md.*77-kittiwake/s);
    const providerMetadata = { dogear: { uploadId: file.uploadId, page: 1, libraryId: library.id } };
    const source = { type: 'source-document', filename: 'handbook.md', providerMetadata };
    expect(first.chunks).toContainEqual(expect.objectContaining(source));

    const added = await library.upload('parking.txt', 'The parking code is 12-petrel.');
    product.readNext({ upload_id: added.uploadId, pages: '1' });
    const second = await reader.say('Go on.');
    expect(promptText(second.last)).toContain('12-petrel');
    expect(promptText(second.first)).not.toContain('parking.txt');
    product.advance(600);
    expect(promptText((await reader.say('Go on.')).first)).toContain('parking.txt');
    expect(await caches(reader)).toEqual(['first_turn', 'warm', 'idle']);

    const view = await reader.call('GET', '');
    expect(view.libraries).toEqual([library.id]);
    expect(view.messages[1].parts).toContainEqual(expect.objectContaining(source));
    expect((await reader.call('GET', '/context')).blocks[1].kind).toBe('catalogue');
    expect((await reader.read({ pattern: 'petrel' })).text).toContain('12-petrel');
    await library.read({ pattern: 'petrel' });
    expect(product.logs.flatMap((line) => line.LibraryUploads ?? [])).toEqual([1, 1]);
    expect(product.logs.flatMap((line) => line.LibraryReads ?? [])).toEqual([1, 1, 1, 1]);
    expect(promptText((await reader.say(QUESTION, [], { libraries: [] })).first)).not.toMatch(/kittiwake|Staff/);
  });

  it('is changed by its owner alone, and is unknown to a stranger, on every route', async () => {
    const { product, chat, library, file, reader, pick } = await sharedHandbook();
    const stranger = product.member('stranger', 'sales');
    const { paths } = await chat.call('GET', '/api/openapi.json');
    const body = { filename: 'a.txt', size: 1, conversationId: 'c', uploadId: 'u' };
    const routes = Object.keys(paths).filter((path) => path.startsWith('/api/libraries/'));
    expect(routes.length).toBeGreaterThan(8);
    for (const route of routes) {
      const path = route.replace('{id}', library.id).replace('{uploadId}', file.uploadId).replace('{page}', '1');
      for (const method of Object.keys(paths[route]).map((name) => name.toUpperCase())) {
        const request = [method, path, method === 'GET' ? undefined : body];
        const reads = method === 'GET' || route.endsWith('/read');
        const allowed = route.endsWith('/image') ? 404 : 200;
        expect(await statusOf(reader, ...request), `${method} ${route}`).toBe(reads ? allowed : 403);
        expect(await statusOf(stranger, ...request), `${method} ${route}`).toBe(404);
      }
    }
    const listed = async (user) => (await user.call('GET', '/api/libraries')).libraries;
    expect(await listed(chat)).toMatchObject([{ id: library.id, role: 'owner', readers: ['harbour'], files: 1 }]);
    expect((await listed(reader)).map(({ role, readers }) => [role, readers])).toEqual([['reader', undefined]]);
    expect(await listed(stranger)).toEqual([]);
    expect((await stranger.attempt(QUESTION, [], pick)).status).toBe(404);
    expect((await stranger.call('GET', '/api/conversations')).conversations).toEqual([]);
    expect((await chat.call('GET', '/api/conversations')).conversations).toEqual([]);

    await library.call('PATCH', '', { readers: ['*'] });
    expect(await library.call('PATCH', '', { name: 'All' })).toMatchObject({ name: 'All', readers: ['*'] });
    expect(await listed(stranger)).toHaveLength(1);
    await library.call('PATCH', '', { readers: [] });
    expect(await listed(reader)).toEqual([]);
  });

  it('leaves the prompt with the right to read it, even in the middle of a turn', async () => {
    const { product, library, file, reader, pick } = await sharedHandbook();
    await reader.say(QUESTION, [], pick);
    reader.groups = [];
    expect(promptText((await reader.say(QUESTION)).first)).not.toMatch(/kittiwake|handbook|Staff/);
    reader.groups = ['harbour'];

    const held = heldReply({ reads: [{ upload_id: file.uploadId, pattern: 'rate is' }] } as any);
    product.replyNext(held.promise);
    const before = product.chatCalls.length;
    const turn = reader.say(QUESTION);
    await vi.waitUntil(() => product.chatCalls.length > before, { timeout: 60_000 });
    await library.call('PATCH', '', { readers: [] });
    held.release();
    const { first, last } = await turn;
    expect(promptText(first)).toContain('kittiwake');
    expect(promptText(last)).not.toMatch(/kittiwake|handbook/);
  });

  it.each(['the right ends', 'the file is deleted', 'the library is deleted'])(
    'has summaries and notes written anew when %s',
    async (event) => {
      const { product, library, file, reader, pick } = await sharedHandbook({ COMPACTION_TOKENS: 4000 });
      // The small model repeats what it is given, as the worst summary would.
      product.small = (request) => ({
        text: [...new Set(promptText(request).match(/\w+-(petrel|tern)/g))].join(' ') || 'None.',
      });
      product.replyNext({ text: 'It is said-petrel.' });
      await reader.say(QUESTION, [], pick);
      const compacted = async () => (await reader.events('compaction')).length > 0;
      while (!(await compacted())) await reader.say(`I like my-tern. ${'Zz '.repeat(500)}`);
      expect(promptText((await reader.say('Hm.')).first)).toMatch(/<conversation-summary>[^<]*said-petrel/);

      if (event === 'the right ends') await library.call('PATCH', '', { readers: [] });
      else await library.call('DELETE', event === 'the file is deleted' ? `/uploads/${file.uploadId}` : '');
      const drawn = () => product.stack.objects.keys('data/').filter((key) => key.includes(file.uploadId));
      expect(drawn().length > 0).toBe(event === 'the right ends');
      const text = promptText((await reader.say('Hm.')).first);
      expect(text).not.toMatch(/said-petrel|kittiwake/);
      expect(text).toMatch(/<conversation-summary>[^<]*my-tern/);
    },
  );

  it('is gone once it is deleted, and so is what a running turn stores of it after that', async () => {
    const { product, chat, library, file, reader, pick } = await sharedHandbook();
    await reader.say(QUESTION, [], pick);
    const { cleanup } = product.stack.queues;
    cleanup.pause();
    await library.call('DELETE', '');
    expect([await statusOf(library, 'GET', ''), await statusOf(reader, 'GET', `/api/libraries/${library.id}`)]).toEqual(
      [404, 404],
    );
    expect((await chat.call('GET', '/api/libraries')).libraries).toEqual([]);

    // The turn recorded its use of the file before the deletion, and its write to S3 arrives only now.
    const Key = `data/${userKeyOf(reader.user)}/${reader.id}/shown/${file.uploadId}.late`;
    const s3 = new S3Client(product.stack.clients.s3);
    await s3.send(new PutObjectCommand({ Bucket: product.stack.bucketName, Key, Body: HANDBOOK }));
    s3.destroy();
    cleanup.resume();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toContain('kittiwake');
  });

  it('is there from the start where the application names it, for those who may read it', async () => {
    const { product, library, reader } = await sharedHandbook();
    product.options.application = { libraries: [library.id] };
    await product.restart();
    expect(promptText((await reader.say(QUESTION)).first)).toContain('kittiwake');
    expect((await reader.call('GET', '/api/libraries')).libraries[0].isDefault).toBe(true);
    expect(promptText((await product.conversation('stranger').say(QUESTION)).first)).not.toMatch(/kittiwake|Staff/);
  });

  it("takes a conversation's file with its vectors, and outlasts the conversation and the retention period", async () => {
    const { product, chat } = await startProduct({ RETENTION_DAYS: 1, EMBEDDING_MODEL_ID: 'cohere.embed-v4:0' });
    const library = await product.library();
    const { uploadId } = await chat.upload('handbook.md', HANDBOOK);
    const work = () => product.logs.filter((line) => line.UploadsReady || line.PassagesEmbedded).length;
    const before = work();
    const copy = await library.call('POST', '/copies', { conversationId: chat.id, uploadId });
    expect(copy).toMatchObject({ filename: 'handbook.md', status: 'ready', enriched: true });
    expect(await library.call('POST', '/copies', { conversationId: chat.id, uploadId })).toEqual(copy);
    await chat.call('DELETE', '');
    await product.stack.idle();
    product.advance(3 * 86_400);
    expect(work()).toBe(before);
    expect(product.stack.objects.keys('libraries/').join()).toContain('/vectors-');
    expect(await (await library.request('GET', `/uploads/${copy.uploadId}/file`)).text()).toBe(HANDBOOK);
    expect(promptText((await chat.say(QUESTION, [], { libraries: [library.id] })).first)).toContain('kittiwake');
  });

  it("keeps a message's own file apart from the same bytes in a library", async () => {
    const { library, file, reader, pick } = await sharedHandbook();
    const { chunks } = await reader.say('Hello.', [inline('mine.md', HANDBOOK), file], pick);
    expect(chunks.filter(({ type }) => type === 'data-file-error')).toHaveLength(1);
    await library.call('DELETE', '');
    expect((await reader.read({ pattern: 'rate is' })).text).toContain('kittiwake');
  });

  it('refuses what is past its limits, with the number', async () => {
    const { product } = await startProduct();
    const library = await product.library();
    const { pages } = await library.upload('a.md', HANDBOOK);
    const limits = vi.spyOn(LIMITS, 'pagesPerLibrary', 'get').mockReturnValue((pages + 1) as any);
    try {
      const message = `A library holds at most ${pages + 1} pages. This one has ${pages}, and the file has ${pages}.`;
      expect((await library.upload('b.md', HANDBOOK)).error).toEqual({ code: 'library_full', message });
      expect((await library.upload('c.txt', 'One page.')).status).toBe('ready');
      await expect(library.post('d.txt', 'More.')).rejects.toThrow(`413: {"error":{"code":"library_full"`);
    } finally {
      limits.mockRestore();
    }
  });

  it('refuses one file too many before it is posted, with the number', async () => {
    const { library } = await sharedHandbook();
    const limits = vi.spyOn(LIMITS, 'filesPerConversation', 'get').mockReturnValue(1 as any);
    await expect(library.post('b.txt', 'More.').finally(() => limits.mockRestore())).rejects.toThrow(
      'A library holds at most 1 files.',
    );
  });

  it('is searched with one call for the pages of each file and one for its vectors, and then with none', async () => {
    const faults = storageFaults();
    const { product, library, reader, pick } = await sharedHandbook(
      { EMBEDDING_MODEL_ID: 'cohere.embed-v4:0' },
      faults.options,
    );
    await library.upload('parking.txt', 'The parking code is 12-petrel.');
    await product.restart();
    async function fetchesOfATurn() {
      faults.arm({});
      expect(promptText((await reader.say(QUESTION, [], pick)).first)).toContain('77-kittiwake');
      return faults.calls.filter(({ name, path }) => name === 'GET' && path.includes('/libraries/')).length;
    }
    expect([await fetchesOfATurn(), await fetchesOfATurn()]).toEqual([4, 0]);
  });

  it('of 200 files adds under 1,000 tokens to a prompt', () => {
    const rows = Array.from({ length: 200 }, (_, index) => ({
      uploadId: `k${String(index).padStart(9, 'x')}`,
      filename: `<Supply> contract ${index}.pdf`,
      ...{ status: 'ready', pages: 100, unit: 'page', libraryId: 'a' },
    }));
    const uploads = new Map(rows.map((row) => [row.uploadId, row]));
    const inputs: any = { uploads, libraries: [{ id: 'a', name: 'A' }], profile: { textRate: 1 }, settings: {} };
    const text = catalogueText(withNewCatalogue({} as any, inputs), inputs);
    expect(estimateTokens(text)).toBeLessThan(1000);
    expect(text).toContain('&lt;Supply&gt; contract 199.pdf');
    expect(Number(/unlisted_files="(\d+)"/.exec(text)[1]) + text.match(/\.pdf/g).length).toBe(200);
  });
});
