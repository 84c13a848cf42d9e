import { describe, expect, it, vi } from 'vitest';
import { roundTrips } from '../../../bench/speed/calls.ts';
import { range, sumOf } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { makePdf } from '../../support/pdf.ts';
import { heldReply, inline, MODEL_ERROR, parsers, refusal, startProduct } from '../../support/product.ts';
import { documentsIn, extendsPrompt, imagesIn, promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';
import { storageFaults } from '../../support/storage-faults.ts';

const statusesOf = async (chat) =>
  (await chat.call('GET', '')).messages.flatMap(({ metadata }) => metadata?.status ?? []);
const modelIsCalled = (product, times = 1) => vi.waitFor(() => expect(product.chatCalls).toHaveLength(times), 10_000);
const SLOW = { text: prose(2000), deltaLength: 20, deltaMs: 50 };

describe('the tool loop', () => {
  it('serves ten rounds, says "answer now" in the eleventh, and ends at the twelfth call', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('a.md', report(9000));
    product.replyNext(...Array(12).fill({ reads: [{ upload_id: file.uploadId, pattern: 'tide' }] }));
    const { calls, last } = await chat.say('Hello.', [file]);
    expect([calls.length, (await chat.events('document_read')).length]).toEqual([12, 10]);
    expect(JSON.stringify(last.messages.at(-1))).toContain('Answer now');
    expect(calls.slice(1).every((call, index) => extendsPrompt(calls[index].request, call.request))).toBe(true);
    await chat.say('Enough.');
  });

  it('answers broken input and unknown tools with errors, and goes on', async () => {
    const { product, chat } = await startProduct();
    const toolCalls = [
      { name: 'document_read', input: '{"query": "ti' },
      { name: 'document_read', input: [1] },
      { name: 'web search', input: {} },
    ];
    product.replyNext({ toolCalls });
    const { last } = await chat.say('Hello.', [inline('a.md', 'Fees')]);
    expect(last.messages.at(-1).content.flatMap(({ toolResult }) => toolResult?.status ?? [])).toEqual([
      'error',
      'error',
      'error',
    ]);
  });

  it("shares the request's limits on images and documents between all the reads of a turn", async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('a.pdf', makePdf(range(1, 24).map((page) => `Page ${page}`)));
    const read = (start, end, as) => ({ upload_id: file.uploadId, page_range: { start, end }, max_pages: 20, as });
    product.readNext(...Array(7).fill(read(1, 1, 'pdf')), read(1, 12, 'image'), read(13, 24, 'image'));
    const { last } = await chat.say('Hello.', [file]);
    expect([imagesIn(last).length, documentsIn(last).length]).toEqual([15, 5]);
    await chat.say('And this.', [inline('b.pdf', makePdf(['More'])), inline('c.png', await makePng())]);
  });

  it('echoes reasoning inside a turn, and drops it once the turn has ended', async () => {
    const { product, chat } = await startProduct({ CHAT_MODEL_ID: 'global.anthropic.claude-sonnet-5-5' });
    product.replyNext({ reasoning: 'Let me look.', reads: [{}] }, { reasoning: 'Now I know.', text: 'Done.' });
    expect(JSON.stringify((await chat.say('Hello.', [inline('a.md', 'Fees')])).last)).toContain('Let me look.');
    expect(JSON.stringify((await chat.say('Hello.')).first) + (await product.everythingStored())).not.toMatch(
      /Let me look|Now I know/,
    );
  });
});

describe('a model that fails', () => {
  it.each([
    ['with an error status', MODEL_ERROR, /ModelErrorException/],
    ['by closing its stream early', { text: 'Half an', cut: true }, /ended early/],
    [
      'with an exception in its stream',
      { text: 'Half an', exception: { name: 'throttlingException', message: 'Slow down.' } },
      /busy/,
    ],
    ['halfway through a tool call', { text: 'Let me look.', reads: [{}], cut: true }, /ended early/],
    ['with an unusable reply', { text: ' ', stopReason: 'malformed_model_output' }, /unusable/],
  ])('%s gives an error, and the next turn has the message', async (_, reply, error) => {
    const { product, chat } = await startProduct();
    product.replyNext(reply);
    const failed = await chat.attempt('The word is bollard.', [inline('a.md', 'Fees')]);
    expect([failed.finished, failed.error]).toEqual([false, expect.stringMatching(error)]);
    expect(promptText((await chat.say('Again.')).first)).toContain('bollard');
    expect(await statusesOf(chat)).toEqual(['failed', 'complete']);
  });

  const exception = (name) => ({ exception: { name, message: 'Not now.' } });
  const THROTTLED = {
    error: { name: 'ThrottlingException', message: 'Too many tokens, please wait before trying again.' },
  };

  it('before its first word is called again, and the user sees one reply', async () => {
    const { product, chat } = await startProduct();
    for (const failures of [
      [{ cut: true }, exception('internalServerException'), { reasoning: 'Hm.', cut: true }],
      [exception('serviceUnavailableException'), exception('throttlingException')],
    ]) {
      product.replyNext(...failures);
      const { reply, calls } = await chat.say('Hello.');
      expect([reply, calls.length]).toEqual(['Noted.', failures.length + 1]);
    }
    expect(
      (await chat.call('GET', '/ledger')).turns.map(({ calls }) => calls.length),
      'only what was begun is billed',
    ).toEqual([2, 1]);
  });

  it('and then finds the day spent says so, and has its billed attempt in the ledger', async () => {
    // Another call of the user's takes the rest of the day's money during the pause.
    const sleep = async () => Object.assign(product.stack.services.chat.settings, { USER_DAILY_USD: 0 });
    const { product, chat } = await startProduct({}, { sleep });
    product.replyNext({ reasoning: 'Hm.', cut: true });
    expect((await chat.attempt('Hello.')).error).toMatch(/daily limit/);
    expect((await chat.call('GET', '/ledger')).totals.calls).toBe(1);
  });

  it('by throttling is waited for until a minute has passed, unless the whole day is used up', async () => {
    const pauses = [];
    const { product, chat } = await startProduct({}, { sleep: async (ms) => pauses.push(ms) });
    product.chat = () => THROTTLED;
    expect([(await chat.attempt('Hello.')).error, sumOf(pauses, Number) >= 60_000]).toEqual([
      expect.stringMatching(/busy/),
      true,
    ]);
    product.chat = () => ({ error: { name: 'ThrottlingException', message: 'Too many tokens per day, please wait.' } });
    expect(await chat.attempt('Hello.')).toMatchObject({
      error: expect.stringMatching(/daily token quota/),
      calls: [{}],
    });
  });

  it("for want of access is logged with its cause and request id, and without Bedrock's own words", async () => {
    const { product, chat } = await startProduct();
    const messages = [
      'Denied due to INVALID_PAYMENT_INSTRUMENT for role bollard',
      'Role bollard may not perform aws-marketplace:Subscribe',
    ];
    for (const message of messages) {
      product.replyNext({ error: { name: 'AccessDeniedException', message } });
      expect((await chat.attempt('Hello.')).error).toMatch(/Marketplace/);
    }
    const logged = product.logs.filter(({ event }) => event === 'model_call_failed');
    const common = { cause: 'AccessDeniedException', status: 403, requestId: expect.stringMatching(/-/) };
    expect(logged).toMatchObject(['no_payment_method', 'no_subscription'].map((reason) => ({ ...common, reason })));
    expect(JSON.stringify(product.logs)).not.toContain('bollard');
  });

  it('by thinking in silence is asked for a summary of its thoughts, and as the small model gets room for them', async () => {
    const id = 'global.anthropic.claude-haiku-5-5';
    const { product, chat } = await startProduct({ CHAT_MODEL_ID: id, DOCUMENT_DIGEST_MODEL_ID: id });
    await chat.upload('a.md', report(2000));
    const { additionalModelRequestFields, inferenceConfig } = product.calls[0].request;
    expect([additionalModelRequestFields.thinking.display, inferenceConfig.maxTokens > 4000]).toEqual([
      'summarized',
      true,
    ]);
  });

  it('by refusing a rich request gets a plain one, and the conversation keeps to that', async () => {
    const { product, chat } = await startProduct();
    product.replyNext(refusal('Could not process the PDF.'));
    const { first, last } = await chat.say('Hello.', [
      inline('a.pdf', makePdf(['Mooring fees'])),
      inline('b.png', await makePng()),
    ]);
    expect([first, last].map((request) => documentsIn(request).length + imagesIn(request).length)).toEqual([1, 0]);
    expect(promptText(last)).toContain('Mooring fees');
    const next = await chat.say('And this.', [inline('c.png', await makePng(8, 8, 2))]);
    expect([extendsPrompt(last, next.first), imagesIn(next.first).length]).toEqual([true, 1]);
  });

  it('by refusing a request inside the tool loop gets the reads as text, and after an overflow as a line', async () => {
    const { product, chat } = await startProduct({ CHAT_MODEL_ID: 'global.anthropic.claude-sonnet-5-5' });
    const read = { reasoning: 'Let me look.', reads: [{ pattern: 'Maud' }] };
    product.replyNext(read, refusal('No.'), read, refusal('Input is too long for requested model.'));
    const { calls } = await chat.say('Hello.', [
      await chat.upload('long.md', report(120_000, 'The dredger is called Maud.')),
    ]);
    expect(calls.map(({ request }) => promptText(request).match(/is called Maud/g)?.length ?? 0)).toEqual([
      0, 1, 1, 2, 0,
    ]);
  });

  it('before it has read a new document leaves that document whole for the next try', async () => {
    const { product, chat } = await startProduct();
    product.replyNext(MODEL_ERROR);
    const failed = await chat.attempt('Summarise it.', [inline('a.md', report(30_000))]);
    expect(extendsPrompt(failed.last, (await chat.say('Again.')).first)).toBe(true);
  });

  it('by refusing the plain request too leaves the images as they were', async () => {
    const { product, chat } = await startProduct();
    product.replyNext(refusal('No.'), refusal('No.'));
    expect((await chat.attempt('Hello.', [inline('b.png', await makePng())])).error).toMatch(/refused/);
    expect(imagesIn((await chat.say('Again.')).first)).toHaveLength(1);
  });
});

describe('a running turn', () => {
  it('refuses a second one, until its lease has lapsed, and can then change nothing', async () => {
    const { product, chat } = await startProduct();
    const held = heldReply({ text: 'From the past.' });
    product.replyNext(held.promise);
    const slow = chat.attempt('The word is bollard.');
    await modelIsCalled(product);
    expect([(await chat.attempt('Hello.')).status, await statusesOf(chat)]).toEqual([409, ['running']]);

    product.advance(91);
    const next = await chat.attempt('Hello.');
    held.release();
    expect([(await slow).finished, promptText(next.first).includes('bollard')]).toEqual([false, true]);
    // The slow worker may notice its loss, and say so, before the next turn seals its row.
    expect(await statusesOf(chat)).toEqual([expect.stringMatching(/interrupted|failed/), 'complete']);
  });

  it('renews its lease', async () => {
    const { product, chat } = await startProduct();
    const held = heldReply();
    product.replyNext(held.promise);
    const slow = chat.attempt('Hello.');
    await modelIsCalled(product);
    const leaseEnd = async () => /"leaseUntil":\{"N":"(\d+)/.exec(await product.everythingStored())[1];
    const first = await leaseEnd();
    product.advance(60);
    await vi.waitFor(async () => expect(await leaseEnd()).not.toBe(first), 10_000);
    product.advance(60);
    expect((await chat.attempt('Hello.')).status).toBe(409);
    held.release();
    expect((await slow).finished).toBe(true);
  });

  it('ends at a stop, keeps what it has written, and lets the next one start at once', async () => {
    const { product, chat } = await startProduct();
    product.replyNext(SLOW);
    const stopped = chat.attempt('Hello.');
    await modelIsCalled(product);
    await chat.call('POST', '/stop');
    const next = await chat.say('Go on.');
    const { reply, finished } = await stopped;
    expect([finished, reply.length > 0, reply.length < SLOW.text.length]).toEqual([true, true, true]);
    expect(promptText(next.first)).toContain(reply);
    expect((await chat.call('GET', '/ledger')).turns[0]).toMatchObject({
      status: 'stopped',
      calls: [{ estimated: true }],
    });
  });

  it('stores nothing of a read that ends after its conversation was deleted', async () => {
    const held = heldReply();
    const slice = vi.fn(() => held.promise.then(() => makePdf(['Fees'])));
    const { product, chat } = await startProduct({}, { parsers: { ...parsers, slice } });
    product.readNext({ page_range: { start: 1, end: 1 }, as: 'pdf' });
    const turn = chat.attempt('Hello.', [await chat.upload('a.pdf', makePdf(['Fees', 'Tides']))]);
    await vi.waitFor(() => expect(slice).toHaveBeenCalled(), 10_000);
    await chat.call('DELETE', '');
    await turn;
    await product.stack.turnsEnded();
    held.release();
    await product.conversation().say('A whole turn later.');
    expect(product.stack.objects.keys('')).toEqual([]);
  });

  it('is finished and stored after its client has gone', async () => {
    const { product, chat } = await startProduct();
    const held = heldReply();
    product.replyNext(held.promise);
    const client = new AbortController();
    await chat.begin('Hello.', [], { signal: client.signal });
    client.abort();
    held.release();
    await product.stack.turnsEnded();
    expect(JSON.stringify(await chat.call('GET', ''))).toContain('At last.');
  });

  it("ends with an error before the Lambda's deadline", async () => {
    const { product, chat } = await startProduct({}, { timeoutMs: 11_000 });
    product.replyNext(heldReply().promise);
    expect((await chat.attempt('Hello.')).error).toMatch(/ran out of time/);
    expect(await statusesOf(chat)).toEqual(['failed']);
  });
});

describe('with a retention period', () => {
  it('a conversation that has expired starts afresh, although its rows still linger', async () => {
    const { product, chat } = await startProduct({ RETENTION_DAYS: 1 });
    await chat.say('The word is bollard.', [inline('a.txt', 'Fees')]);
    product.advance(90_000);
    expect((await chat.request('GET', '')).status).toBe(404);
    expect(promptText((await chat.say('Hello.')).first)).not.toMatch(/bollard|Fees/);
    expect((await chat.call('GET', '')).title).toBe('Hello.');
  });

  it('a conversation that is kept alive by its uploads outlasts its turns, and expired files free their places', async () => {
    const { product, chat } = await startProduct({ RETENTION_DAYS: 1 });
    const declare = () => chat.call('POST', '/uploads', { filename: 'a.txt', size: 1 });
    await chat.say('The word is bollard.');
    for (const _ of range(1, 199)) await declare();
    product.advance(50_000);
    await declare();
    await expect(declare()).rejects.toThrow(/413.*200 files/);
    product.advance(50_000);
    await declare();
    expect(promptText((await chat.say('Hello.')).first)).not.toContain('bollard');
  });
});

describe('a message', () => {
  it('replaces its turn and all later ones when it is edited or regenerated, and their cost stays in the ledger', async () => {
    const { chat } = await startProduct();
    await chat.say('First.');
    const { id } = await chat.say('Second.');
    await chat.say('Third.');
    await chat.say('Second, edited.', [], { id, messageId: id });
    const { first } = await chat.say('Second, edited.', [], { id, trigger: 'regenerate-message' });
    expect(first.messages.map(({ content }) => content[0].text)).toEqual(['First.', 'Noted.', 'Second, edited.']);
    expect((await chat.call('GET', '')).messages).toHaveLength(4);
    expect((await chat.call('GET', '/ledger')).totals).toMatchObject({ turns: 5, calls: 5, regenerates: 2 });
  });

  it('that is regenerated finds the cache as warm as the turn that it replaces left it', async () => {
    const { product, chat } = await startProduct();
    await chat.say('Hello.', [inline('a.md', report(30_000))]);
    product.advance(240);
    const { id, first } = await chat.say('Second.');
    product.advance(120);
    expect((await chat.say('Second.', [], { id, trigger: 'regenerate-message' })).first).toEqual(first);
  });

  it('keeps every byte of a percent-encoded file', async () => {
    const { chat } = await startProduct();
    await chat.say('Hello.', [{ filename: 'a.txt', url: 'data:text/plain,Caf%E9 at 5%' }]);
    const [{ uploadId }] = (await chat.call('GET', '/uploads')).uploads;
    const stored = await (await chat.request('GET', `/uploads/${uploadId}/file`)).arrayBuffer();
    expect(Buffer.from(stored)).toEqual(Buffer.from('Café at 5%', 'latin1'));
  });

  it('over the cap is cut, and all of it becomes an upload whose digest follows the marker', async () => {
    const { chat } = await startProduct({ MAX_MESSAGE_TOKENS: 200 });
    const { first } = await chat.say([`{\\rtf1 Größe ${prose(4000)}`, 'The last word is Überseehafen.']);
    expect(promptText(first)).toMatch(/truncated — original was \d+ tokens.*content omitted.*<document-digest/s);
    expect((await chat.read({ pattern: 'Überseehafen' })).text).toContain('The last word is Überseehafen.');
  });

  it('over the cap is refused where the rest of it cannot be kept', async () => {
    const { chat } = await startProduct({ MAX_MESSAGE_TOKENS: 200 });
    expect(await chat.attempt('\ue000'.repeat(900) + '\x01'.repeat(900))).toMatchObject({
      status: 415,
      error: expect.stringMatching(/too long to keep/),
    });
  });

  it('with a failed, an empty and an unknown file names each with its cause to both sides', async () => {
    const { chat } = await startProduct();
    const files = [
      inline('broken.pdf', '%PDF-1.4 no more'),
      inline('empty.txt', ''),
      { filename: 'lost.pdf', uploadId: 'u0' },
    ];
    const { chunks, first } = await chat.say('Hello.', files);
    const errors = chunks.filter(({ type }) => type === 'data-file-error').map(({ data }) => data);
    expect(errors.map(({ filename, code }) => `${filename} ${code}`)).toEqual([
      'broken.pdf broken_file',
      'empty.txt empty_file',
      'lost.pdf not_found',
    ]);
    for (const { filename, message } of errors)
      expect(promptText(first)).toMatch(new RegExp(`${filename}.*${message.slice(0, 15)}`));
  });

  it("is refused with the time of the reset once the user's day is spent, and is not stored", async () => {
    const { product, chat } = await startProduct({ USER_DAILY_USD: 0.05 });
    product.chat = () => ({ text: prose(12_000) });
    await chat.say('Hello.');
    expect(await chat.attempt('Hello.')).toMatchObject({
      status: 429,
      error: expect.stringMatching(/\$0\.05.*T00:00:00/),
    });
    expect(await statusesOf(chat)).toEqual(['complete']);
    await product.conversation('second-user').say('Hello.');
    product.advance(86_400);
    await chat.say('Hello.');
  });
});

describe('the storage round trips in sequence', () => {
  it('are four before a warm turn calls the model, with a new digest to search, and two for a round of reads', async () => {
    const faults = storageFaults();
    const { product, chat } = await startProduct({}, faults.options);
    const file = await chat.upload('long.md', report(120_000, 'The dredger is called Maud.'));
    await chat.say('Hello.');
    const trips = [];
    product.chat = () => {
      // The look for a stop runs beside the turn, and is its only GetItem.
      trips.push(roundTrips(faults.calls.splice(0).filter(({ name }) => name !== 'GetItem')));
      return trips.length === 1 ? { reads: [{ pattern: 'Maud' }, { query: 'tide' }] } : { text: 'Maud.' };
    };
    // With a delay, calls that are made together overlap however fast the stand-ins answer.
    faults.arm({ before: () => new Promise((resolve) => setTimeout(resolve, 100)) });
    expect(promptText((await chat.say('What is the dredger called?', [file])).first)).toContain('Maud');
    expect(trips).toEqual([4, 2]);
  });

  it('are four with a library too, since the model does not wait for its excerpts to be stored', async () => {
    const faults = storageFaults();
    const { product, chat } = await startProduct({}, faults.options);
    const library = await product.library();
    await library.upload('long.md', report(120_000, 'The dredger is called Maud.'));
    await chat.say('Hello.', [], { libraries: [library.id] });
    const ended = [];
    let modelWasCalled: () => void;
    const held = new Promise<void>((resolve) => {
      modelWasCalled = resolve;
    });
    product.chat = () => {
      ended.push(...faults.calls.filter((call) => call.ended < Infinity && call.name !== 'GetItem'));
      modelWasCalled();
      return { text: 'Maud.' };
    };
    faults.arm({
      before: ({ name }) => (name === 'BatchWriteItem' ? held : new Promise((resolve) => setTimeout(resolve, 100))),
    });
    expect(promptText((await chat.say('What is the dredger called?')).first)).toContain('Maud');
    expect(roundTrips(ended)).toBe(4);
    expect(faults.calls.map(({ name }) => name)).toContain('BatchWriteItem');
  });
});
