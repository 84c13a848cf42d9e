import { describe, expect, it, vi } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { filePart, heldReply, inline, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';
import { postForm } from '../../support/storage.ts';
import { storageFaults } from '../../support/storage-faults.ts';

describe('deleting an upload', () => {
  const SECRET = report(120_000, 'The safe opens with 77-kittiwake.');

  it('removes its text from storage and from later prompts, with the reads, summaries and notes drawn from it', async () => {
    const { product, chat } = await startProduct({ COMPACTION_TOKENS: 6000 });
    product.small = () => ({ text: 'The safe opens with 77-kittiwake.' });
    const file = await chat.upload('safe.md', SECRET);
    product.readNext({ pattern: 'kittiwake' });
    await chat.say('How does the safe open?', [file]);
    for (const index of range(1, 8)) await chat.say(prose(4200, index));
    expect(promptText((await chat.say('Hello.')).first)).toMatch(
      /<notes>.*kittiwake.*<conversation-summary>.*kittiwake/s,
    );

    product.small = () => ({ text: 'Nothing.' });
    await chat.call('DELETE', `/uploads/${file.uploadId}`);
    const text = promptText((await chat.say('Hello.')).first);
    expect(text).toContain('This file was deleted');
    expect(text + (await product.everythingStored())).not.toContain('77-kittiwake');
    expect((await chat.call('GET', '/uploads')).uploads).toEqual([]);
    expect(JSON.stringify(await chat.call('GET', ''))).toContain('How does the safe open?');
  });

  it('as a draft succeeds only until a turn or an imported history has attached it', async () => {
    const { chat } = await startProduct();
    const [imported, sent, draft] = await Promise.all(['a', 'b', 'c'].map((name) => chat.upload(`${name}.md`, name)));
    expect(sent.draft).toBe(true);
    await chat.say('Hello.', [sent], { earlier: [{ id: 'm0', role: 'user', parts: [filePart(imported)] }] });

    const remove = ({ uploadId }) => chat.request('DELETE', `/uploads/${uploadId}?draft=true`);
    expect((await (await remove(sent)).json()).error.code).toBe('upload_sent');
    expect((await remove(imported)).status).toBe(409);
    for (const _ of ['once', 'again']) expect((await remove(draft)).status).toBe(204);
    const { uploads } = await chat.call('GET', '/uploads');
    expect(uploads.map((upload) => [upload.filename, upload.draft]).sort()).toEqual([
      ['a.md', undefined],
      ['b.md', undefined],
    ]);
  });

  it('holds against workers that were still writing, and against late events', async () => {
    const { product, chat } = await startProduct();
    const held = heldReply({ text: 'The safe opens with 77-kittiwake.' });
    product.small = () => held.promise;
    const file = await chat.post('safe.md', SECRET);
    await vi.waitFor(() => expect(product.smallCalls).toHaveLength(1), 10_000);
    await chat.call('DELETE', `/uploads/${file.uploadId}`);
    held.release();
    await postForm(file.form, SECRET);
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(/kittiwake|safe\.md/);
  });

  it('holds against a capture of notes that was under way', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('safe.md', SECRET);
    for (const files of [[file], [], []]) await chat.say('Hello.', files);
    const held = heldReply({ text: '- It opens with 77-kittiwake.' });
    product.small = () => held.promise;
    await chat.attempt('Hello.');
    await chat.call('DELETE', `/uploads/${file.uploadId}`);
    held.release();
    await product.stack.idle();
    expect(await product.everythingStored()).not.toContain('kittiwake');
  });
});

describe('deleting a conversation', () => {
  it.each([
    ['notes', {}, 3],
    ['a summary', { COMPACTION_TOKENS: 1000 }, 1],
  ])('holds while the small model is writing %s', async (_, settings, turns) => {
    const { product, chat } = await startProduct(settings);
    for (const index of range(1, turns)) await chat.say(prose(5000, index));
    const held = heldReply({ text: 'About a kittiwake.' });
    product.small = () => held.promise;
    const running = chat.attempt(`A kittiwake. ${prose(5000)}`);
    await vi.waitFor(() => expect(product.smallCalls).toHaveLength(1), 10_000);
    await chat.call('DELETE', '');
    held.release();
    await running;
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
  });

  it('ends a turn that is waiting for an upload, before the model is called', async () => {
    const { product, chat } = await startProduct();
    const { uploadId } = await chat.call('POST', '/uploads', { filename: 'never-posted.md', size: 9 });
    const waiting = chat.attempt('About the kittiwake.', [{ uploadId }]);
    await vi.waitFor(async () => expect(await product.everythingStored()).toContain('leaseToken'), 10_000);
    await chat.call('DELETE', '');
    const { finished } = await waiting;
    await product.stack.idle();
    expect([finished, product.calls]).toEqual([false, []]);
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
  });

  it('holds against an import that is still creating its uploads', async () => {
    const faults = storageFaults();
    const { product, chat } = await startProduct({}, faults.options);
    let deletion;
    faults.arm({
      before({ name, path }) {
        if (name !== 'PUT' || !path.includes('/incoming/')) return;
        deletion ??= chat.call('DELETE', '');
        return deletion;
      },
    });
    const document = (text) => ({
      document: { name: text, format: 'txt', source: { bytes: btoa(`kittiwake ${text}`) } },
    });
    const { status } = await chat.request('PUT', '', {
      messages: [{ role: 'user', content: ['a', 'b', 'c'].map(document) }],
    });
    await product.stack.idle();
    expect(status).toBe(409);
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
  });

  it('removes everything, under a running turn too, and its id can be used afresh', async () => {
    const { product, chat } = await startProduct();
    await chat.say('About the kittiwake.', [inline('kittiwake.md', report(120_000, 'A kittiwake.'))]);
    await product.stack.idle();
    const held = heldReply({ reads: [{ pattern: 'kittiwake' }] } as any);
    product.replyNext(held.promise);
    const running = chat.attempt('More on the kittiwake.');
    await vi.waitFor(() => expect(product.chatCalls).toHaveLength(2), 10_000);
    await chat.call('DELETE', '');
    held.release();
    expect((await running).finished).toBe(false);
    await product.stack.idle();
    expect(await product.everythingStored()).not.toMatch(new RegExp(`kittiwake|${chat.id}`));
    expect((await chat.say('Hello.')).first.messages).toHaveLength(1);
  });
});
