import { utils, write } from '@e965/xlsx';
import { describe, expect, it } from 'vitest';
import { openZip } from '../../../shared/documents/container.ts';
import { SHAPES_NOT_KEPT } from '../../../shared/documents/not-kept.ts';
import { makeDocx, makePptx, placedShape, rootElement, wordParagraph, wordRun } from '../../support/office.ts';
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

describe("a fill from the file's theme", () => {
  const scheme = '<a:clrScheme><a:accent2><a:srgbClr val="00B050"/></a:accent2></a:clrScheme>';
  const xml = rootElement('a:theme', `<a:themeElements>${scheme}</a:themeElements>`);
  const theme = { type: 'theme', path: 'theme/theme1.xml', xml };

  it('colours a dot on a slide', async () => {
    const part = (type, inner) => ({ type, path: `ppt/${type}.xml`, xml: rootElement('p:sld', ''), related: [inner] });
    const fill = '<a:solidFill><a:schemeClr val="accent2"/></a:solidFill></p:spPr>';
    const dot = placedShape('', [1, 1, 0.3, 0.3], 'ellipse').replace('</p:spPr>', fill);
    const related = [part('slideLayout', part('slideMaster', theme))];
    expect(await textOfFile(makePptx([{ title: 'Status', xml: dot, related }]))).toContain('🟩');
  });

  it('colours a cell in Word', async () => {
    const cell = (text, shading = '') => `<w:tc><w:tcPr>${shading}</w:tcPr>${wordParagraph(wordRun(text))}</w:tc>`;
    const rows = [cell('Site') + cell('State'), cell('Quay') + cell('', '<w:shd w:themeFill="accent2"/>')];
    const table = `<w:tbl><w:tr>${rows.join('</w:tr><w:tr>')}</w:tr></w:tbl>`;
    expect(await textOfFile(makeDocx([{ xml: table }], [theme]))).toContain('| Quay | 🟩 |');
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

  /** An XLSB whose font has these bytes, counted from its height, which is 12 points. */
  function xlsbWithFont(offset: number, bytes: number[]) {
    const zip = openZip(saved('xlsb'));
    const entries = Object.fromEntries(zip.names.map((name) => [name, Buffer.from(zip.bytes(name)!)]));
    const styles = entries['xl/styles.bin']!;
    styles.set(bytes, styles.indexOf(Buffer.from([0xf0, 0, 0, 0])) + offset);
    return zipOf(entries);
  }

  it('and so are colours and drawings', async () => {
    const red = '<Style ss:ID="x"><Font ss:Color="#FF0000"/></Style></Styles>';
    expect(await textOfFile(String(saved('xlml')).replace('</Styles>', red), 'a.xls')).toContain('its colours');
    expect(await textOfFile(xlsbWithFont(16, [0xff, 0, 0]), 'a.xlsb')).toContain('its colours');
    const drawn = openZip(saved('xlsb')).saveWith({ 'xl/drawings/drawing1.xml': '<wsDr/>' });
    expect(await textOfFile(drawn, 'a.xlsb')).toContain('pictures, charts');
  });

  it.each([
    ['xlsb', xlsbWithFont(2, [0x08])],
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
  const limit = (text) => [
    { ...equation, text },
    { text: 'x > 0', x: 218, y: 489, size: 7 },
  ];
  expect(pageOf({ texts: limit('S = min f(x)') }).text).toContain('formula');
  expect(pageOf({ texts: limit('S = 2 f(x)') }).text).not.toContain('formula');
  expect(pageOf({ texts: [equation, ...pieces(12)] }).text).not.toContain('formula');
});

it('a fraction that stands alone is a formula, but a total under its rule is not', () => {
  const stacked = (above, below) =>
    pageOf({
      texts: [
        { text: above, x: 200, y: 507, size: 10 },
        { text: below, x: 200, y: 493, size: 10 },
      ],
      drawing: '199 503 25 0.5 re f',
    }).text;
  expect(stacked('a + b', 'a + c')).toContain('the layout of a formula');
  expect(stacked('1,200', '4,800')).not.toContain('formula');
});
