import { describe, expect, it, vi } from 'vitest';
import { API_DOCUMENT, createRoutes } from '../../../shared/http/app.ts';
import { userKeyOf } from '../../../shared/store/keys.ts';
import { heldReply, startProduct } from '../../support/product.ts';
import { storageFaults } from '../../support/storage-faults.ts';

const SECRET = 'The safe opens with 77-kittiwake.';

async function startWithFile() {
  const faults = storageFaults();
  const { product, chat } = await startProduct({}, faults.options);
  const file = await chat.upload('safe.md', SECRET);
  const store = product.stack.services.chat.store.conversation({ user: userKeyOf(chat.user), conversationId: chat.id });
  return { faults, product, chat, file, store };
}

describe('a deletion that storage cut short', () => {
  it('hides a conversation on every route, and is finished after a restart', async () => {
    const { faults, product, chat, file } = await startWithFile();
    const { replyId } = await chat.say('Hello.', [file]);
    faults.arm({ matches: ({ name }) => name === 'BatchWriteItem' });
    expect((await chat.request('DELETE', '')).status).toBe(202);

    const names = { id: chat.id, uploadId: file.uploadId, messageId: replyId, page: 1 };
    const body = {
      filename: 'a.txt',
      size: 1,
      value: 1,
      title: 'A',
      messages: [{ role: 'user', content: [{ text: 'Hi.' }] }],
    };
    const routes = Object.entries(createRoutes().getOpenAPI31Document(API_DOCUMENT).paths)
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => [method.toUpperCase(), path]))
      .filter(
        ([method, path]) => path.startsWith('/api/conversations/') && !(method === 'DELETE' && path.endsWith('{id}')),
      );
    expect(routes.length).toBeGreaterThan(10);
    for (const [method, template] of routes) {
      const path = template.replace(/\{(\w+)\}/g, (_, name) => names[name]);
      const { error } = await (await chat.request(method, path, method === 'GET' ? undefined : body)).json();
      expect(error?.message, `${method} ${template}`).toMatch(/no such conversation|being deleted/);
    }
    expect((await chat.attempt('Hello.')).status).toBe(409);
    expect((await chat.call('GET', '/api/conversations')).conversations).toEqual([]);
    expect(await product.everythingStored()).toContain('kittiwake');

    product.stack.queues.cleanup.close();
    faults.heal();
    await product.restart();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
  });

  it('is tried again after its own event has failed too', async () => {
    const { faults, product, chat, file } = await startWithFile();
    faults.arm({ matches: ({ name }) => name === 'POST' });
    expect((await chat.request('DELETE', `/uploads/${file.uploadId}`)).status).toBe(202);
    await product.stack.idle();
    expect(await product.everythingStored()).toContain('kittiwake');
    faults.heal();
    product.stack.queues.cleanup.redrive();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(/kittiwake|cleanup/);
  });

  it('takes all that its user had then, and nothing that they have made since', async () => {
    const { faults, product, chat } = await startWithFile();
    const { cleanup } = product.stack.queues;
    cleanup.pause();
    faults.arm({ matches: ({ name }) => name === 'Query' });
    expect((await chat.request('DELETE', '/api/me')).status).toBe(202);
    faults.heal();
    product.advance(1);
    const later = product.conversation();
    await later.say('A new start.');
    cleanup.resume();
    await product.stack.idle();
    expect((await chat.call('GET', '/api/conversations')).conversations.map(({ id }) => id)).toEqual([later.id]);
    expect(await product.everythingStored()).not.toContain('kittiwake');
  });

  it('is taken up by the list of conversations where it has no marker', async () => {
    const { faults, product, chat, store } = await startWithFile();
    await store.head.markDeleting(await store.head.get());
    product.advance(901);
    faults.arm({ matches: ({ name }) => name === 'PUT' });
    expect((await chat.call('GET', '/api/conversations')).conversations).toEqual([]);
    await product.stack.idle();
    faults.heal();
    await chat.call('GET', '/api/conversations');
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
  });
});

it('what a worker wrote after a deletion, and then died, is removed by the second pass', async () => {
  const { product, chat, file, store } = await startWithFile();
  const { cleanup } = product.stack.queues;
  for (const path of [`/uploads/${file.uploadId}`, '']) {
    cleanup.pause();
    await chat.call('DELETE', path);
    await Promise.all([
      store.files.putOriginal(file, Buffer.from(SECRET)),
      store.frozen.freeze(SECRET, [file.uploadId]),
    ]);
    cleanup.resume();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toContain('kittiwake');
  }
});

it('a deletion that stalls at any of its calls takes nothing from a new conversation of the same id', async () => {
  const { faults, product, chat } = await startWithFile();
  // The first call only reads the head. A request that stalls before that has not yet chosen its conversation.
  for (let at = 1; ; at++) {
    const stall = heldReply();
    let calls = 0;
    faults.arm({ before: () => calls++ === at && stall.promise });
    let hasEnded = false;
    const stalled = chat.call('DELETE', '').finally(() => {
      hasEnded = true;
    });
    await vi.waitFor(() => expect(hasEnded || calls > at).toBe(true), { timeout: 10_000, interval: 5 });
    if (hasEnded) return expect(at).toBeGreaterThan(8);

    await chat.request('DELETE', '');
    const { uploadId } = await chat.post('new.md', `Fee number ${at}.`);
    for (const queue of ['complete', 'enrich']) await product.stack.queues[queue].idle();
    stall.release();
    await stalled;
    await product.stack.idle();
    expect(await (await chat.request('GET', `/uploads/${uploadId}/file`)).text()).toBe(`Fee number ${at}.`);
  }
});
