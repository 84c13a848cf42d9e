import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cleanLine } from '../../../../shared/documents/pdf/clean-text.ts';
import { drawPages } from '../../../../shared/documents/pdf/render.ts';
import { buildPdf, linesFrom, makePdf } from '../../../support/pdf.ts';
import { PROSE, readPdf, textOf } from './read.ts';

const reversed = (text: string) => [...text].reverse().join('');

describe("a PDF page's text", () => {
  it('is what was written, line for line', () => {
    const line = fc
      .array(fc.stringMatching(/^[A-Za-z0-9(),;$%]{1,9}$/), { minLength: 1, maxLength: 6 })
      .map((words) => words.join(' '));
    const page = fc.uniqueArray(line, { maxLength: 8 }).map((lines) => lines.join('\n'));
    fc.assert(
      fc.property(fc.array(page, { minLength: 1, maxLength: 3 }), (pages) => {
        expect(readPdf(makePdf(pages)).pages.map(({ text }) => text)).toEqual(pages);
      }),
    );
  });

  it.each([90, 180, 270])('is the same on a page rotated by %i degrees', (degrees) => {
    expect(textOf({ texts: linesFrom(PROSE), entries: `/Rotate ${degrees}` })).toBe(PROSE);
  });

  it.each(['0 1 -1 0 792 0', '-1 0 0 -1 612 792', '0 -1 1 0 -200 700'])(
    'is the same when it is drawn turned, by %s',
    (matrix) => {
      expect(textOf({ drawing: `${matrix} cm`, texts: linesFrom(PROSE, 500) })).toBe(PROSE);
    },
  );

  it('is read without turning the picture of its page', () => {
    const pdf = buildPdf([{ drawing: '0 1 -1 0 792 0 cm', texts: linesFrom(PROSE, 500) }]);
    expect(readPdf(pdf).pages[0]!.text).toBe(PROSE);
    expect(drawPages(pdf, [1], 792)).toMatchObject([{ width: 612, height: 792 }]);
    expect(readPdf(pdf).pages[0]!.text).toBe(PROSE);
  });

  it('has right-to-left words in reading order, and ideographs as they are', () => {
    expect(textOf({ texts: [{ text: reversed('שלום עולם יפה') }] })).toBe('שלום עולם יפה');
    expect(textOf({ texts: [{ text: '年度报告 2024' }] })).toBe('年度报告 2024');
  });

  it('parts Latin letters from right-to-left ones that touch them', () => {
    expect(textOf({ texts: [{ text: `${reversed('שלום עולם')}PDF` }] }).split(' ')).toContain('PDF');
  });

  it("has the letters of Arabic's lam-alef glyph in their order", () => {
    const pdf = buildPdf([{ texts: [{ text: reversed('سﻻم') }] }]).toString('latin1');
    const mappedToTwoLetters = Buffer.from(pdf.replace('> <fefb>\n', '><06440627>'), 'latin1');
    expect(readPdf(mappedToTwoLetters).pages[0]!.text).toBe('سلام');
  });

  it('has spaces between words that are only set apart, and none in a word that is spaced out', () => {
    const drawn = (glyphs) => textOf({ drawing: `BT /Regular 10 Tf 60 700 Td ${glyphs} ET` });
    expect(drawn('[(landlords) -130 (mend) -130 (windows)] TJ')).toBe('landlords mend windows');
    expect(drawn('1.3 Tc (LANDLORDSHIP) Tj')).toBe('LANDLORDSHIP');
  });

  it('keeps a footnote mark out of the number before it, and two cells out of each other', () => {
    expect(textOf({ drawing: 'BT /Regular 10 Tf 60 700 Td (Margin 5.2) Tj /Regular 6 Tf 3 Ts (1) Tj ET' })).toBe(
      'Margin 5.2^1',
    );
    expect(textOf({ drawing: 'BT /Regular 10 Tf 60 700 Td (Sold ) Tj 30 Tc (10) Tj ET' })).toBe('Sold 1 0');
  });

  const small = (text: string, rise: number) => `/Regular 6 Tf ${rise} Ts (${text}) Tj /Regular 10 Tf 0 Ts`;
  it.each([
    ['4 x 10^-6 litres', `(4 x 10) Tj ${small('-6', 4)} ( litres) Tj`],
    ['Sales 412^1,2 rose', `(Sales 412) Tj ${small('1,2', 4)} ( rose) Tj`],
    ['Up to 2^n ways', `(Up to 2) Tj ${small('n', 4)} ( ways) Tj`],
    ['The 21st day', `(The 21) Tj ${small('st', 4)} ( day) Tj`],
    ['Add H2O to 101_2', `(Add H) Tj ${small('2', -1)} (O to 101) Tj ${small('2', -1)}`],
    ['Notes of 5 7/8%', `(Notes of 5) Tj ${small('7', 4)} (/) Tj ${small('8', -1)} (%) Tj`],
    ['Speed 10^8 in all', `[(Speed 10) -350 ( in all)] TJ 42.8 0 Td ${small('8', 4)}`],
  ])('keeps what is raised or lowered with its number: %s', (expected, drawn) => {
    expect(textOf({ drawing: `BT /Regular 10 Tf 60 700 Td ${drawn} ET` })).toBe(expected);
  });

  it('writes a fraction that is set over a bar with a slash, and leaves the rule over a total alone', () => {
    const fraction = [
      { text: 'Pipe of 1', y: 700 },
      { text: '3', x: 101, y: 704.5, size: 7 },
      { text: '4', x: 101, y: 696, size: 7 },
      { text: 'inches', x: 109, y: 700 },
    ];
    expect(textOf({ texts: fraction, drawing: '100.5 702.5 5 0.4 re f' })).toBe('Pipe of 1 3/4 inches');
    expect(textOf({ texts: linesFrom('30\n45', 700), drawing: '60 697 11 0.4 re f' })).toBe('30\n45');
  });

  it.each([
    ['SymbolMT', 'a', 'α'],
    ['SymbolMT', '\uf0b3', '≥'],
    ['Wingdings-Regular', 'þ', '☑'],
    ['Wingdings', 'o', '☐'],
    ['Wingdings2', 'T', '☒'],
    ['OpenSymbol', '\uf0fe', '☑'],
    ['OpenSymbol', '\uf06d', 'μ'],
    ['OpenSymbol', 'm', 'μ'],
    ['OpenSymbol', '³', '≥'],
    ['OpenSymbol', '×', '×'],
    ['SegoeUISymbol', 'm', 'm'],
  ])('reads a character of %s as the sign that it shows: %s', (font, text, sign) => {
    const texts = [{ text: 'Give 50' }, { text, font, x: 98 }];
    expect(textOf({ texts })).toBe(`Give 50 ${sign}`);
  });

  it.each([
    ['.2026/03/15 םוימ %7 הילע', 'עליה 7% מיום 2026/03/15.'],
    ['(17% ללוכ) 1,250.50 ריחמ', 'מחיר 1,250.50 (כולל 17%)'],
    ['דבלב Word 2019 תנכותב שמתשה', 'השתמש בתוכנת Word 2019 בלבד'],
    ['The words םלוע םולש mean hello.', 'The words שלום עולם mean hello.'],
  ])('has numbers, signs and Latin words of a right-to-left line as they are typed: %s', (seen, typed) => {
    expect(textOf({ texts: [{ text: seen }] })).toBe(typed);
  });

  it('keeps a Latin word whole whose first glyph also stands for a right-to-left word', () => {
    const pdf = buildPdf([{ texts: [{ text: 'ĥello' }] }]).toString('latin1');
    const mappedToBoth = pdf
      .replace('<0125>', '<05e905dc05d505dd00200068>')
      .replace(/\/Length \d+( >>\nstream\nbegincmap)/, '$1');
    expect(readPdf(Buffer.from(mappedToBoth, 'latin1')).pages[0]!.text.split(' ')).toContain('hello');
  });

  it('has a syllable that the file spells out once, and no spaces within its word', () => {
    const syllable = (hex: string, glyphs: string) => `/Span << /ActualText <feff${hex}> >> BDC ${glyphs} EMC`;
    const drawing = `BT /Regular 10 Tf 60 700 Td ${syllable('0915093f', '(i) Tj 2.3 0 Td (k) Tj')} 5 0 Td ${syllable('0930093e', '(r) Tj 3.4 0 Td (a) Tj')} 5.6 0 Td ( 85) Tj ET`;
    expect(textOf({ drawing })).toBe('किरा 85');
  });

  it('leaves out what lies beyond the edge of the page', () => {
    expect(textOf({ texts: [{ text: 'Shown' }, { text: 'Cropped', x: 400 }], entries: '/CropBox [0 0 300 792]' })).toBe(
      'Shown',
    );
  });

  it("parts a footnote's own number from its first word", () => {
    expect(textOf({ drawing: 'BT /Regular 6 Tf 60 90 Td 3 Ts (2) Tj /Regular 9 Tf 0 Ts (See the lease) Tj ET' })).toBe(
      '2 See the lease',
    );
  });

  it.each([
    ['The agree-\nment', 'The agreement', 'tenant'],
    ['A long-\nterm', 'A long-term', 'ten-ant'],
  ])('rejoins a word that occurs nowhere else as it did the others: %j', (broken, whole, expected) => {
    expect(textOf({ texts: linesFrom(`${whole}.\n${broken} binds the ten-\nant.`) })).toContain(`the ${expected}.`);
  });

  it('rejoins a broken word as the document spells it elsewhere', () => {
    const text = 'The agree-\nment is a long-\nterm one.\nA long-term agreement binds.';
    expect(textOf({ texts: linesFrom(text) })).toBe('The agreement is a long-term one.\nA long-term agreement binds.');
  });

  it('says so where a page is damaged, and keeps the others', () => {
    const pdf = Buffer.from(
      makePdf(['one', 'two'])
        .toString('latin1')
        .replace('/Count 2', '/Count 3')
        .replace(/(Kids \[.*)\]/, '$1 99 0 R]'),
      'latin1',
    );
    expect(readPdf(pdf).pages.map(({ text }) => text)).toEqual(['one', 'two', expect.stringContaining('damaged')]);
  });

  it.each([
    ['Deposit . . . . . . . . 12', 'Deposit 12'],
    ['Name: ____________ Date', 'Name: __ Date'],
    ['e\ufb03cient \u00a0 of\u00adfice', 'efficient office'],
    ['\uf0b7 wait... 1.2.3.4', '• wait... 1.2.3.4'],
  ])('is compact: %s', (raw, clean) => {
    expect(cleanLine(raw)).toBe(clean);
  });
});
