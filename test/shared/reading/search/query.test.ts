import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { filler, read, readThrough, upload } from '../shelf.ts';

const ranking = async (query, pages, document = {}) =>
  (await read([upload('doc', pages, document)], { query })).hits.map(({ page }) => Number(page));
const padded = (words) => `${filler(30)} ${words} ${filler(30)}`;

describe('a query finds', () => {
  it.each([
    ['other forms of a word', 'policies filing', 'The policy was filed.'],
    ['a word without its accents', 'resume', 'Le RÉSUMÉ'],
    ['a word with a ligature or a loose accent', 'financiere', 'ﬁnancie\u0300re'],
    ['a year that is joined to letters', 'FY2019', 'fiscal 2019'],
    ['a number with its separators', '4,217', 'paid 4,217 crowns'],
    ['stop words, where there is nothing else', 'the will', 'Her will'],
    ['Chinese', '租金是多少？', '每月租金为三千元'],
    ['Japanese', '契約の解除について', '本契約を解除できる'],
    ['Thai', 'ค่าเช่าเท่าไร', 'ผู้เช่าต้องชำระค่าเช่าทุกเดือน'],
    ['Korean with another particle', '보증금은', '보증금을 반환한다'],
    ['Russian in another case', 'договора', 'По Договору'],
    ['Arabic with an article', 'إيجار', 'قيمة الإيجار'],
  ])('%s', async (_, query, text) => {
    expect(await ranking(query, [filler(40), text, filler(40, 2)])).toEqual([2]);
  });

  it('every word itself, whatever the stemmer does to its ending', async () => {
    const endings = fc.constantFrom(
      '',
      'y',
      'ay',
      'ies',
      'ing',
      'ed',
      'ibility',
      'ably',
      'ational',
      'ization',
      'ency',
      'ivity',
    );
    const property = fc.asyncProperty(fc.stringMatching(/^[a-z]{1,5}$/), endings, async (start, ending) => {
      expect(await ranking(start + ending, ['1', start + ending])).toEqual([2]);
    });
    await fc.assert(property);
  });

  it('no word inside another, and says what to try', async () => {
    const { hits, text } = await read([upload('doc', ['The current parent paid 2170.'])], { query: 'rent 217' });
    expect(hits).toEqual([]);
    expect(text).toMatch(/Try other words/);
  });
});

describe('the better page is the one with', () => {
  const apart = (first, second) => [first, filler(60), second];
  it.each([
    ['the rarer word', 'cargo lantern', padded('cargo cargo'), padded('lantern')],
    ['the words together', 'notice period', `notice ${filler(60)} period`, padded('notice period')],
    ['the very form of the word', 'operating', padded('operations'), padded('operating')],
    ['the word on a line of its own', 'insurance', padded('insurance'), padded('\ninsurance\n')],
    [
      'figures',
      'revenue',
      padded('revenue was quite good, they all say'),
      padded('revenue 12,345 67,890 12,345 67,890 123'),
    ],
    ['the caption', 'What does Fig. 3 show?', padded('as Figure 3 and Figure 31 do'), padded('\nFigure 3: Tides\n')],
    ['a picture, when one is asked for', 'the tide chart', padded('tide'), { text: padded('tide'), visual: true }],
  ])('%s', async (_, query, worse, better) => {
    expect((await ranking(query, apart(worse, better)))[0]).toBe(3);
  });

  it('the word in a heading', async () => {
    const sections = [{ title: 'Insurance', page: 3, level: 1 }];
    expect(await ranking('insurance', apart(padded('insurance'), padded('insurance')), { sections })).toEqual([3, 1]);
  });

  it('a neighbour on the same subject', async () => {
    const pages = [padded('lantern'), filler(60), padded('lantern'), padded('lantern')];
    expect(await ranking('lantern', pages)).toEqual([3, 4, 1]);
  });
});

it.each([
  ['What is on page 2?', [2, 4]],
  ['pages 5 to 6', [5, 6]],
  ['Who signed the last page?', [6]],
  ['the date on the cover', [1]],
])('"%s" gives the pages that it names, counted or printed', async (query, expected) => {
  const pages = range(1, 6).map((page) => ({ text: filler(20, page), label: page === 4 ? '2' : undefined }));
  expect(await ranking(query, pages)).toEqual(expected);
});

it('a hit is short, centres on the best passage, and carries the section that it stands in', async () => {
  const text = `lantern ${filler(200)}\nDuties\n${filler(99)} The keeper trims the lantern. ${filler(99)}\nWages\n${filler(9)}`;
  const sections = ['Duties', 'Wages'].map((title) => ({ title, page: 1, level: 1 }));
  const [hit] = (await read([upload('doc', [text], { sections })], { query: 'keeper lantern' })).hits;
  expect(hit.section).toBe('Duties');
  expect(hit.text).toMatch(/^….{50,90}keeper trims the lantern.{50,90}…$/);
});

it('covers every ready upload, and says what it could not', async () => {
  const uploads = [
    upload('one', ['heron']),
    upload('two', ['heron', { text: '', awaitsOcr: true }]),
    { entry: { uploadId: 'late', status: 'processing' } },
  ];
  const { sources, text } = await read(uploads, { query: 'heron' });
  expect(sources).toEqual(['one', 'two']);
  expect(text).toMatch(/1 upload not ready[\s\S]*1 scanned page awaiting OCR/);
});

it('keeps to a page range, and continues with offset', async () => {
  const uploads = [
    upload(
      'doc',
      range(1, 30).map((page) => filler(90, page)),
    ),
  ];
  const results = await readThrough(uploads, { query: 'cargo', page_range: { start: 11, end: 25 } });
  const pages = results.flatMap(({ hits }) => hits.map(({ page }) => Number(page)));
  expect(pages.toSorted((a, b) => a - b)).toEqual(range(11, 25));
});

it('a search of all uploads opens only the newest that it can hold, and says so', async () => {
  const uploads = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => upload(id, ['The keeper is paid.']));
  for (const { entry } of uploads) entry.pages = 5000;
  const { hits, text } = await read(uploads, { query: 'keeper' });
  expect(hits.map((hit) => hit.upload_id)).toEqual(['c', 'd', 'e', 'f']);
  expect(text).toContain('Not searched: the oldest 2 uploads');
});
