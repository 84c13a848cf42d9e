import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildDigest } from '../../../shared/documents/digest.ts';
import { range } from '../../../shared/numbers.ts';
import { estimateTokens } from '../../../shared/text/tokens.ts';

const digestOf = (document, more = {}) =>
  buildDigest({
    name: 'Policy.pdf',
    uploadId: 'u1',
    document: {
      format: 'pdf',
      unit: 'page',
      pages: [{ text: '' }],
      sections: [],
      captions: [],
      sheets: [],
      ...document,
    },
    ...more,
  });

const pages = Array(200).fill({ text: 'Word '.repeat(200) });

/** Chapters of ten pages, with a section on each later page. */
const chapters = (count: number) =>
  range(1, 10 * count).map((page) => ({ title: `Title ${page}`, page, level: page % 10 === 1 ? 1 : 2 }));

it('shows the handle, the marked pages, the abstract and the sections', () => {
  const pages = [{ visual: true }, { label: 'ii' }, { visual: true, awaitsOcr: true }, { visual: true }];
  const { text } = digestOf(
    { pages, sections: [{ title: 'Cover <A>', page: 2, level: 1 }] },
    { abstract: 'A policy.' },
  );
  expect(text.split('\n')).toEqual([
    '<document-digest name="Policy.pdf" upload_id="u1" format="pdf" pages="4" unit="page" visual="1,3-4" awaiting_ocr="3">',
    '<abstract>A policy.</abstract>',
    '<section page="2" level="1" label="ii">Cover &lt;A&gt;</section>',
    '</document-digest>',
  ]);
});

it('shows sheets with their columns and row counts, in place of sections', () => {
  const sheets = [{ name: 'Q1', columns: ['Region', 'Sales'], rows: 30, page: 1 }];
  const { text } = digestOf({ sheets, sections: [{ title: 'Q1', page: 1, level: 1 }] });
  expect(text.split('\n').slice(1, -1)).toEqual(['<sheet name="Q1" page="1" rows="30">Region | Sales</sheet>']);
});

it('says how many sheets, columns and visual pages it leaves out', () => {
  const sheet = { name: 'S', columns: range(1, 300).map(String), rows: 1, page: 1 };
  const { text } = digestOf({
    sheets: Array(25).fill(sheet),
    pages: range(1, 1000).map((page) => ({ visual: page % 2 === 0 })),
  });
  expect(text).toMatch(/… \(500 in all\).*… \d+ more<\/sheet>.*<more-sheets count="5"\/>/s);
});

it('keeps every chapter, and spreads the deeper sections over the whole document', () => {
  const { sections, text } = digestOf({ sections: chapters(20), pages });
  const deeper = sections.filter(({ level }) => level === 2);
  expect(sections).toHaveLength(40);
  expect(new Set(deeper.map(({ page }) => Math.ceil(page / 25))).size).toBe(8);
  expect(text).toContain('<more-sections count="160"/>');
});

it('keeps the long sections, those that the text points to, and a financial statement', () => {
  const titles = { 20: 'Hazards at sea', 41: 'Note 7. Loans', 52: 'Table of Tariffs', 63: 'Statements of Income' };
  const sections = range(1, 200).flatMap((page) =>
    page > 20 && page < 30 ? [] : { title: titles[page] ?? 'Reserved', page, level: 1 },
  );
  const pointing = { text: 'See Note 7, and the rates in the Table of Tariffs. '.repeat(5) };
  const kept = digestOf({ sections, pages: [pointing, ...pages] }, { maxTokens: 105 }).sections;
  expect(kept.map(({ title }) => title)).toEqual(expect.arrayContaining(Object.values(titles)));
  expect(kept.length).toBeLessThan(7);
});

it('gives up the sections before the abstract, and never the handle', () => {
  const within = (maxTokens: number) =>
    digestOf({ sections: chapters(5) }, { abstract: 'Word '.repeat(40), maxTokens });
  expect(within(152).sections.map(({ level }) => level)).toEqual([1, 1, 1, 1, 1]);
  expect(within(97)).toMatchObject({ sections: [], abstract: expect.stringContaining('Word') });
  expect(within(0).text).toMatch(/^<document-digest name="Policy.pdf" upload_id="u1"[^>]*>\n<\/document-digest>$/);
});

it('stays within its budget, and lets no text open or close an element', () => {
  const unit = fc.constantFrom('a', ' ', '"', '<', '&amp;', '語', '😀', '\n', '</document-digest>');
  const text = fc.tuple(fc.string({ unit }), fc.nat(40)).map(([piece, times]) => piece.repeat(times));
  const page = fc.integer({ min: 1, max: 9 });
  const document = fc.record({
    pages: fc.array(fc.record({ text, label: text, visual: fc.boolean(), awaitsOcr: fc.boolean() })),
    sections: fc.array(fc.record({ title: text, page, level: page }), { maxLength: 60, size: 'max' }),
    sheets: fc.oneof(
      fc.constant([]),
      fc.array(fc.record({ name: text, columns: fc.array(text), rows: fc.nat(), page })),
    ),
  });
  const more = fc.record({ name: text, abstract: text, maxTokens: fc.integer({ min: 300, max: 3000 }) });
  fc.assert(
    fc.property(document, more, (contents, input) => {
      const digest = digestOf(contents, input);
      expect(estimateTokens(digest.text)).toBeLessThanOrEqual(Math.min(input.maxTokens, 1500));
      expect(digest.text.length).toBeLessThanOrEqual(6000);
      expect(digest.text.isWellFormed()).toBe(true);
      expect(digest.text.match(/<\/?document-digest/g)).toHaveLength(2);
      expect(digest.text.split('<section ')).toHaveLength(digest.sections.length + 1);
      expect(digest.sections.length).toBeLessThanOrEqual(40);
    }),
  );
});
