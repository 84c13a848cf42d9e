import { expect, it } from 'vitest';
import { startProduct } from '../../support/product.ts';
import { prose } from '../../support/prose.ts';

it('says why a document is not whole, both before and after the turn that offloads it', async () => {
  const { product, chat } = await startProduct({ WHOLE_DOCUMENT_TOKENS: 10_000 });
  const files = async () =>
    (await chat.call('GET', '/context')).blocks.flatMap(({ kind, form, reason }) =>
      kind === 'attachment' ? `${form} ${reason ?? ''}`.trim() : [],
    );
  await chat.say('Hello.', [
    await chat.upload('fits.txt', prose(28_000)),
    await chat.upload('long.txt', prose(60_000)),
  ]);
  expect(await files()).toEqual(['text', 'digest too_long']);
  product.advance(400);
  expect(await files()).toEqual(['digest cold', 'digest too_long']);
  await chat.say('Again.');
  expect(await files()).toEqual(['digest cold', 'digest too_long']);
});
