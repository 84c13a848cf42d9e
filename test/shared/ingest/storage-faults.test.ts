import { describe, expect, it } from 'vitest';
import { startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { report } from '../../support/prose.ts';
import { FAULTS, storageFaults } from '../../support/storage-faults.ts';

const SECRET = report(7000, 'The safe opens with 77-kittiwake.');

/**
 * Runs `work` with the fault at its first storage call, then at its second, and so on until it has no more.
 * `meanwhile` looks at the product before the queues have mended anything, and `check` afterwards.
 */
async function atEachCall(fault, { before, work, meanwhile, check }: any) {
  const faults = storageFaults();
  const { product } = await startProduct({ WHOLE_DOCUMENT_TOKENS: 0 }, faults.options);
  const { objects, queues, idle, turnsEnded } = product.stack;
  let at = 0;
  for (let struck = true; struck; at++) {
    const chat = product.conversation();
    const given = await before?.(chat, product);
    queues.cleanup.pause();
    faults.arm({ fault, at });
    const outcome = await work(chat, given, product).catch(() => undefined);
    for (const settled of [turnsEnded, () => queues.complete.idle(), () => queues.enrich.idle()]) await settled();
    struck = faults.heal();
    const seen = await meanwhile?.(chat, outcome, given, product);

    // After a crash SQS delivers its messages again, and a lease lapses.
    queues.cleanup.resume();
    for (const key of objects.keys('incoming/')) await queues.complete.send(key);
    for (const key of objects.keys('enrich/')) await queues.enrich.send(key);
    await idle();
    if (fault !== 'repeat') product.advance(91);
    if (fault === 'repeat' || !struck) expect(outcome, `call ${at}`).toBeTruthy();
    expect(
      objects.keys('').filter((key) => !key.startsWith('data/')),
      `call ${at}`,
    ).toEqual([]);
    await check(chat, seen ?? outcome, given, product);

    // Whatever the fault has left belongs to the conversation, and goes with it.
    await chat.request('DELETE', '');
    await idle();
    expect(await product.everythingStored(), `call ${at}`).not.toMatch(new RegExp(`kittiwake|safe|${chat.id}`));
  }
  expect(at).toBeGreaterThan(4);
}

async function conversationWithRead(chat, product) {
  const file = await chat.upload('safe.md', SECRET);
  product.readNext({ pattern: 'kittiwake' });
  await chat.say('Hello.', [file]);
  return file;
}

/** For each way to a file, whether it still leads there. */
async function waysTo(chat, { uploadId }) {
  const shows = async (word, ...request) => (await (await chat.request(...request)).text()).includes(word);
  return new Set(
    await Promise.all([
      shows('safe.md', 'GET', '/uploads'),
      shows('safe.md', 'GET', `/uploads/${uploadId}`),
      shows('kittiwake', 'GET', `/uploads/${uploadId}/file`),
      shows('kittiwake', 'POST', '/read', { upload_id: uploadId, pattern: 'opens with' }),
    ]),
  );
}

describe.each(FAULTS)('with a %s at each storage call in turn', (fault) => {
  it('an upload whose bytes were accepted becomes ready and readable, and no other leaves an object', () =>
    atEachCall(fault, {
      work: (chat) => chat.post('safe.md', SECRET),
      async check(chat, accepted, _, product) {
        if (!accepted) return expect(product.stack.objects.keys('')).toEqual([]);
        expect(await chat.call('GET', `/uploads/${accepted.uploadId}`)).toMatchObject({
          status: 'ready',
          enriched: true,
        });
        expect((await chat.read({ upload_id: accepted.uploadId, pattern: 'opens with' })).text).toContain('kittiwake');
      },
    }));

  it('a turn keeps all that it acknowledged, and the next one works', () =>
    atEachCall(fault, {
      before: (chat) => chat.upload('safe.md', SECRET),
      async work(chat, file, product) {
        product.chat = ({ messages }) =>
          messages.length === 1 ? { reads: [{ pattern: 'kittiwake' }] } : { text: 'It is a bird.' };
        return chat.attempt('How does the safe open?', [file]);
      },
      async check(chat, turn, file, product) {
        product.chat = () => ({ text: 'Noted.' });
        const text = promptText((await chat.say('Hello.')).first);
        if (fault === 'repeat') expect(turn.finished).toBe(true);
        if (turn.finished) expect(text).toContain('It is a bird.');
        if (turn.status !== 200) return;
        expect(text).toContain('How does the safe open?');
        expect((await chat.call('GET', `/uploads/${file.uploadId}`)).draft).toBeUndefined();
      },
    }));

  it.each([
    ['an upload', ({ uploadId }) => `/uploads/${uploadId}`],
    ['a conversation', () => ''],
  ])('deleting %s changes nothing, or hides it at once and is finished without another request', (_, pathOf) =>
    atEachCall(fault, {
      before: conversationWithRead,
      work: async (chat, file) => (await chat.request('DELETE', pathOf(file))).status,
      async meanwhile(chat, status, file, product) {
        const [isShown, ...disagreeing] = await waysTo(chat, file);
        expect(disagreeing).toEqual([]);
        if (fault === 'repeat') expect(status).toBe(204);
        if (isShown) expect(status).toBe(500);
        if (status === 204) expect(await product.everythingStored()).not.toContain('77-kittiwake');
        return { isShown };
      },
      async check(chat, { isShown }, file, product) {
        if (isShown) return expect(await waysTo(chat, file)).toEqual(new Set([true]));
        expect(await product.everythingStored()).not.toContain('77-kittiwake');
        expect(promptText((await chat.say('Hello.')).first)).not.toContain('77-kittiwake');
      },
    }),
  );
});
