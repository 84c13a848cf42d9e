import fc from 'fast-check';
import { expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { searchTextOf } from '../../../../shared/reading/search/fold.ts';
import { searchFor } from '../../../../shared/reading/search/occurrences.ts';
import { parseQuery } from '../../../../shared/reading/search/terms.ts';
import { mayHaveWordStart } from '../../../../shared/reading/search/word-starts.ts';

const pagesOf = (texts: string[]) =>
  searchTextOf({ pages: texts.map((text) => ({ text: `${text} and the rest` })), sections: [], captions: [] } as any);

it('a search finds the same with the filter of word starts as without it', () => {
  const word = fc.string({ unit: fc.constantFrom(...'abSéßж1-'), minLength: 3, maxLength: 6 });
  const texts = fc.array(
    fc.array(word, { maxLength: 5 }).map((words) => words.join(' ')),
    { minLength: 33, maxLength: 70 },
  );
  const finds = fc.property(texts, (all) => {
    const pages = pagesOf(all);
    const unfiltered = pages.map((page) => ({ ...page, wordStarts: undefined }));
    for (const term of parseQuery(all.join(' ')).terms) {
      expect(searchFor(term, pages).found).toEqual(searchFor(term, unfiltered).found);
    }
  });
  fc.assert(finds, { seed: 1, numRuns: 15 });
});

it('the filter rules out the pages that have a word only inside another, or not at all', () => {
  const pages = pagesOf(range(1, 70).map((page) => (page % 32 ? 'A parent company' : 'Rental income')));
  const candidates = range(1, 70).filter((page) => mayHaveWordStart(pages[page - 1].wordStarts, 'rent'));
  expect(candidates).toEqual([32, 64]);
});
