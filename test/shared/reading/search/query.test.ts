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
    ['Arabic with vowel marks', 'الشركة', 'تَدْفَعُ الشَّرِكَةُ'],
    ['Arabic without its hamza, and with another article', 'الاجور', 'جدول للأجور'],
    ['Arabic in shaped letters', 'كتاب', 'ﻛﺘﺎﺏ'],
    ['Arabic digits', '450', 'المبلغ ٤٥٠'],
    ['Hebrew with points, in the plural', 'החוזה', 'חוֹזִים'],
    ['Hindi in another case', 'किराया', 'किराए की राशि'],
    ['Korean with a long particle', '계약서에서는', '계약서를 작성한다'],
    ['Chinese across a line break', '保险', '本合同的保\n险条款'],
    ['Chinese that OCR has spaced out', '保险', '本 合 同 的 保 险'],
    ['Japanese across a line break', 'サービス', '本サー\nビスの'],
    ['the first part of a compound', 'Lieferung', 'Die Lieferungsbedingungen gelten.'],
    ['the last part of a compound', 'Miete', 'Die Kaltmiete beträgt'],
    ['a compound that the text takes apart', 'Zahlungsfristen', 'Die Frist läuft ab.'],
    ['German spelled without its own letters', 'Strasse', 'Die Straße'],
    ['German with an umlaut spelled out', 'Gebuehr', 'Die Gebühr'],
    ['Polish in another case', 'opłata', 'o oplacie'],
    ['a short Russian word in another case', 'цена', 'по цене'],
    ['a word that loses a vowel in another case', 'рынок', 'доля рынка'],
    ['Finnish in another case', 'sopimus', 'Sopimuksen ehdot'],
    ['Turkish with several endings', 'sözleşme', 'Sözleşmesinin süresi'],
    ['a word with soft hyphens', 'Haftpflicht', 'Haft\u00adpflicht'],
    ['a word that a soft hyphen breaks over two lines', 'liability', 'lia\u00ad\nbility'],
    ['an abbreviation with its dots', 'US sales', 'In the U.S. alone'],
    ['an abbreviation with small letters', 'S.p.A.', 'Harbour S.p.A. is the seller'],
    ['the same without its dots', 'S.p.A.', 'Harbour SpA is the seller'],
    ['an abbreviation without capitals', 's.r.o.', 'Harbour s.r.o. is the seller'],
    ['a word in mathematical letters', 'revenue', '𝐑𝐞𝐯𝐞𝐧𝐮𝐞 rose'],
    ['an abbreviation without its dots', 'U.K.', 'In the UK alone'],
  ])('%s', async (_, query, text) => {
    expect(await ranking(query, [filler(40), text, filler(40, 2)])).toEqual([2]);
  });

  it('a number however it is grouped, and no other', async () => {
    const same = ['3400000', '3,400,000', '3.400.000', '3\u202f400\u202f000', '3’400’000', '34,00,000', '3,400,000.00'];
    const others = ['3,400', '13,400,000', '3,400,000,000', '340,000'];
    for (const query of same) {
      const results = await readThrough([upload('doc', [...same, ...others])], { query });
      const found = results.flatMap(({ hits }) => hits.map(({ text }) => text.replace(/\s/g, '\u202f')));
      expect(found.sort(), query).toEqual(same.toSorted());
    }
    expect(await ranking('1250.5', ['1.250,50', '12505', '1,250.55'])).toEqual([1]);
  });

  it('a word of another language in an English document', async () => {
    expect(await ranking('Haftung', ['This is the text and the rest.', 'Der Haftungsausschluss'])).toEqual([2]);
  });

  it('a word with marks, and shows it with them', async () => {
    const text = `${'وَقَالَ '.repeat(90)}تَدْفَعُ الشَّرِكَةُ ${'وَقَالَ '.repeat(90)}`.normalize();
    const [hit] = (await read([upload('doc', [text])], { query: 'الشركة' })).hits;
    expect(hit.text).toContain('تَدْفَعُ الشَّرِكَةُ'.normalize());
  });

  it.each([
    ['US revenue', 'Revenue gave us hope.', 'Revenue in the US rose.'],
    ['What did IT spend?', 'It is what we spend.', 'This is what IT spends.'],
    ['the fee in May', 'The fee may rise.', 'The fee of May rose.'],
  ])('a name that is spelled like a stop word: %s', async (query, worse, better) => {
    expect(await ranking(query, [worse, filler(9), better])).toEqual([3, 1]);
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
    ['the word exactly as it was typed', 'operating', padded('operations operations'), padded('operating')],
    ['the subject, not a word that any question has', 'lantern amount', padded('amount amount'), padded('lantern')],
    ['the word on a line of its own', 'insurance', padded('insurance'), padded('\ninsurance\n')],
    ['the caption', 'What does Fig. 3 show?', padded('as Figure 3 and Figure 31 do'), padded('\nFigure 3: Tides\n')],
    ['a picture, when one is asked for', 'the tide chart', padded('tide'), { text: padded('tide'), visual: true }],
  ])('%s', async (_, query, worse, better) => {
    expect((await ranking(query, apart(worse, better)))[0]).toBe(3);
  });

  it('the word in a heading', async () => {
    const sections = [{ title: 'Insurance', page: 3, level: 1 }];
    expect(await ranking('insurance', apart(padded('insurance'), padded('insurance')), { sections })).toEqual([3, 1]);
  });

  it('the word as its title, though other pages repeat it', async () => {
    const others = range(1, 9).map((page) => `${filler(40, page)} ${'Wages were 1,200 and 3,400. '.repeat(4)}`);
    const sections = [{ title: 'Wages', page: 11, level: 1 }];
    expect((await ranking('wages', [...others, filler(9), `Wages\n${filler(60)}`], { sections }))[0]).toBe(11);
  });

  it.each([
    ['What does the income statement show?', 3],
    ['What is the working capital?', 5],
  ])('the financial statement that is wanted, under any of its names: %s', async (query, page) => {
    const figures = '\nSales 12,400 11,900\nCosts 8,100 7,700';
    const contents = `Statements of Operations\nStatement of Financial Position\n${filler(60)}`;
    const titled = (title) => [filler(9), title + figures];
    const pages = [contents, ...titled('Consolidated Statements of Operations'), ...titled('GROUP BALANCE SHEE T')];
    expect((await ranking(query, pages))[0]).toBe(page);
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
  ['Who signed the second to last page?', [5]],
  ['the next-to-last slide', [5]],
  ['the penultimate page', [5]],
  ['the 3rd last page', [4]],
  ['the 3rd page', [3]],
  ['the ninth to last page', []],
  ['the date on the cover', [1]],
])('"%s" gives the pages that it names, counted or printed', async (query, expected) => {
  const pages = range(1, 6).map((page) => ({ text: filler(20, page), label: page === 4 ? '2' : undefined }));
  expect(await ranking(query, pages)).toEqual(expected);
});

describe('a hit', () => {
  const hitFor = async (query, text, document) => (await read([upload('doc', [text], document)], { query })).hits[0];

  it('is the whole sentence with the most of the query, and carries the section that it stands in', async () => {
    const sentence =
      'The keeper of the northern lantern, Mr. Hale, is paid each year, in four equal\nparts, 4,217 crowns.';
    const text = `lantern ${filler(200)}\nDuties\n${filler(99)} ${sentence} More follows.\nWages\n${filler(9)}`;
    const sections = ['Duties', 'Wages'].map((title) => ({ title, page: 1, level: 1 }));
    expect(await hitFor('keeper lantern', text, { sections })).toMatchObject({
      section: 'Duties',
      text: sentence.replace('\n', ' '),
    });
  });

  it.each([
    ['| Item | 2024 | 2025 |\n|---|---|---|\n| Rope | 1 | 2 |\n| Lamp oil | 30 | 45 |\n| Tar | 5 | 6 |'],
    ['Costs\nItem 2024 2025\nRope 1 2\nLamp oil $ 30 $ (45)\nTar 5 6'],
  ])('is a whole row under its header', async (table) => {
    const lines = table.split('\n');
    expect((await hitFor('lamp oil', `${filler(20)}\n${table}`)).text).toBe(
      lines.filter((line) => /Item|Lamp/.test(line)).join('\n'),
    );
  });

  it('is the row that is asked for, though its header has more of the query', async () => {
    const table = '| Port name | Berth code |\n|---|---|\n| Hull | H1 |\n| Leith | L4 |';
    expect((await hitFor('Which port name has berth code L4?', table)).text).toMatch(/code \|\n\| Leith/);
  });

  it('of a very long sentence is cut, but not just before a figure', async () => {
    const words = (count) => filler(count).slice(0, -1);
    const { text } = await hitFor('lantern', `${words(90)} lantern ${words(24)} 4,217 crowns ${words(90)}`);
    expect(text).toMatch(/^….*lantern.*4,217 crowns.{0,20}…$/);
    expect(text.length).toBeLessThan(330);
  });

  it("above a page's first heading has that page's section", async () => {
    const sections = ['Duties', 'Wages'].map((title, index) => ({ title, page: index + 1, level: 1 }));
    const { hits } = await read([upload('doc', ['Duties', 'Lantern Trust, 2025.\nWages'], { sections })], {
      query: 'lantern',
    });
    expect(hits[0].section).toBe('Wages');
  });
});

it('covers every ready upload, and says what it could not', async () => {
  const uploads = [
    upload('one', ['heron']),
    upload('two', ['heron', { text: '', awaitsOcr: true }]),
    { entry: { uploadId: 'late', filename: 'late.pdf', status: 'processing' } },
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
  expect(text).toContain('Not searched: 2 older or very long uploads');
});
