import { describe, expect, it, vi } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { filePart, heldReply, inline, MODEL_ERROR, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';

const wordsOf = async (chat) =>
  (await chat.call('GET', '')).messages.map(({ parts }) => parts.find(({ text }) => text)?.text);
const regenerate = (id) => ({ id, trigger: 'regenerate-message' });

async function compact(chat) {
  for (let seed = 0; (await chat.events('compaction')).length === 0; seed++) await chat.say(prose(7000, seed));
}

describe('a message that is sent again unchanged', () => {
  it('changes nothing, calls no model, and gets the stored reply', async () => {
    const { product, chat } = await startProduct();
    const file = inline('a.txt', 'Fees');
    product.replyNext({ reads: [{ pattern: 'Fees' }] }, { text: 'The first reply.' });
    const first = await chat.say('First.', [file]);
    const last = await chat.say('Second.');
    const [before, calls] = [await chat.call('GET', ''), product.chatCalls.length];
    const again = await chat.say('First.', [file], { id: first.id, lastMessageId: null });
    await chat.say('Second.', [], { id: last.id });
    expect(again.chunks).toEqual(first.chunks);
    expect([await chat.call('GET', ''), product.chatCalls.length]).toEqual([before, calls]);
  });

  it('is answered anew if it is the last and its reply failed', async () => {
    const { product, chat } = await startProduct();
    product.replyNext(MODEL_ERROR);
    const { id } = await chat.attempt('First.');
    await chat.say('First.', [], { id });
    product.replyNext(MODEL_ERROR);
    const second = await chat.attempt('Second.', [], { lastMessageId: id });
    await chat.say('Second.', [], { id: second.id, lastMessageId: id });
    expect(await wordsOf(chat)).toEqual(['First.', 'Noted.', 'Second.', 'Noted.']);
  });
});

describe('a client that is behind', () => {
  it('gets 409 for a new message, an edit and a regenerate, and nothing changes', async () => {
    const { chat } = await startProduct();
    const { id } = await chat.say('First.', [], { lastMessageId: null });
    await chat.say('From the other tab.', [], { lastMessageId: id });
    for (const [text, more] of [
      ['New.', {}],
      ['Edited.', { id, messageId: id }],
      ['First.', regenerate(id)],
    ] as any) {
      const { status, body } = await chat.attempt(text, [], { ...more, lastMessageId: id });
      expect([status, JSON.parse(body).error.code]).toEqual([409, 'conversation_changed']);
    }
    expect(await wordsOf(chat)).toEqual(['First.', 'Noted.', 'From the other tab.', 'Noted.']);
  });

  it('does not bring a deleted conversation back with the history that it still holds', async () => {
    const { chat } = await startProduct();
    const { id } = await chat.say('The word is bollard.');
    await chat.call('DELETE', '');
    const earlier = [{ id, role: 'user', parts: [{ type: 'text', text: 'The word is bollard.' }] }];
    expect((await chat.attempt('Go on.', [], { earlier, lastMessageId: id })).status).toBe(409);
    expect((await chat.request('GET', '')).status).toBe(404);
  });
});

describe('an edit', () => {
  it('of a compacted turn, by its id alone, takes its words out of the title, the history and storage', async () => {
    const { product, chat } = await startProduct({ COMPACTION_TOKENS: 4000, MAX_MESSAGE_TOKENS: 2500 });
    product.small = (request) => ({
      text: promptText(request).includes('hunter2') ? '- It is hunter2.' : '- Nothing.',
    });
    const { id } = await chat.say(`My password is hunter2. ${prose(12_000)}`);
    await compact(chat);
    product.readNext({ upload_id: 'conversation', pattern: 'password' });
    expect(promptText((await chat.say('What was it?')).last)).toMatch(/<hit [^<]*hunter2/);
    await chat.say('Hello.', [], { id });
    await product.stack.idle();
    expect([await wordsOf(chat), (await chat.call('GET', '')).title]).toEqual([['Hello.', 'Noted.'], 'Hello.']);
    expect((await chat.call('GET', '?cursor=1')).messages).toEqual([]);
    expect(await product.everythingStored()).not.toContain('hunter2');
  });

  it('takes its words out of notes that were still being captured', async () => {
    const { product, chat } = await startProduct();
    const notes = heldReply({ text: '- It is hunter2.' });
    product.small = (request) => (promptText(request).includes('hunter2') ? notes.promise : { text: '- Nothing.' });
    for (const text of ['One.', 'Two.', 'Three.']) await chat.say(text);
    const { id } = await chat.attempt('My password is hunter2.');
    await chat.attempt('Four.', [], { id });
    notes.release();
    await product.stack.turnsEnded();
    expect(await chat.events('notes_captured')).toHaveLength(2);
    expect(await product.everythingStored()).not.toContain('hunter2');
  });
});

describe('a message that is refused', () => {
  it('leaves no conversation, title or file, but leaves a file that was uploaded before it', async () => {
    const { product, chat } = await startProduct({ USER_DAILY_USD: 0.000001, MAX_MESSAGE_TOKENS: 200 });
    expect((await chat.attempt(`About the whimbrel. ${prose(2000)}`, [inline('a.txt', 'A whimbrel.')])).status).toBe(
      429,
    );
    // `useChat` keeps a refused message, and sends it as history with the next.
    const parts = [{ type: 'text', text: 'About the whimbrel.' }, filePart(inline('a.txt', 'A whimbrel.'))];
    expect((await chat.attempt('Hello?', [], { earlier: [{ id: 'm1', role: 'user', parts }] })).status).toBe(429);
    await product.stack.idle();
    expect((await chat.call('GET', '/api/conversations')).conversations).toEqual([]);
    expect(await product.everythingStored()).not.toContain('whimbrel');

    const draft = await chat.upload('b.txt', 'Fees');
    expect((await chat.attempt('About the whimbrel.', [draft])).status).toBe(429);
    expect((await chat.call('GET', '/uploads')).uploads).toMatchObject([{ filename: 'b.txt', draft: true }]);
    expect((await chat.call('GET', '')).title).toBeUndefined();
  });
});

describe('a regenerate', () => {
  it('never brings back a deleted inline file, under any name, though a new message may attach it again', async () => {
    const { chat } = await startProduct();
    const { id } = await chat.say('Hello.', [inline('a.txt', 'The fee is 40.')]);
    await chat.call('DELETE', `/uploads/${(await chat.call('GET', '/uploads')).uploads[0].uploadId}`);
    for (const name of ['a.txt', 'a.txt', 'b.txt']) {
      const { first } = await chat.say('Hello.', [inline(name, 'The fee is 40.')], regenerate(id));
      expect(promptText(first)).not.toContain('The fee is 40.');
    }
    expect((await chat.call('GET', '/uploads')).uploads).toEqual([]);
    expect(promptText((await chat.say('Here.', [inline('a.txt', 'The fee is 40.')])).first)).toContain(
      'The fee is 40.',
    );
  });

  it('of a long paste shows the same prompt, with the question at its end, and stores the paste once', async () => {
    const { chat } = await startProduct({ MAX_MESSAGE_TOKENS: 1000 });
    const paste = `${prose(20_000)}\nWhich of these mention a whimbrel?`;
    const { id, first } = await chat.say(paste);
    const [{ parts }] = (await chat.call('GET', '')).messages;
    const reloaded = [parts.flatMap(({ text }) => text ?? []), parts.filter(({ url }) => url)];
    const linesOf = (request) =>
      promptText(request)
        .split('\n')
        .filter((line) => !line.includes('<abstract>'))
        .sort();
    expect(promptText(first)).toContain('mention a whimbrel?');
    for (const [text, files] of [reloaded, [paste, []], [reloaded[0], []]]) {
      expect(linesOf((await chat.say(text, files, regenerate(id))).first)).toEqual(linesOf(first));
    }
    expect((await chat.call('GET', '/uploads')).uploads).toHaveLength(1);
  });
});

describe('after a file is deleted', () => {
  it("the summary and the notes are written anew, with the user's words and without what was drawn from the file", async () => {
    const { product, chat } = await startProduct({ COMPACTION_TOKENS: 5000 });
    product.small = (request) => ({
      text: `- Names: ${[...new Set(promptText(request).match(/sanderling|godwit|menu/g))]}.`,
    });
    const menu = await chat.upload('menu.txt', 'Lunch is godwit pie.');
    product.replyNext({ text: 'It says godwit pie.' });
    await chat.say('Always sign with the word sanderling.', [menu]);
    for (const _ of range(1, 3)) await chat.say('Go on.');
    await compact(chat);
    await chat.call('DELETE', `/uploads/${menu.uploadId}`);

    const text = promptText((await chat.say('Go on.')).first);
    expect(text).toMatch(/<notes>- Names: sanderling\.[^<]*<\/notes>\s*<conversation-summary>- Names: sanderling\.</);
    expect(text).not.toMatch(/godwit|menu|Removed/);
    await chat.say('Go on.');
    expect(await chat.events('summary_rebuilt')).toHaveLength(1);
    expect((await chat.call('GET', '/ledger')).turns.slice(-2).map(({ cache }) => cache)).toEqual([
      'file_deleted',
      'warm',
    ]);
  });

  it('notes that have not yet entered the prompt are written anew at the next capture', async () => {
    const { product, chat } = await startProduct();
    product.small = (request) => ({ text: `- Names: ${[...new Set(promptText(request).match(/sanderling/g))]}.` });
    const menu = await chat.upload('menu.txt', 'Lunch is pie.');
    await chat.say('Always sign with the word sanderling.', [menu]);
    for (const _ of range(1, 3)) await chat.say('Go on.');
    await chat.call('DELETE', `/uploads/${menu.uploadId}`);
    for (const _ of range(1, 4)) await chat.say('Go on.');
    expect(await product.everythingStored()).toContain('<notes>- Names: sanderling.</notes>');
  });
});

describe('a turn that waits for its file', () => {
  async function waiting() {
    const { product, chat } = await startProduct();
    product.stack.queues.complete.pause();
    const turn = chat.attempt('Typo', [await chat.post('a.md', report(2000, 'The fee is 417.'))]);
    await vi.waitFor(async () => expect(await product.everythingStored()).toContain('leaseToken'), 10_000);
    return { product, chat, turn };
  }

  it('passes the wait on to the next message when it is stopped', async () => {
    const { product, chat, turn } = await waiting();
    await chat.call('POST', '/stop');
    await turn;
    const next = chat.say('What is the fee?');
    await vi.waitFor(async () => expect(await product.everythingStored()).toContain('leaseToken'), 10_000);
    product.stack.queues.complete.resume();
    expect(promptText((await next).first)).toContain('The fee is 417.');
  });

  it('ends without calling the model when its conversation is deleted', async () => {
    const { product, chat, turn } = await waiting();
    await chat.call('DELETE', '');
    expect([(await turn).status, product.chatCalls]).toEqual([409, []]);
  });
});

describe("a user's daily limit", () => {
  it('holds for turns side by side, each of which writes all that it may', async () => {
    const { product } = await startProduct({ USER_DAILY_USD: 0.3 });
    const held = heldReply();
    product.chat = ({ inferenceConfig }) =>
      held.promise.then(() => ({ text: 'word'.repeat(inferenceConfig.maxTokens), deltaLength: 9000 }));
    const responses = await Promise.all(range(1, 10).map(() => product.conversation().begin('Write at length.')));
    held.release();
    await Promise.all(responses.map((response) => response.text()));
    const written = product.chatCalls.map(({ usage }) => usage.outputTokens);
    expect(written.reduce((sum, tokens) => sum + tokens * 15e-6, 0)).toBeLessThan(0.3);
    expect(written.length, 'shorter replies use up what is left').toBeGreaterThan(2);
    expect(responses.some(({ status }) => status === 429)).toBe(true);
  });
});
