import { utils, write } from '@e965/xlsx';
import { describe, expect, it } from 'vitest';
import { openZip } from '../../../shared/documents/container.ts';
import { hasColourLegend, SHAPES_NOT_KEPT } from '../../../shared/documents/not-kept.ts';
import { makeDocx, makePptx, makeXlsx, placedShape } from '../../support/office.ts';
import { openDocument, zipOf } from '../../support/old-formats.ts';
import { pageOf } from './pdf/read.ts';
import { readFile, textOfFile } from './read-file.ts';

describe('shapes on a slide', () => {
  const filled = (text, frame) =>
    placedShape(text, frame).replace('</p:spPr>', '<a:solidFill><a:schemeClr val="accent1"/></a:solidFill></p:spPr>');
  const three = (shapeAt) => [1, 2, 3].map(shapeAt).join('');

  it.each([
    ['bars', three((at) => filled('', [at, 5 - at, 0.5, at])), true],
    ['a plan with words in its bars', three((at) => filled('Build', [at, at, 2 * at, 0.4])), true],
    ['like cards', three((at) => filled('Build', [3 * at, 1, 2, 2])), false],
    ['text boxes', three((at) => placedShape('Build', [1, at, 2 * at, 0.4])), false],
    ['a banner', filled('', [0, 0, 10, 1]), false],
  ])('%s', async (_, xml, isNoted) => {
    expect((await textOfFile(makePptx([{ title: 'Sales', xml }]))).includes(SHAPES_NOT_KEPT)).toBe(isNoted);
  });

  it('in OpenDocument', async () => {
    const deck = openDocument('presentation', `<draw:page>${'<draw:rect/>'.repeat(3)}</draw:page>`);
    expect(await textOfFile(deck)).toBe(SHAPES_NOT_KEPT);
  });
});

describe('a legend of colours', () => {
  it.each([
    ['Figures in blue are estimates.', true],
    ['Green = done', true],
    ['Änderungen sind gelb markiert.', true],
    ['The firm is in the red, says Mr Green.', false],
  ])('%s', (text, isLegend) => expect(hasColourLegend(text)).toBe(isLegend));

  it('brings a notice, but not in plain text', async () => {
    expect(await textOfFile(makeDocx(['Figures in blue are estimates.']))).toContain('[Not kept: the colours');
    expect(await textOfFile('Figures in blue are estimates.')).not.toContain('Not kept');
  });

  it('makes the page of a PDF visual, if that has colours', () => {
    const texts = (color?) => [
      { text: 'Figures in blue are estimates.', y: 700 },
      { text: '4,200', y: 680, color },
    ];
    expect([pageOf({ texts: texts('0 0 1 rg') }).visual, pageOf({ texts: texts() }).visual]).toEqual([true, undefined]);
  });

  it('keeps the fills of a sheet that it explains', async () => {
    const blue = (value) => ({ value, fill: 'FF00B0F0' });
    const rows = [['Site', 'Cost'], ['Quay', blue(5)], ['Dock', 7], [], [blue(''), 'Estimate']];
    expect(await textOfFile(makeXlsx([{ name: 'Costs', rows }]))).toMatch(/==5==🟦.*🟦 Estimate/s);
  });
});

describe('striking that is not read', () => {
  const book = utils.book_new(
    utils.aoa_to_sheet([
      ['Name', 'Rent'],
      ['Birch', 64],
    ]),
    'Plots',
  );
  const saved = (bookType) => write(book, { type: 'buffer', bookType });

  function struckXlsb() {
    const zip = openZip(saved('xlsb'));
    const entries = Object.fromEntries(zip.names.map((name) => [name, Buffer.from(zip.bytes(name)!)]));
    const styles = entries['xl/styles.bin']!;
    // A font's flags follow its height, which is 12 points.
    styles[styles.indexOf(Buffer.from([0xf0, 0, 0, 0])) + 2] = 0x08;
    return zipOf(entries);
  }

  it.each([
    ['xlsb', struckXlsb()],
    [
      'xlml',
      String(saved('xlml')).replace('</Styles>', '<Style ss:ID="x"><Font ss:StrikeThrough="1"/></Style></Styles>'),
    ],
  ])('is named on the pages and the tables of %s', async (bookType, struck) => {
    const { text, tables } = await readFile(struck, 'plots.xls');
    for (const said of [text, tables?.[0]?.notes?.[0]]) expect(said).toContain('which text is struck out');
    expect(await textOfFile(saved(bookType), 'plots.xls')).not.toContain('Not kept');
  });
});

it("a PDF's display formula is named, and makes its page visual", () => {
  const equation = { text: 'S =', x: 200, y: 500, size: 10 };
  const pieces = (offset) => [
    { text: 'a + b (c - d)', x: 228, y: 500 + offset, size: 10 },
    { text: 'n (n - 1)', x: 228, y: 500 - offset, size: 10 },
  ];
  expect(pageOf({ texts: [equation, ...pieces(7)] })).toMatchObject({
    visual: true,
    text: expect.stringContaining('the layout of a formula'),
  });
  expect(pageOf({ texts: [equation, ...pieces(12)] }).text).not.toContain('formula');
});
