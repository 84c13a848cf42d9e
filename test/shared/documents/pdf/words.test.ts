import { expect, it } from 'vitest';
import { wordsOf } from '../../../../shared/documents/pdf/words.ts';
import { buildPdf } from '../../../support/pdf.ts';

const texts = [{ text: 'Harbour fees', x: 306, y: 594, size: 12 }];
const pdf = buildPdf([{ texts }, { texts, entries: '/Rotate 90' }, {}]);

it("places each word on the page's picture, however the page is turned", () => {
  const [upright, turned] = [wordsOf(pdf, 1), wordsOf(pdf, 2)];
  expect(upright.map(({ text }) => text)).toEqual(['Harbour', 'fees']);
  expect(upright[0]).toMatchObject({ left: expect.closeTo(0.5), bottom: expect.closeTo(0.25) });
  expect(upright[1]!.left).toBeGreaterThan(upright[0]!.right);
  expect(turned[0]).toMatchObject({ top: expect.closeTo(0.5), left: expect.closeTo(0.75) });
  expect(wordsOf(pdf, 3)).toEqual([]);
});
