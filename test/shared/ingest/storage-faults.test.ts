import { describe, expect, it } from 'vitest';
import { startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { report } from '../../support/prose.ts';
import { FAULTS, storageFaults } from '../../support/storage-faults.ts';

const SECRET = report(7000, 'The safe opens with 77-kittiwake.');

/** Runs `work` with the fault at its first storage call, then at its second, and so on until it has no more. */
async function atEachCall(fault, { before = async (_chat, _product) => undefined, work, check }) {
  const faults = storageFaults();
  const { product } = await startProduct({ WHOLE_DOCUMENT_TOKENS: 0 }, faults.options);
  let at = 0;
  for (let struck = true; struck; at++) {
    const chat = product.conversation();
    const given = await before(chat, product);
    faults.arm({ fault, at });
    const outcome = await work(chat, given, product).catch(() => undefined);
    await product.stack.idle();
    struck = faults.heal();
    // After a crash SQS delivers its messages again, and a lease lapses.
    const { objects, queues } = product.stack;
    for (const key of objects.keys('incoming/')) await queues.complete.send(key);
    for (const key of objects.keys('enrich/')) await queues.enrich.send(key);
    await product.stack.idle();
    if (fault !== 'repeat') product.advance(91);
    if (fault === 'repeat' || !struck) expect(outcome, `call ${at}`).toBeTruthy();
    await check(chat, outcome, given, product);
    await chat.request('DELETE', '');
  }
  expect(at).toBeGreaterThan(4);
}

async function conversationWithRead(chat, product) {
  const file = await chat.upload('safe.md', SECRET);
  product.readNext({ pattern: 'kittiwake' });
  await chat.say('Hello.', [file]);
  return file;
}

describe.each(FAULTS)('with a %s at each storage call in turn', (fault) => {
  it('an upload whose bytes were accepted becomes ready and readable', () =>
    atEachCall(fault, {
      work: (chat) => chat.post('safe.md', SECRET),
      async check(chat, accepted) {
        if (!accepted) return;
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
      async check(chat, turn, _, product) {
        product.chat = () => ({ text: 'Noted.' });
        const text = promptText((await chat.say('Hello.')).first);
        if (fault === 'repeat') expect(turn.finished).toBe(true);
        if (turn.status === 200) expect(text).toContain('How does the safe open?');
        if (turn.finished) expect(text).toContain('It is a bird.');
      },
    }));

  it.each([
    ['an upload', ({ uploadId }) => `/uploads/${uploadId}`],
    ['a conversation', () => ''],
  ])('deleting %s is whole when it says so, and can otherwise be repeated', (_, pathOf) =>
    atEachCall(fault, {
      before: conversationWithRead,
      work: async (chat, file) => (await chat.request('DELETE', pathOf(file))).ok,
      async check(chat, acknowledged, file, product) {
        if (!acknowledged) await chat.request('DELETE', pathOf(file));
        expect(await product.everythingStored()).not.toContain('77-kittiwake');
        expect(promptText((await chat.say('Hello.')).first)).not.toContain('77-kittiwake');
      },
    }),
  );
});
