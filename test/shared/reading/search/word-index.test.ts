import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { unitsOf } from '../../../../shared/reading/search/characters.ts';
import { searchTextOf } from '../../../../shared/reading/search/fold.ts';
import { compileNeedles, findNeedles } from '../../../../shared/reading/search/needles.ts';
import { searchFor } from '../../../../shared/reading/search/occurrences.ts';
import { mentionTermOf } from '../../../../shared/reading/search/references.ts';
import { parseQuery } from '../../../../shared/reading/search/terms.ts';
import { wordIndexOf } from '../../../../shared/reading/search/word-index.ts';
import { filler, read, upload } from '../shelf.ts';

const pagesOf = (texts: string[]) => searchTextOf(upload('file', texts).document as any);

/** For each page, the text of each term's occurrences, with their places and strengths. */
function occurrencesOf(query: string, documents: string[][], usesIndex: boolean) {
  const terms = [...parseQuery(query).terms, mentionTermOf(query.toLowerCase())];
  const pages: { text: string }[][] = [];
  searchFor(terms, documents.map(pagesOf), usesIndex).forEachPage(({ cased }, _, found) => {
    const spans = found.flatMap(({ inText }) => inText.list());
    pages.push(spans.map((span) => ({ ...span, text: cased.slice(span.start, span.end) })));
  });
  return pages;
}

describe('the index of words', () => {
  const PIECES = `rent rental parent Miete Mietvertrag vertrag Straße strasse договор договора a US U.S table
    1 12 250 1,250 1250.50 家 賃 契約 ー 𠮷 عقد العقد किराया`.split(/\s+/);
  const text = fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom('', ' ', ' ', '\n', '.', ',', '|', '-')), {
      maxLength: 25,
    })
    .map((pieces) => pieces.flat().join(''));

  it('finds just what reading the text finds, in any language and with any punctuation', () => {
    const finds = fc.property(text, fc.array(text, { maxLength: 4 }), (query, pages) => {
      const documents = ['the and with that', 'und oder aber'].map((words) => [words.repeat(20), ...pages]);
      for (const searched of [documents, documents.slice(0, 1)]) {
        expect(occurrencesOf(query, searched, true)).toEqual(occurrencesOf(query, searched, false));
      }
    });
    fc.assert(finds, { seed: 1, numRuns: 150 });
  });

  it.each([
    ['1250', 'It is 1 250, not 11,250 or 1,250,000.', ['1 250']],
    ['契約', `${filler(40)} この契\n約と契。約`, ['契\n約']],
    ['in the US', 'Tell us of the U.S. and the USA.', ['U.S']],
    ['Vertrag', 'Der Mietvertrag und die Verträge.', ['Mietvertrag', 'Verträge']],
    ['Vertrag', 'The tenant signed the Mietvertrag.', ['Mietvertrag']],
  ])('finds %j in %j', (query, page, expected) => {
    expect(occurrencesOf(query, [[page]], true)[0]?.map(({ text }) => text)).toEqual(expected);
  });

  it('lists each of many thousands of words once', () => {
    const numbers = range(1, 9000);
    const { vocabulary } = wordIndexOf(pagesOf([numbers.join('\n'), numbers.join(';')]));
    expect(vocabulary).toBe(`|${numbers.join('|')}`);
  });

  it('serves a search of millions of characters', async () => {
    const page = `The ${filler(800)}`;
    const files = range(1, 10).map((file) =>
      upload(
        `file-${file}`,
        range(1, 100).map((number) => (file === 7 && number === 40 ? 'The notice period is 9 weeks.' : page)),
      ),
    );
    const { hits } = await read(files, { query: 'notice periods at the harbour' });
    expect(hits[0]).toMatchObject({ upload_id: 'file-7', page: '40', text: 'The notice period is 9 weeks.' });
  });
});

it('every needle is found wherever it stands, also inside another and across spaces', () => {
  const needle = fc.string({ unit: fc.constantFrom(...'abc'), minLength: 1, maxLength: 4 });
  const text = fc.string({ unit: fc.constantFrom(...'abc -'), maxLength: 30 });
  const finds = fc.property(fc.array(needle, { maxLength: 6 }), text, (needles, short) => {
    // A long text is read in stretches, and this one straddles the end of the first.
    const long = '-'.repeat(4085) + short;
    const found: string[] = [];
    findNeedles(compileNeedles(needles), unitsOf(long), (...match) => found.push(match.join()));
    const expected = needles.flatMap((letters, place) =>
      Array.from(long.matchAll(new RegExp(`(?=(${[...letters].join(' *')}))`, 'g')), ({ index, 1: match = '' }) =>
        [place, index, index + match.length].join(),
      ),
    );
    expect(found.sort()).toEqual(expected.sort());
  });
  fc.assert(finds, { seed: 1, numRuns: 200 });
});
