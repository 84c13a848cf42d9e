import { randomBytes } from 'node:crypto';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { exportPart, inventoryOf } from '../../../shared/http/export.ts';
import { userKeyOf } from '../../../shared/store/keys.ts';
import { startProduct } from '../../support/product.ts';

const unzip = async (response) => unzipSync(new Uint8Array(await response.arrayBuffer()));
const listed = (chat, query = '') => chat.call('GET', `/api/conversations?${query}`);

describe("a user's data", () => {
  it("is counted, exported and deleted, and no other user's is", async () => {
    const { product, chat } = await startProduct();
    const other = product.conversation('other');
    await other.say('Keep my-curlew.', [await other.upload('own.txt', 'Of the turnstone.')]);
    const file = await chat.upload('../pay: 1.txt', 'The pay is 77-kittiwake.');
    await chat.say('About/the whimbrel.', [file]);
    const library = await product.library({ readers: ['*'] });
    await library.upload('code.txt', 'The code is 3-godwit.');
    await other.say('What is the code?', [], { libraries: [library.id] });

    const me = await chat.call('GET', '/api/me');
    expect(me).toMatchObject({ stored: { conversations: 1, libraries: 1, files: 2, bytes: 45 }, exportParts: 1 });
    expect(me.today).toMatchObject({ limitUsd: 25, uploadedBytes: 45 });
    expect(me.today.spentUsd).toBeCloseTo((await chat.call('GET', '/ledger')).totals.costUsd, 4);

    const entries = Object.entries(await unzip(await chat.request('GET', '/api/me/export')));
    const texts = Object.fromEntries(entries.map(([name, bytes]) => [name, strFromU8(bytes)]));
    expect(Object.keys(texts).filter((name) => /(^|\/)\.\.(\/|$)|:/.test(name))).toEqual([]);
    const json = (ending) => JSON.parse(texts[Object.keys(texts).find((name) => name.endsWith(ending))]);
    const { files, messages } = json('/conversation.json');
    expect(messages).toEqual((await chat.call('GET', '')).messages);
    expect(texts[files[0].path]).toBe('The pay is 77-kittiwake.');
    expect(texts[json('/library.json').files[0].path]).toBe('The code is 3-godwit.');
    expect(JSON.stringify(texts)).not.toMatch(/curlew|turnstone/);

    await chat.call('DELETE', `/uploads/${file.uploadId}`);
    expect(await product.everythingStored()).not.toContain('kittiwake');
    await chat.call('GET', '/api/me/export?redirect=false');
    product.stack.queues.cleanup.pause();
    expect((await chat.request('DELETE', '/api/me')).status).toBe(204);
    expect(await product.everythingStored()).not.toMatch(/godwit|whimbrel|Staff/);

    const later = product.conversation();
    await later.say('A new start.');
    product.stack.queues.cleanup.resume();
    await product.stack.idle();
    expect((await listed(chat)).conversations.map(({ id }) => id)).toEqual([later.id]);
    expect((await chat.call('GET', '/api/me')).today.spentUsd).toBeGreaterThan(me.today.spentUsd);
    expect((await other.read({ pattern: 'turnstone' })).text).toContain('Of the turnstone');
  });

  it('comes in several archives where it is large, each original in one of them', async () => {
    const { product, chat } = await startProduct();
    for (const name of ['a', 'b', 'c']) await chat.upload(`${name}.txt`, `File ${name}.`);
    const [services, user] = [product.stack.services.chat, userKeyOf(chat.user)];
    const inventory = await inventoryOf(services, user, 15);
    const names = [];
    for (const part of [1, 2]) {
      const { url, filename } = await exportPart(services, user, inventory, part);
      names.push([filename, ...Object.keys(await unzip(await fetch(url))).map((name) => /[\w.-]+$/.exec(name)[0])]);
    }
    expect(names).toEqual([
      ['dogear-export-1-of-2.zip', 'conversation.json', 'conversation.md', 'a.txt', 'b.txt', 'export-1.json'],
      ['dogear-export-2-of-2.zip', 'c.txt', 'export-2.json'],
    ]);
    expect((await chat.request('GET', '/api/me/export?part=2')).status).toBe(404);

    const { exports } = services.store.user(user);
    const chunks = [randomBytes(9e6), randomBytes(10)];
    await exports.put(
      1,
      (async function* () {
        yield* chunks;
      })(),
    );
    const stored = Buffer.from(await (await fetch(await exports.link(1, 'x'))).arrayBuffer());
    expect(stored.equals(Buffer.concat(chunks))).toBe(true);
  });
});

describe('a conversation', () => {
  it('keeps the name that it was given through an edit of its first message', async () => {
    const { chat } = await startProduct();
    const { id } = await chat.say('Summarise this.');
    await chat.call('PATCH', '', { title: ' Lease ' });
    await chat.say('Shorten this.', [], { id, messageId: id });
    expect([(await chat.call('GET', '')).title, (await listed(chat)).conversations[0].title]).toEqual([
      'Lease',
      'Lease',
    ]);
    expect((await chat.request('PATCH', '', { title: ' ' })).status).toBe(400);
    await chat.call('PATCH', '', { title: null });
    expect((await chat.call('GET', '')).title).toBe('Shorten this.');
  });

  it('is found by the words of its title and the names of its files, on any page', async () => {
    const { product, chat } = await startProduct();
    const files = [await chat.upload('Lease.txt', 'Rent.'), await chat.upload('Übergabe.txt', 'Keys.')];
    await chat.say('Summarise this.', files);
    const { store } = product.stack.services.chat;
    const create = (_, index) =>
      store
        .conversation({ user: userKeyOf(chat.user), conversationId: `c${index}` })
        .head.create({ set: { title: 'Summarise' } });
    await Promise.all(Array.from({ length: 55 }, create));

    const row = { id: chat.id, files: 2, firstFile: 'Lease.txt', matchingFile: 'Übergabe.txt' };
    expect(await listed(chat, 'q=uberg+SUMM')).toEqual({ conversations: [expect.objectContaining(row)] });
    const first = await listed(chat, 'q=summarise');
    const second = await listed(chat, `q=summarise&cursor=${first.nextCursor}`);
    expect([first.conversations.length, second.conversations.length, second.nextCursor]).toEqual([50, 6, undefined]);
    await chat.call('DELETE', `/uploads/${files[1].uploadId}`);
    expect((await listed(chat, 'q=uberg')).conversations).toEqual([]);
  });
});
