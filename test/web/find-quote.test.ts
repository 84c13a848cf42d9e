import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findQuote } from '../../web/panel/find-quote.ts';

const PAGE = `Diesel use fell by 23% in 2025, to 6.1 million litres. Two battery ferries took over the inner
routes in March. The fuel bill fell by less, since prices rose in the autumn. The board expects a further fall.

| Route | Crossings | Tonnes |
|---|---|---|
| Inner islands | 14,210 | 1,240 |
| North sound | 5,840 | 1,240 |

渡轮每天中午出发。`;

const marked = (claim: string, page = PAGE) => findQuote(claim, page).map(({ start, end }) => page.slice(start, end));

test.for([
  ['“two battery ferries took over the inner routes”', ['Two battery ferries took over the inner\nroutes']],
  ['In 2025 consumption was 6.1 million litres', ['in 2025, to 6.1 million litres']],
  ['The North sound emitted 1240 tonnes', ['North sound | 5,840 | 1,240']],
  ['每天中午出发', ['每天中午出发']],
  ['The captain is over the moon, since he won', []],
  ['', []],
] as const)('the claim "%s" marks %j', ([claim, quotes]) => {
  expect(marked(claim)).toEqual(quotes);
});

test('marks are in order, apart and within the page, and a quote of several words is always found', () => {
  const words = fc.array(fc.constantFrom('harbour', 'lamp', 'the', 'of', '12', 'ferry', 'noon'), { maxLength: 60 });
  fc.assert(
    fc.property(words, words, words, (before, quote, after) => {
      const page = [...before, ...quote, ...after].join(' ');
      const edges = findQuote(quote.join(' '), page).flatMap(({ start, end }) => [start, end]);
      expect([0, ...edges, page.length]).toEqual([0, ...edges, page.length].toSorted((a, b) => a - b));
      if (quote.length > 2) expect(marked(quote.join(' '), page)).toEqual([quote.join(' ')]);
    }),
  );
});
