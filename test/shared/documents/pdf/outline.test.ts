import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { buildPdf, linesFrom, type PageSpec, type Text } from '../../../support/pdf.ts';
import { PROSE, read, readPdf } from './read.ts';

const TITLES =
  'Deposit,Repairs,Notice Period,Garden,Insurance,Keys and Locks,Parking,Disputes,Noise,Utilities,Guests,Pets'.split(
    ',',
  );

/** Each heading with a paragraph under it, and a bold running header and a page number around them. */
function pageOf(headings: Text[], number: number): PageSpec {
  const sections = headings.flatMap((heading, index) => [
    { ...heading, y: 690 - 110 * index },
    ...linesFrom(PROSE, 668 - 110 * index),
  ]);
  return {
    texts: [
      { text: 'Harbour Lettings Handbook', bold: true, y: 765 },
      ...sections,
      ...linesFrom(PROSE, 200),
      { text: `${number}`, y: 30 },
    ],
  };
}

const outlineOf = (pages: PageSpec[], options = {}) =>
  read(pages, options).sections.map(({ title, page, level }) => `${page} ${'#'.repeat(level)} ${title}`);
const bold = (text: string) => ({ text, bold: true });

describe('an outline', () => {
  it('has every heading at its page and level, and no running header, however the two levels are set', () => {
    const styles = fc.constantFrom(
      [{ size: 18 }, { size: 13 }],
      [{ size: 14, bold: true }, { bold: true }],
      [
        { size: 24, bold: true },
        { size: 12, bold: true },
      ],
    );
    fc.assert(
      fc.property(
        styles,
        fc.shuffledSubarray(TITLES, { minLength: 9 }),
        fc.boolean(),
        fc.integer({ min: 1, max: 3 }),
        (style, titles, numbered, perPage) => {
          const headings = titles.map((title, index) => {
            const [chapter, part] = [Math.floor(index / 3) + 1, index % 3];
            const number = part ? `${chapter}.${part} ` : `${chapter} `;
            return {
              ...style[part ? 1 : 0],
              text: (numbered ? number : '') + title,
              level: part ? 2 : 1,
              page: Math.floor(index / perPage) + 1,
            };
          });
          const pages = range(1, headings.at(-1)!.page).map((number) =>
            pageOf(
              headings.filter(({ page }) => page === number),
              number,
            ),
          );
          expect(read(pages).sections).toEqual(headings.map(({ text, page, level }) => ({ title: text, page, level })));
        },
      ),
    );
  });

  it('is in page order, skips no level and quotes its pages, whatever they hold', () => {
    const text = fc.record({
      text: fc.constantFrom(
        ...TITLES,
        ...PROSE.split('\n'),
        '1.2 Scope',
        'Chapter 4',
        'Deposit 3',
        '7',
        'Table 1: Rents',
        'TERMS',
      ),
      size: fc.constantFrom(0, 6, 10, 10, 14, 30),
      bold: fc.boolean(),
    });
    const page = fc
      .array(text, { maxLength: 12 })
      .map((texts) => ({ texts: texts.map((each, index) => ({ ...each, y: 750 - 36 * index })) }));
    fc.assert(
      fc.property(fc.array(page, { minLength: 1, maxLength: 6 }), (specs) => {
        const { sections, pages } = read(specs);
        for (const [index, { title, page, level }] of sections.entries()) {
          expect(page).toBeGreaterThanOrEqual(sections[index - 1]?.page ?? 1);
          expect(level).toBeLessThanOrEqual((sections[index - 1]?.level ?? 0) + 1);
          expect(pages[page - 1]!.text.replaceAll('\n', ' ')).toContain(title);
        }
      }),
    );
  });

  it.each([
    ['starts in lower case', [bold('and the keys')]],
    ['is a formula', [bold('Rent = Area x Rate')]],
    ['is a sentence', [bold('The tenant must never paint the walls.')]],
    ['runs on for four lines', linesFrom('Keys\nLocks\nDoors\nGates', 726).map((line) => ({ ...line, bold: true }))],
    ['only starts in bold', [bold('Warning'), { text: 'Keep Clear', x: 103 }]],
  ])('takes no bold text for a heading that %s', (_, texts) => {
    const page = { texts: [...texts.map((text) => ({ y: 690, ...text })), ...linesFrom(PROSE, 668)] };
    const titled = (text) => ({ texts: [{ ...bold(text), y: 690 }, ...linesFrom(PROSE, 668)] });
    expect(outlineOf([titled('Deposit'), page, titled('Repairs')])).toEqual(['1 # Deposit', '3 # Repairs']);
  });

  it('shows the lesser headings of a long chapter, and not those of a short one', () => {
    const starts = [1, 3, 5, 7, 9, 25];
    const pages = range(1, 26).map((number) => {
      const chapter = starts.indexOf(number) + 1;
      const lesser = [2, 4, 15].includes(number) ? [bold(TITLES[6 + (number % 6)]!)] : [];
      return pageOf(chapter ? [{ text: `${chapter} ${TITLES[chapter - 1]}`, size: 16 }] : lesser, number);
    });
    expect(outlineOf(pages).filter((line) => line.includes('##'))).toEqual(['15 ## Utilities']);
  });

  it('is empty for plain prose', () => {
    expect(outlineOf(range(1, 4).map((number) => pageOf([], number)))).toEqual([]);
  });

  it.each([
    ['with leaders', (title, page) => `${title} . . . . . . ${page}`],
    ['in a table', (title, page) => `| ${title} | | ${page} |`],
  ])('keeps to a table of contents that is printed %s, and takes no heading from that page', (_, entryOf) => {
    const chapters = TITLES.slice(0, 6);
    const contents = {
      texts: chapters.map((title, index) => ({
        text: entryOf(title, index + 1),
        size: 14,
        y: 700 - 30 * index,
      })),
    };
    const pages = chapters.map((text, index) => pageOf([{ text, size: 14 }, bold(TITLES[6 + index]!)], index + 1));
    expect(outlineOf([contents, ...pages])).toEqual(chapters.map((title, index) => `${index + 2} # ${title}`));
  });

  it("joins a chapter's number to its title, and a title's two lines", () => {
    const chapter = (number: number, lines: string[]) => ({
      texts: [
        { text: `Chapter ${number}`, size: 14, y: 720 },
        ...lines.map((text, index) => ({ text, size: 20, y: 680 - 24 * index })),
        ...linesFrom(PROSE, 600),
      ],
    });
    expect(outlineOf([chapter(1, ['Moving In']), chapter(2, ['Living With', 'Neighbours'])])).toEqual([
      '1 # Chapter 1 Moving In',
      '2 # Chapter 2 Living With Neighbours',
    ]);
  });

  it("has a contract's clauses, whose text goes on in the same line", () => {
    const clauses = ['1. Term', '2. Payment of Rent', '3. Governing Law'];
    const text = clauses.map((clause) => `${clause}. ${PROSE}`).join('\n\n');
    expect(outlineOf([{ texts: linesFrom(text) }])).toEqual(clauses.map((clause) => `1 # ${clause}`));
  });

  it('takes no abbreviation for the title of a clause', () => {
    const text = ['1. Mr', '2. Dr', '3. John F'].map((opening) => `${opening}. ${PROSE}`).join('\n\n');
    expect(outlineOf([{ texts: linesFrom(text) }])).toEqual([]);
  });

  it('gives bookmarks the numbers that their pages print, even where those are drawn apart', () => {
    const pages = [
      pageOf([bold('1 Deposit')], 1),
      pageOf([{ ...bold('Repairs'), x: 120 }], 2),
      pageOf([bold('Keys')], 3),
    ];
    pages[1]!.texts!.push({ ...bold('Item 2.'), y: 690 });
    const bookmarks = ['Deposit', 'Repairs', 'Keys'].map((title, index) => ({ title, page: index + 1 }));
    expect(outlineOf(pages, { bookmarks })).toEqual(['1 # 1 Deposit', '2 # Item 2. Repairs', '3 # Keys']);
  });

  it("has each slide's title, once for slides that continue", () => {
    const slide = (text: string, size: number) => ({
      entries: '/CropBox [0 400 612 792]',
      texts: [
        { text, size, y: 740 },
        { text: 'Costs are down', size: 16, y: 650 },
      ],
    });
    expect(outlineOf([slide('Results', 30), slide('Results', 30), slide('Next Steps', 26)])).toEqual([
      '1 # Results',
      '3 # Next Steps',
    ]);
  });

  const pages = TITLES.slice(0, 3).map((title, index) => pageOf([bold(title)], index + 1));

  it('is the bookmarks, where there are any', () => {
    const bookmarks = [
      { title: 'Geld', page: 1, children: [{ title: 'Schäden', page: 2 }] },
      { title: '终止', page: 3 },
    ];
    expect(outlineOf(pages, { bookmarks })).toEqual(['1 # Geld', '2 ## Schäden', '3 # 终止']);
  });

  it('has each bookmark once, where a damaged file links them in a circle', () => {
    const pdf = buildPdf(pages, {
      bookmarks: [
        { title: 'One', page: 1 },
        { title: 'Two', page: 2 },
      ],
    }).toString('latin1');
    const first = /\/First (\d+ 0 R)/.exec(pdf)![1];
    const circular = pdf.replace('<feff00540077006f>', `$& /Next ${first}`);
    expect(readPdf(Buffer.from(circular, 'latin1')).sections.map(({ title }) => title)).toEqual(['One', 'Two']);
  });

  it('takes letters that are thickened with an outline for bold', () => {
    const thickened = (title) => ({
      texts: linesFrom(PROSE, 668),
      drawing: `q BT /Regular 10 Tf 2 Tr 60 690 Td (${title}) Tj ET Q`,
    });
    expect(outlineOf(['Deposit', 'Repairs'].map(thickened))).toEqual(['1 # Deposit', '2 # Repairs']);
  });

  it.each([[['Page 1', 'Page 2', 'Page 3']], [['a.pdf', '_Toc12', 'scan_003']], [['Handbook']]])(
    'passes over the bookmarks %j',
    (titles) => {
      const bookmarks = titles.map((title, index) => ({ title, page: index + 1 }));
      expect(outlineOf(pages, { bookmarks })).toEqual(['1 # Deposit', '2 # Repairs', '3 # Notice Period']);
    },
  );

  it('lists captions apart from headings, and not the sentences that refer to them', () => {
    const { sections, captions } = read([
      pageOf([bold('Table 1: Rents by year'), { text: 'Table 1 shows the rents' }, bold('Figure 2.1 The garden')], 1),
      pageOf([], 2),
    ]);
    expect(captions).toEqual([
      { title: 'Table 1: Rents by year', page: 1 },
      { title: 'Figure 2.1 The garden', page: 1 },
    ]);
    expect(sections).toEqual([]);
  });
});
