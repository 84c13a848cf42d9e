import { describe, expect, it } from 'vitest';
import { heldReply, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { report } from '../../support/prose.ts';
import { FAULTS, storageFaults } from '../../support/storage-faults.ts';

const SECRET = report(7000, 'The safe opens with 77-kittiwake.');

/**
 * Plays `story` again and again. Each piece of work that it passes to `strike` meets the fault at its first storage
 * call, then at its second, and so on until none has any more. A story ends with its conversation deleted.
 */
async function atEachCall(fault, story) {
  const faults = storageFaults();
  const { product } = await startProduct({ WHOLE_DOCUMENT_TOKENS: 0 }, faults.options);
  const { objects, queues, idle, turnsEnded } = product.stack;
  let at = 0;
  let lastStruck = -1;

  /** `meanwhile` looks at the product before the queues have mended anything. */
  async function strike(work, meanwhile?) {
    queues.cleanup.pause();
    faults.arm({ fault, at });
    const outcome = await work().catch(() => undefined);
    for (const settled of [turnsEnded, () => queues.complete.idle(), () => queues.enrich.idle()]) await settled();
    const struck = faults.heal();
    if (struck) lastStruck = at;
    const mustSucceed = fault === 'repeat' || !struck;
    if (mustSucceed) expect(outcome, `call ${at}`).toBeTruthy();
    const seen = await meanwhile?.(outcome);

    // After a crash SQS delivers its messages again, and a lease lapses.
    queues.cleanup.resume();
    for (const key of objects.keys('incoming/')) await queues.complete.send(key);
    for (const key of objects.keys('enrich/')) await queues.enrich.send(key);
    await idle();
    if (!mustSucceed) product.advance(91);
    expect(objects.keys('').join('\n'), `call ${at}`).not.toMatch(/^(?!data\/|libraries\/)./m);
    return { outcome, seen, struck, mustSucceed };
  }

  for (; at === lastStruck + 1; at++) {
    const chat = product.conversation();
    await story({ product, chat, strike });
    await idle();
    expect(await product.everythingStored(), `call ${at}`).not.toMatch(new RegExp(`kittiwake|safe|${chat.id}`));
  }
  expect(at).toBeGreaterThan(10);
}

/** Whether the routes still lead to the file. They must all agree. */
async function isShown(chat, { uploadId }) {
  const shows = async (word, ...request) => (await (await chat.request(...request)).text()).includes(word);
  const answers = await Promise.all([
    shows(uploadId, 'GET', '/uploads'),
    shows('kittiwake', 'GET', `/uploads/${uploadId}/file`),
    shows('kittiwake', 'POST', '/read', { upload_id: uploadId, pattern: 'opens with' }),
  ]);
  expect(new Set(answers).size).toBe(1);
  return answers[0];
}

/** A deletion fails and changes nothing, or it hides the file at once and is finished without another request. */
async function strikeDeletion({ product, chat, strike }, path, file) {
  const { outcome, seen, struck, mustSucceed } = await strike(
    async () => (await chat.request('DELETE', path)).status,
    async (status) => {
      if (status === 204) expect(await product.everythingStored()).not.toContain('77-kittiwake');
      return isShown(chat, file);
    },
  );
  if (mustSucceed) expect(outcome).toBe(204);
  if (seen) {
    expect([outcome, await isShown(chat, file)]).toEqual([500, true]);
    await chat.call('DELETE', path);
  }
  expect(await product.everythingStored()).not.toContain('77-kittiwake');
  return struck;
}

describe.each(FAULTS)('with a %s at each storage call in turn', { timeout: 300_000 }, (fault) => {
  it('an upload whose bytes were accepted becomes readable, and its deletion leaves nothing of it', () => {
    let deletionHasMoreCalls = true;
    return atEachCall(fault, async (scene) => {
      const { product, chat, strike } = scene;
      const { outcome: accepted } = await strike(() => chat.post('safe.md', SECRET));
      if (!accepted) expect(product.stack.objects.keys('')).toEqual([]);
      const file = accepted ?? (await chat.upload('safe.md', SECRET));
      expect(await chat.call('GET', `/uploads/${file.uploadId}`)).toMatchObject({ status: 'ready', enriched: true });
      expect((await chat.read({ upload_id: file.uploadId, pattern: 'opens with' })).text).toContain('kittiwake');

      if (deletionHasMoreCalls) {
        product.readNext({ upload_id: file.uploadId, pattern: 'kittiwake' });
        await chat.say('Hello.', [file]);
        deletionHasMoreCalls = await strikeDeletion(scene, `/uploads/${file.uploadId}`, file);
        expect(promptText((await chat.say('Hello.')).first)).not.toContain('77-kittiwake');
      }
      await chat.call('DELETE', '');
    });
  });

  it("a turn keeps all that it acknowledged, the next one works, and the conversation's deletion leaves nothing", () =>
    atEachCall(fault, async (scene) => {
      const { product, chat, strike } = scene;
      const file = await chat.upload('safe.md', SECRET);
      product.chat = ({ messages }) =>
        messages.length === 1 ? { reads: [{ pattern: 'kittiwake' }] } : { text: 'It is a bird.' };
      const { outcome: turn, mustSucceed } = await strike(() => chat.attempt('How does the safe open?', [file]));

      product.chat = () => ({ text: 'Noted.' });
      const text = promptText((await chat.say('Hello.')).first);
      if (mustSucceed) expect(turn.finished).toBe(true);
      if (turn.finished) expect(text).toContain('It is a bird.');
      if (turn.status === 200) {
        expect(text).toContain('How does the safe open?');
        expect((await chat.call('GET', `/uploads/${file.uploadId}`)).draft).toBeUndefined();
      }
      await strikeDeletion(scene, '', file);
    }));
});

/** Each of these stories takes seconds, so all their variants are left to a longer search. */
const allOrFirst = (...variants) => (process.env.FUZZ_RUNS ? variants : variants.slice(0, 1));

describe.each(allOrFirst('crash', 'fail', 'repeat'))(
  'with a %s at each storage call, text from a library',
  { timeout: 300_000 },
  (fault) => {
    const SHORT = 'The safe opens with 77-kittiwake.';

    it.each(allOrFirst('file', 'library'))(
      "leaves another user's conversation with its %s, while a turn is running",
      (what) =>
        atEachCall(fault, async ({ product, chat, strike }) => {
          const library = await product.library({ readers: ['*'] }, 'owner');
          const file = await library.upload('safe.txt', SHORT);
          const path = what === 'file' ? `/uploads/${file.uploadId}` : '';
          const [reached, held] = [
            heldReply(),
            heldReply({ reads: [{ upload_id: file.uploadId, pages: '1' }] } as any),
          ];
          product.chat = () => {
            product.chat = () => ({ text: 'Noted.' });
            reached.release();
            return held.promise;
          };
          const turn = chat.attempt('How does the safe open?', [], { libraries: [library.id] });
          await reached.promise;
          const { outcome, seen } = await strike(
            async () => {
              const { status } = await library.request('DELETE', path).finally(held.release);
              await turn;
              return status;
            },
            () => isShown(library, file),
          );
          if (seen) {
            expect(outcome).toBe(500);
            await library.call('DELETE', path);
          }
          expect(await product.everythingStored()).not.toContain('77-kittiwake');
          await chat.call('DELETE', '');
          await library.request('DELETE', '');
        }),
    );

    it.runIf(process.env.FUZZ_RUNS)('is copied from a conversation whole or not at all', () =>
      atEachCall(fault, async ({ product, chat, strike }) => {
        const library = await product.library();
        const from = { conversationId: chat.id, uploadId: (await chat.upload('safe.txt', SHORT)).uploadId };
        await strike(() => library.call('POST', '/copies', from));
        const copy = await library.call('POST', '/copies', from);
        await chat.call('DELETE', '');
        expect(await isShown(library, copy)).toBe(true);
        await library.call('DELETE', '');
      }),
    );

    it('is found by a deletion, however far the turn that drew on it had come', () =>
      atEachCall(fault, async ({ product, chat, strike }) => {
        const library = await product.library({ readers: ['*'] }, 'owner');
        await library.upload('safe.txt', SHORT);
        await strike(() => chat.attempt('How does the safe open?', [], { libraries: [library.id] }));
        await library.call('DELETE', '');
        expect(await product.everythingStored()).not.toContain('77-kittiwake');
        await chat.request('DELETE', '');
      }));
  },
);

it(
  "with a crash at each storage call, a user's deletion finishes without them or changes nothing",
  { timeout: 300_000 },
  () =>
    atEachCall('crash', async ({ product, chat, strike }) => {
      await chat.say('The safe opens with 77-kittiwake.');
      await product.library({ name: 'On the safe', readers: ['*'] });
      const { outcome } = await strike(async () => (await chat.request('DELETE', '/api/me')).status);
      const { conversations, libraries } = (await chat.call('GET', '/api/me')).stored;
      if (conversations + libraries === 0) return;
      expect([outcome, conversations, libraries]).toEqual([500, 1, 1]);
      await chat.call('DELETE', '/api/me');
    }),
);
