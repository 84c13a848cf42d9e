import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range, sumOf } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { makeDocx } from '../../support/office.ts';
import { makePdf } from '../../support/pdf.ts';
import { inline, MODEL_ERROR, refusal, startProduct } from '../../support/product.ts';
import { extendsPrompt, promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';

const FILES = {
  'short.pdf': (seed) => makePdf([prose(300, seed)]),
  'long.pdf': (seed) => makePdf(range(1, 14).map((page) => prose(2500, seed + page))),
  'medium.md': (seed) => report(22_000, '', seed),
  'letter.docx': (seed) => makeDocx([{ heading: 'Letter' }, prose(900, seed)]),
  'table.csv': (seed) => `berth,fee\nnorth,${seed}\n`,
  'shot.png': (seed) => makePng(32, 32, seed),
  'broken.pdf': (seed) => `%PDF-1.4 ${seed}`,
};

const read = (as) => ({ reads: [{ upload_id: 'long.pdf', page_range: { start: 1, end: 2 }, as }, { query: 'tide' }] });
const REPLIES = {
  answer: [],
  reads: [read('text')],
  pictures: [read('image')],
  slice: [read('pdf')],
  blank: [{ text: ' ' }],
  error: [MODEL_ERROR],
  cut: [{ text: 'Half', cut: true }],
  cutAfterRead: [read('text'), { text: 'Half', reads: [{}], cut: true }],
  refused: [refusal('No.')],
  overflow: [refusal('Input is too long for requested model.')],
};

const often = (usual, ...rare) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: rare.length * 2 }, ...rare.map((value) => fc.constant(value)));
const step = fc.record({
  files: fc.array(fc.tuple(fc.constantFrom(...Object.keys(FILES)), fc.nat(2)), { maxLength: 2 }),
  characters: often(100, 5000, 12_000),
  replies: fc.oneof(fc.constant('answer'), fc.constantFrom(...Object.keys(REPLIES))),
  before: often('nothing', 'gap', 'restart', 'edit', 'delete'),
  smallModelFails: often(false, true),
});
const settings = fc.record({
  COMPACTION_TOKENS: fc.constantFrom(10_000, 100_000),
  MAX_LIVE_IMAGES: fc.constantFrom(2, 12),
  MAX_MESSAGE_TOKENS: fc.constant(2000),
});

// One test for each conversation, so that each has a product of its own. FUZZ_RUNS asks for more.
const conversations = fc.sample(
  fc.tuple(settings, fc.array(step, { minLength: 14, maxLength: 14 })),
  Math.ceil(fc.readConfigureGlobal().numRuns / 34),
);

/** The ledger names each of these as the reason when it rewrites a warm prompt. */
const LIMITS = ['images_stripped', 'compaction', 'request_refused'];

function formsSent({ messages }) {
  const earlier = { messages: messages.slice(0, -1) };
  const count = (pattern) => promptText(earlier).match(pattern)?.length ?? 0;
  return {
    digest: count(/<document-digest /g),
    shrunk: count(/\[No longer shown/g),
    removed: count(/This file was deleted/g),
  };
}

function formsViewed({ blocks }) {
  const count = (name) => blocks.filter(({ form }) => form === name).length;
  return { digest: count('digest'), shrunk: count('shrunk'), removed: count('removed') };
}

describe('a random conversation', () => {
  it.each(conversations.map((conversation, index) => [index, ...conversation]))(
    '%i keeps every rule on every turn',
    async (_, chosen: any, steps: any) => {
      const { product, chat } = await startProduct(chosen);
      let lineage = [];
      let previous;
      await chat.say('Hello.', [inline('first.txt', 'Fees')]);

      for (const [index, { files, characters, replies, before, smallModelFails }] of steps.entries()) {
        product.small = () => (smallModelFails ? MODEL_ERROR : { text: `- Capture ${product.smallCalls.length}.` });
        const viewBefore = await chat.call('GET', '/context');
        if (before === 'gap') product.advance(400);
        if (before === 'restart') {
          await product.restart();
          expect(await chat.call('GET', '/context'), 'a restart changes nothing').toEqual(viewBefore);
        }
        const doomed = before === 'delete' && (await chat.call('GET', '/uploads')).uploads.at(-1);
        if (doomed) await chat.call('DELETE', `/uploads/${doomed.uploadId}`);
        const edited = before === 'edit' ? lineage[lineage.length >> 1] : undefined;
        if (edited) lineage = lineage.slice(0, lineage.indexOf(edited));

        const attached = await Promise.all(files.map(async ([name, seed]) => inline(name, await FILES[name](seed))));
        const view = await chat.call('GET', '/context');
        if (REPLIES[replies].length) product.replyNext(...REPLIES[replies]);
        const turn = await chat.attempt(
          `step-${index}-end ${prose(characters, index)}`,
          attached,
          edited && { id: edited, messageId: edited },
        );
        await product.stack.idle();
        lineage.push(turn.id);
        expect(turn.finished, turn.error).toBe(!['error', 'cut', 'cutAfterRead'].includes(replies));

        const ledger = (await chat.call('GET', '/ledger')).turns.at(-1);
        const { messages } = await chat.call('GET', '');
        const handles = messages.flatMap(({ parts }) => parts.flatMap(({ url }) => url?.replace('upload:', '') ?? []));
        for (const handle of handles)
          expect(promptText(turn.last), 'every handle is in the prompt').toContain(`upload_id="${handle}"`);

        const limitBinds = ledger.events.some(
          ({ kind, reason }) => LIMITS.includes(kind) || ['limit', 'compaction'].includes(reason),
        );
        const isWarm = previous && !edited && !doomed && before !== 'gap' && ledger.cache !== 'idle';
        if (isWarm && ledger.cache === 'warm')
          expect(extendsPrompt(previous.last, turn.first), 'a warm turn only appends').toBe(true);
        if (isWarm && !limitBinds && view.tokens < chosen.COMPACTION_TOKENS / 2) expect(ledger.cache).toBe('warm');

        if (!edited && !limitBinds && !view.compacts && attached.length === 0 && ledger.cache !== 'rewritten') {
          expect(formsSent(turn.first), 'the view is what is then sent').toEqual(formsViewed(view));
        }
        previous = turn;
      }

      const captured = product.smallCalls.filter(
        ({ request, reply }) => promptText(request).includes('<messages>') && reply.text,
      );
      const lastSteps = captured.map(({ request }) => promptText(request).match(/step-\d+-end/g));
      const edits = steps.filter(({ before }) => before === 'edit').length;
      if (edits === 0 && !steps.some(({ before }) => before === 'delete'))
        expect(new Set(lastSteps.flat()).size, 'nothing is captured twice').toBe(
          sumOf(lastSteps, (found) => found.length),
        );
    },
  );
});
