// What a user with 1,000 conversations and gigabytes meets, brought about with little data.
import { DynamoDBClient, QueryCommand } from '@aws-sdk/client-dynamodb';
import { AbortMultipartUploadCommand, ListObjectsV2Command, S3Client, UploadPartCommand } from '@aws-sdk/client-s3';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { exportPart, inventoryOf } from '../../../shared/http/export.ts';
import { range } from '../../../shared/numbers.ts';
import { userKeyOf } from '../../../shared/store/keys.ts';
import { heldReply, startProduct } from '../../support/product.ts';
import { storageFaults } from '../../support/storage-faults.ts';

/** `before` may change a command, hold it back or refuse it. */
function intercept({ prototype }: any, before: (command: any) => unknown) {
  const { send } = prototype;
  const spy = vi.spyOn(prototype, 'send').mockImplementation(async function (this: unknown, command) {
    await before(command);
    return send.call(this, command);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe('a user with much data', () => {
  it('is counted, exported and deleted whole where storage answers two items at a time', async () => {
    const { product, chat } = await startProduct();
    const numbers = range(1, 3);
    for (const number of numbers) {
      const library = await product.library({ name: `Shelf ${number}` });
      await library.upload('book.txt', `Book ${number}-kittiwake.`);
      await product.conversation().say(`Chat ${number}-kittiwake.`);
      await chat.say(`Turn ${number}-kittiwake.`, [await chat.upload(`${number}.txt`, `File ${number}-kittiwake.`)]);
    }
    intercept(
      DynamoDBClient,
      (command) => command instanceof QueryCommand && Object.assign(command.input, { Limit: 2 }),
    );
    intercept(
      S3Client,
      (command) => command instanceof ListObjectsV2Command && Object.assign(command.input, { MaxKeys: 2 }),
    );

    expect((await chat.call('GET', '/api/me')).stored).toMatchObject({ conversations: 4, libraries: 3, files: 6 });
    const zip = unzipSync(new Uint8Array(await (await chat.request('GET', '/api/me/export')).arrayBuffer()));
    const exported = Object.values(zip).flatMap((bytes) => strFromU8(bytes).match(/\w+ \d(?=-kittiwake)/g) ?? []);
    const expected = ['Book', 'Chat', 'Turn', 'File'].flatMap((kind) => numbers.map((number) => `${kind} ${number}`));
    expect(new Set(exported)).toEqual(new Set(expected));

    product.stack.queues.cleanup.pause();
    expect((await chat.request('DELETE', '/api/me')).status).toBe(204);
    expect(await product.everythingStored()).not.toMatch(/kittiwake|Shelf|exports\//);
  });

  it('has originals fetched no faster than the archive is stored, and no archive left by an export that broke off', async () => {
    const { product, chat } = await startProduct();
    await chat.upload('a.txt', 'One of many.');
    const [services, user] = [product.stack.services.chat, userKeyOf(chat.user)];
    const { holdings, parts } = await inventoryOf(services, user);
    const [[{ holding, upload }]] = parts as any;
    const bytes = Buffer.alloc(10e6);
    const fetched = vi.spyOn(holding.store.files, 'originalOnce').mockResolvedValue(bytes);
    const twoGigabytes = range(1, 200).map(() => ({ holding, upload: { ...upload, size: bytes.length } }));

    const stall = heldReply();
    const sent = intercept(S3Client, async (command) => {
      if (command instanceof UploadPartCommand)
        await stall.promise.then(() => Promise.reject(new Error('S3 is down.')));
    });
    const countOf = (Command) => sent.mock.calls.filter(([command]) => command instanceof Command).length;
    const exporting = exportPart(services, user, { holdings, parts: [twoGigabytes] }, 1);
    await vi.waitUntil(() => countOf(UploadPartCommand) >= 4, { timeout: 20_000 });
    // The stand-in for a fetch takes no time, so all that could run ahead has done so by the end of this request.
    await chat.call('GET', '/api/me');
    expect(countOf(UploadPartCommand)).toBe(4);
    expect(fetched.mock.calls.length).toBeLessThan(10);

    stall.release();
    await expect(exporting).rejects.toThrow('S3 is down.');
    expect(countOf(AbortMultipartUploadCommand)).toBe(1);
    expect(product.stack.objects.keys('exports/')).toEqual([]);
  });

  async function startWithConversations(count: number) {
    const faults = storageFaults();
    const { product, chat } = await startProduct({}, faults.options);
    const { store } = product.stack.services.chat;
    async function create(number: number) {
      const { head, frozen } = store.conversation({ user: userKeyOf(chat.user), conversationId: `chat-${number}` });
      await head.create({ set: { title: 'On the kittiwake' } });
      await frozen.freeze('More on the kittiwake.', []);
    }
    await Promise.all(range(1, count).map(create));
    product.stack.queues.cleanup.pause();
    const left = async () => (await chat.call('GET', '/api/me')).stored.conversations;
    return { faults, product, chat, left };
  }

  it("is hidden at once and removed through the queue where the request's time runs out", async () => {
    const { product, chat, left } = await startWithConversations(3);
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(AbortSignal.abort());
    const { status } = await chat.request('DELETE', '/api/me').finally(() => timeout.mockRestore());
    expect([status, await left()]).toEqual([202, 0]);
    expect(await product.everythingStored()).toContain('kittiwake');

    product.stack.queues.cleanup.resume();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(/kittiwake|chat-|cleanup/);
  });

  it('is removed without another request where the process died with some conversations hidden', async () => {
    const { faults, product, chat, left } = await startWithConversations(40);
    faults.arm({ fault: 'crash', at: 60 });
    await chat.request('DELETE', '/api/me');
    faults.heal();
    expect(await left()).toSatisfy((count) => count > 0 && count < 40);

    product.stack.queues.cleanup.close();
    await product.restart();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(/kittiwake|chat-|cleanup|ERASURE/);
  });
});
