import { expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { buildPdf, linesFrom } from '../../support/pdf.ts';
import { startProduct } from '../../support/product.ts';
import { extendsPrompt, imagesIn, promptText } from '../../support/prompts.ts';
import { prose } from '../../support/prose.ts';

it("sends a figure's picture with the question once, follows up on it, and lets it go with the excerpts", async () => {
  const { product, chat } = await startProduct({ WHOLE_DOCUMENT_TOKENS: 100, NATIVE_DOCUMENT_TOKENS: 0 });
  const image = {
    pixels: Uint8Array.from(range(1, 64), (value) => (37 * value) % 256),
    width: 8,
    height: 8,
    box: [100, 100, 400, 300],
  };
  const facts = { 2: 'Figure 1: Lanterns by month', 4: 'Wages in 2023', 6: 'Fuel in 2024', 8: 'Wages in 2024' };
  const pages = range(1, 8).map((page) => ({
    texts: linesFrom(`${facts[page] ?? ''}\n${prose(page === 2 ? 300 : 2000, page)}`),
    image: page === 2 ? image : undefined,
  }));
  const file = await chat.upload('report.pdf', buildPdf(pages));

  const { first } = await chat.say('What does the chart of lanterns show?', [file]);
  const { content } = first.messages[0];
  expect(content[content.findIndex((block) => block.image) - 1].text).toMatch(/number="2"[^<]*<\/page>$/);

  const again = await chat.say('What does Figure 1 show?');
  expect([imagesIn(again.first).length, extendsPrompt(first, again.first)]).toEqual([1, true]);

  product.advance(3600);
  expect(imagesIn((await chat.say('What were the wages in 2023?')).first)).toEqual([]);
  const followUp = (await chat.say('And in 2024?')).first.messages.at(-1);
  expect(/<page [^>]*number="(\d)"/.exec(promptText({ messages: [followUp] }))[1]).toBe('8');
});
