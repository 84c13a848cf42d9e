import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { differencesBetween } from '../../../../shared/reading/compare/differences.ts';
import { wordSequenceOf } from '../../../../shared/reading/compare/word-sequence.ts';
import { filler, read, readThrough, upload } from '../shelf.ts';

const clauses = range(1, 60).map((number) => `Clause ${number}. ${filler(60, number)}`);

/** Wraps paragraphs to a width and cuts them into pages. */
function layOut(paragraphs, width, linesPerPage, frame = (body, _page) => body) {
  const lines = paragraphs.flatMap((paragraph) => paragraph.match(new RegExp(`\\S.{0,${width}}(?=\\s|$)`, 'g')));
  const pages = range(1, Math.ceil(lines.length / linesPerPage));
  return pages.map((page) => frame(lines.slice((page - 1) * linesPerPage, page * linesPerPage).join('\n'), page));
}

const INPUT = { upload_id: 'old', compare_with: 'new' };
const compare = (before, after, document = {}) =>
  read([upload('old', before, document), upload('new', after, document)], INPUT);

it('finds no difference in wrapping, pagination, running headers or page numbers', async () => {
  const before = layOut(clauses, 70, 30, (body, page) => `Harbour Rules\n${body}\nPage ${page} of 14`);
  const after = layOut(clauses, 95, 44, (body, page) => `${page + 10} | Rules, second printing\n${body}`);
  const { text, hits } = await compare(before, after);
  expect(hits).toEqual([]);
  expect(text).toMatch(/^0 differences[\s\S]*Running headers or footers differ/);
});

it('shows each change in its passage, with its page on each side', async () => {
  const before = layOut(clauses.with(50, `${clauses[50]} The fee is 9,000 crowns.`), 70, 30);
  const after = layOut(clauses.with(50, `${clauses[50]} The fee is 9,400 crowns.`).toSpliced(5, 0, 'No dogs.'), 95, 44);
  const pageOf = (pages, words) => String(pages.findIndex((page) => page.includes(words)) + 1);
  const { hits, sources } = await compare(before, after);
  expect(hits).toMatchObject([
    { upload_id: 'old', removed: '' },
    { upload_id: 'new', added: 'No dogs.' },
    { upload_id: 'old', page: pageOf(before, '9,000'), removed: '9,000' },
    {
      upload_id: 'new',
      page: pageOf(after, '9,400'),
      added: '9,400',
      text: expect.stringContaining('The fee is 9,400 crowns.'),
    },
  ]);
  expect(sources).toEqual(['old', 'new']);
});

it.each([
  [
    'Markdown and print',
    '# Terms\n- **Rent** is [due](https://example.org).\n\n| a | b |\n| --- | --- |',
    'Terms\n• Rent is due.\na b',
  ],
  ['hyphens at line ends', 'a well-known liqui-\ndated sum', 'a well-\nknown liquidated sum'],
  ['typography', 'the “tenant’s” ﬁrst – day', 'the "tenant\'s" first - day'],
  ['breaks in a script without spaces', '每月租\n金为三千元', '每月租金为三\n千元'],
  ['a dash that wraps to the start of a line', 'the rent - if any', 'the rent\n- if any'],
])('sees through %s', async (_, before, after) => {
  expect((await compare([before], [after])).text).toMatch(/^0 differences/);
});

it.each([
  ['a sign', 'It is -5 now', 'It is 5 now'],
  ['a sign before a currency', 'It is -$5 now', 'It is $5 now'],
  ['a sign before a decimal point', 'It is -.5 now', 'It is .5 now'],
  ['a separator', 'It is 1,000', 'It is 1.000'],
  ['case', 'the Tenant', 'the tenant'],
  ['a comparison', 'x > 5', 'x < 5'],
])('does not overlook %s', async (_, before, after) => {
  expect((await compare([before], [after])).text).toMatch(/^1 difference /);
});

it('sees that a value in a sheet has moved to a column that was empty', async () => {
  const { text } = await compare(['| Fee | 5 |  | May |'], ['| Fee |  | 5 | May |'], { format: 'csv', unit: 'part' });
  expect(text).toMatch(/^1 difference /);
});

it('does not take rows of figures at the edge of a page for a footer', async () => {
  const rows = range(1, 90).map((row) => `${row} ${row * 7} ${row * 13}`);
  const { hits } = await compare(layOut(rows, 70, 10), layOut(rows.with(29, '30 210 999'), 70, 13));
  expect(hits).toMatchObject([{ removed: '390' }, { added: '999' }]);
});

it("passes over the header that each part of a table repeats, but not a column's new name", async () => {
  const parts = (name, size) =>
    layOut(
      range(1, 40).map((row) => `| r${row} | ${row} |`),
      70,
      size,
      (body) => `| Id | ${name} |\n| --- | --- |\n${body}`,
    );
  expect((await compare(parts('Net', 9), parts('Gross', 14), { unit: 'part' })).hits).toMatchObject([
    { removed: 'Net' },
    { added: 'Gross' },
  ]);
});

it('does not report headings that open every page of just one version', async () => {
  const sections = range(1, 6).map((number) => `Article ${number}\n${filler(40, number)}`);
  expect((await compare(sections, [sections.join('\n')])).hits).toEqual([]);
});

it('gives all of a long insertion, through its next calls', async () => {
  const added = range(1, 6000)
    .map((number) => `item ${number}`)
    .join(' ');
  const results = await readThrough([upload('old', clauses), upload('new', clauses.toSpliced(9, 0, added))], INPUT);
  expect(results.length).toBeGreaterThan(1);
  expect(new Set(results.flatMap(({ text }) => text.match(/(?<=item )\d+/g))).size).toBe(6000);
});

it('says that two long unrelated documents have little in common', async () => {
  const document = (seed) => range(1, 100).map((page) => filler(400, seed + page));
  expect((await compare(document(0), document(5000))).text).toContain('little in common');
});

it('refuses to compare an upload with itself', async () => {
  expect((await read([upload('old', ['a'])], { compare_with: 'old' })).text).toMatch(/the same upload/);
});

describe('numbering', () => {
  const texts = range(1, 30).map((seed) => `The supplier shall ${filler(25, seed)}`);
  const ROMAN = (number) =>
    'X'.repeat(number / 10) + ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX'][number % 10];
  const STYLES = {
    dotted: (index) => `${1 + (index >> 2)}.${1 + (index % 4)}`,
    plain: (index) => `${index + 1}.`,
    bare: (index) => `${index + 1}`,
    headings: (index) => `## Article ${ROMAN(index + 1)}\n`,
    letters: (index) => `(${'abcdefghijklmnop'[index % 16]})`,
  };
  const numbered = (some, label = STYLES.dotted) => some.map((text, index) => `${label(index)} ${text}`);
  const versions = (old, revised, label?) =>
    compare(layOut(numbered(old, label), 70, 30), [numbered(revised, label).join('\n\n')]);
  const changesIn = (text) => text.match(/<change[^>]*>/g) ?? [];

  it.each([
    ['dotted', '2.2', '2.2 to 8.2 are now 2.3 to 8.3'],
    ['plain', '6', '6 to 30 are now 7 to 31'],
    ['bare', '6', '6 to 30 are now 7 to 31'],
    ['headings', 'Article VI', 'Article VI to Article XXX are now Article VII to Article XXXI'],
    ['letters', '(f)', '(f) to (n) are now (g) to (o)'],
  ])('in the %s style, an added clause is one change, and the rest is said once', async (style, clause, said) => {
    const { text, hits } = await versions(
      texts,
      texts.toSpliced(5, 0, 'The supplier shall keep no dogs.'),
      STYLES[style],
    );
    expect(changesIn(text)).toEqual([`<change kind="added" clause="${clause}">`]);
    expect(hits[1].added).toMatch(/ The supplier shall keep no dogs\.$/);
    expect(text).toContain(`25 clauses or items. ${said}.`);
  });

  it('any one clause that is added or removed is one change, however like its neighbours', () => {
    const clause = fc
      .array(fc.nat(3), { minLength: 1, maxLength: 3 })
      .map((seeds) => seeds.map((seed) => texts[seed]).join(' '));
    const wording = (some) => wordSequenceOf([numbered(some).join('\n')], false);
    fc.assert(
      fc.property(clause, fc.nat(6), (added, place) => {
        const [old, revised] = [texts.slice(0, 6), texts.slice(0, 6).toSpliced(place, 0, added)].map(wording);
        expect(differencesBetween(old, revised).differences).toMatchObject([{ kind: 'added' }]);
        expect(differencesBetween(revised, old).differences).toMatchObject([{ kind: 'removed' }]);
      }),
    );
  });

  it('a long clause is one change too, and so is one that has moved', async () => {
    const long = await versions(texts.toSpliced(5, 0, filler(700, 99)), texts);
    expect(changesIn(long.text)).toEqual(['<change kind="removed" clause="2.2">']);
    const moved = await versions(texts, texts.toSpliced(2, 1).toSpliced(20, 0, texts[2]));
    expect(changesIn(moved.text)).toEqual(['<change kind="moved" clause="1.3">']);
  });

  it('a reference that follows its clause is no change, and one that does not is shown', async () => {
    const citing = (...numbers) =>
      texts
        .with(0, `As clauses ${numbers[0]} and ${numbers[1]} say.`)
        .with(10, `The rate is ${numbers[0]} percent.`)
        .with(20, `See clause ${numbers[2]} too.`)
        .with(25, 'But clause 6.1 prevails.');
    const { text, hits } = await versions(
      citing('3.1', '3.2', '4.1'),
      citing('3.2', '3.3', '7.1').toSpliced(5, 0, 'No dogs.'),
    );
    expect(hits.flatMap(({ added }) => added ?? [])).toEqual(['2.2 No dogs.', '3.2', '7.1']);
    expect(text).toMatch(/and 2 references to them.*1 reference to an old number.*: 6\.1 on page 1 \(now 6\.2\)/s);
  });

  it.each([
    ['Pay within\n30 Days of\n31 March', 'Pay within\n60 Days of\n61 March'],
    ['1.5 million\n1.6 million', '2.5 million\n2.6 million'],
    ['| 1 | Bolt |\n| 2 | Nut |\n| 3 | Pin |\n| 4 | Cog |', '| 2 | Bolt |\n| 3 | Nut |\n| 4 | Pin |\n| 5 | Cog |'],
  ])('figures that start their lines are no numbering: %j', async (before, after) => {
    expect((await compare([before], [after])).text).toMatch(/^1 difference /);
  });
});

it('the differences turn the old words into the new', () => {
  const passages = fc
    .array(fc.nat(30), { maxLength: 25 })
    .map((seeds) => wordSequenceOf([seeds.map((seed) => filler(seed, seed)).join(' ')], false));
  fc.assert(
    fc.property(passages, passages, (old, revised) => {
      const { differences } = differencesBetween(old, revised);
      const without = (words, side) =>
        words.filter((_, at) => !differences.some((one) => at >= one[side].start && at < one[side].end));
      expect(without(old.words, 'before')).toEqual(without(revised.words, 'after'));
    }),
  );
});
