import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { heldReply, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { prose } from '../../support/prose.ts';

const TITAN = 'amazon.titan-embed-text-v2:0';
const FACT = 'The salary is 4,217 crowns.';
const PARTS = 6;
const HANDBOOK = range(1, PARTS)
  .map((part) => `# Part ${part}\n\n${part === 2 ? FACT : ''}\n${prose(2400, part)}`)
  .join('\n\n');

/** A model that knows one subject. */
const vectorOf = (text) => [Number(/salary|earn/.test(text)), 0.5];
const failure = (name, message = 'No.') => ({ error: { name, message } });

async function start(settings = {}) {
  const model = { texts: [], reply: vectorOf as any };
  const embed = (text) => model.reply(text, model.texts.push(text));
  const all = { WHOLE_DOCUMENT_TOKENS: 100, ...settings };
  const { product, chat } = await startProduct(all, { embed });
  const metric = (name) => product.logs.reduce((sum, line) => sum + (line[name] ?? 0), 0);
  const vectorKeys = () => product.stack.objects.keys('').filter((key) => key.includes('/vectors-'));
  const found = async (query) => (await chat.read({ query })).text;
  return { product, chat, model, metric, vectorKeys, found };
}

it('finds a file by meaning in excerpts and reads, bills it, and deletes the vectors with the file', async () => {
  const { product, chat, model, metric, vectorKeys } = await start();
  const file = await chat.upload('handbook.md', HANDBOOK);
  expect([file.enriched, metric('PassagesEmbedded')]).toEqual([true, model.texts.length]);

  model.texts.length = 0;
  product.readNext({ query: 'What do I earn?' });
  const { first, last } = await chat.say('What do I earn?', [file]);
  expect(promptText(first)).toContain(FACT);
  expect(promptText(last).split(FACT)).toHaveLength(3);
  expect(model.texts).toEqual(['What do I earn?']);

  const { turns, totals } = await chat.call('GET', '/ledger');
  expect(turns[0].calls.filter(({ purpose }) => purpose === 'embedding')).toMatchObject([
    { modelId: TITAN, inputTokens: 4 },
  ]);
  expect(totals.costUsd).toBeCloseTo(metric('ModelCostUsd'), 9);

  expect(vectorKeys()).toHaveLength(1);
  await chat.call('DELETE', `/uploads/${file.uploadId}`);
  expect(vectorKeys()).toEqual([]);
  expect((await chat.call('GET', '/ledger')).totals.costUsd).toBe(totals.costUsd);
});

it.each(['us.cohere.embed-v4:0', 'cohere.embed-multilingual-v3'])('speaks the format of %s', async (id) => {
  const { chat, found } = await start({ EMBEDDING_MODEL_ID: id });
  await chat.upload('handbook.md', HANDBOOK);
  expect(await found('earn')).toContain(FACT);
});

it('waits out throttling, and after a restart goes on where it was', async () => {
  const { product, chat, model, found, vectorKeys } = await start();
  const held = heldReply();
  const reached = heldReply();
  let attempts = 0;
  model.reply = (text) => {
    if (!text.includes('Part 4')) return vectorOf(text);
    // Seven attempts use up the first stretch, which stores three parts.
    if (++attempts <= 7) return failure('ThrottlingException');
    reached.release();
    return held.promise;
  };
  await chat.post('handbook.md', HANDBOOK);
  await reached.promise;
  expect(await found('earn')).toContain(FACT);

  model.reply = vectorOf;
  await product.restart();
  await product.stack.idle();
  const timesEmbedded = (words) => model.texts.filter((text) => text.includes(words)).length;
  expect(timesEmbedded('Part 2')).toBe(1);
  // The call that the restart cut off may have been sent once more before its process ended.
  expect(timesEmbedded('Part 4')).toBeOneOf([9, 10]);
  expect((await chat.call('GET', '/uploads')).uploads[0].enriched).toBe(true);
  expect(vectorKeys()).toHaveLength(1);
});

it('asks a model that refuses only once in a while, and goes by words', async () => {
  const { product, chat, model, metric, found } = await start();
  model.reply = () => failure('AccessDeniedException');
  const files = [await chat.upload('one.md', HANDBOOK), await chat.upload('two.md', HANDBOOK)];
  expect(files.map(({ enriched }) => enriched)).toEqual([true, true]);
  expect([model.texts.length, metric('EmbeddingsRefused'), metric('EmbeddingsIncomplete')]).toEqual([1, 1, 2]);
  expect(await found('salary')).toContain(FACT);

  model.reply = vectorOf;
  product.advance(601);
  await chat.upload('three.md', HANDBOOK);
  expect(await found('earn')).toContain(FACT);
});

it("counts a file's embeddings against the user's day", async () => {
  const { chat } = await start();
  await chat.upload('handbook.md', HANDBOOK);
  const [{ today }, { totals }] = [await chat.call('GET', '/api/me'), await chat.call('GET', '/ledger')];
  // The day is counted in millionths of a dollar, and these embeddings cost about 70.
  expect(today.spentUsd).toBeCloseTo(totals.costUsd, 5);
});

it("embeds nothing past the user's daily limit", async () => {
  const { chat, model } = await start({ USER_DAILY_USD: 0.00001 });
  expect((await chat.upload('handbook.md', HANDBOOK)).enriched).toBe(true);
  expect(model.texts).toEqual([]);
});

describe('a query', () => {
  it.each([
    ['never answers', () => heldReply().promise],
    ['is throttled', () => failure('ThrottlingException')],
  ])('whose model %s goes by words, and the third does not ask', async (_, reply) => {
    const { chat, model, metric } = await start();
    const file = await chat.upload('handbook.md', HANDBOOK);
    model.reply = reply;
    expect(promptText((await chat.say('What is the salary?', [file])).first)).toContain(FACT);
    await chat.say('Is the salary high?');
    await chat.say('Who sets the salary?');
    expect(model.texts).not.toContain('Who sets the salary?');
    expect(metric('QueriesNotEmbedded')).toBe(2);
  });
});
