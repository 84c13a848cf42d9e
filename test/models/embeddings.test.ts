import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TOOLS, tool } from '../aws/support/tools.ts';
import { makePdf } from '../support/pdf.ts';
import { startProduct } from '../support/product.ts';
import { promptText } from '../support/prompts.ts';

/** Each clause is a page, and shares no telling word with its question. */
const CLAUSES = [
  [
    'How much will I earn?',
    'The gross salary is 4,217 crowns, paid into a bank account on the last day of each month.',
  ],
  [
    'Can I go on vacation?',
    'Employees have twenty-five days of annual holiday leave, to be agreed with their manager.',
  ],
  [
    'What if I get the flu?',
    'Absence through illness must be reported by nine, and a doctor certifies sickness after a week.',
  ],
  ['How do I quit?', 'Either party may end the employment by resignation or dismissal, with three months of notice.'],
  ['May I bring my dog?', 'Pets and other animals are not allowed in the office.'],
  ['Where do I put my car?', 'Staff vehicles use the parking garage behind the building.'],
  ['Who pays for my flight?', 'Travel expenses, such as airline tickets and hotels, are refunded against receipts.'],
  ['Should I wear a suit?', 'The dress code is business casual clothing.'],
];

async function realModel() {
  const { env, pipeline } = createRequire(tool('transformers/package.json'))('@huggingface/transformers');
  env.cacheDir = join(TOOLS, 'models');
  const options = { dtype: 'q8', session_options: { intraOpNumThreads: 1 } };
  const extract = await pipeline('feature-extraction', 'Xenova/all-MiniLM-L6-v2', options);
  return async (text) => Array.from((await extract(text, { pooling: 'mean', normalize: true })).data);
}

it('finds each clause from a question in other words, which words alone do not', async () => {
  const handbook = makePdf(CLAUSES.map(([, clause]) => clause.replace(/, (?=\D)/, ',\n')));
  async function firstPages(chat) {
    const pages = [];
    for (const [query] of CLAUSES) pages.push(Number(/page="(\d+)"/.exec((await chat.read({ query })).text)?.[1]));
    return pages;
  }
  const right = (pages) => pages.filter((page, index) => page === index + 1).length;

  const words = await startProduct();
  await words.chat.upload('handbook.pdf', handbook);
  expect(right(await firstPages(words.chat))).toBe(0);

  const { chat } = await startProduct(
    { WHOLE_DOCUMENT_TOKENS: 0, NATIVE_DOCUMENT_TOKENS: 0 },
    { embed: await realModel() },
  );
  const file = await chat.upload('handbook.pdf', handbook);
  expect(right(await firstPages(chat))).toBe(CLAUSES.length);
  expect(promptText((await chat.say('How much will I earn?', [file])).first)).toMatch(/<hit [^>]*>The gross salary/);
});
