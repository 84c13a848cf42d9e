import { describe, expect, it } from 'vitest';
import { hasFilledCells } from '../../../shared/documents/anydoc/doc-colours.ts';
import { tableColours } from '../../../shared/documents/colour-rules.ts';
import { fillColour, inkColour } from '../../../shared/documents/colours.ts';
import { COLOURS_NOT_KEPT } from '../../../shared/documents/pdf/colour-use.ts';
import { makeDocx, makePptx, makeXlsx, placedShape, wordParagraph, wordRun } from '../../support/office.ts';
import { fixture, openDocument } from '../../support/old-formats.ts';
import { linesFrom } from '../../support/pdf.ts';
import { PROSE, pageOf } from './pdf/read.ts';
import { textOfFile } from './read-file.ts';

it.each([
  ['DDEBF7', '🟦', undefined],
  ['E2EFDA', '🟩', undefined],
  ['A6A6A6', '⬜', '⬜'],
  ['333333', '⬜', undefined],
  ['006100', '🟩', '🟩'],
  ['FFFFFF', undefined, undefined],
  ['auto', undefined, undefined],
])('%s is %s as a fill and %s as letters', (rgb, fill, ink) => {
  expect([fillColour(rgb), inkColour(rgb)]).toEqual([fill, ink]);
});

describe('the fills of a table', () => {
  const FILLS = { b: '🟦', g: '⬜', r: '🟥' };
  const letterOf = (colour) => Object.keys(FILLS).find((letter) => FILLS[letter] === colour) ?? '.';

  // A word is a row, and a letter the fill of a cell. The first word of the result is the header.
  it.each([
    ['one cell', '... .b. ...', '... ... .b. ...'],
    ['stripes', 'bbb ... bbb ...', '... ... ... ... ...'],
    ['a cell on a stripe', 'bbb ... brb ... bbb', '... ... ... .r. ... ...'],
    ['stripes of two colours', 'bbb ggg bbb ggg', '... ... ... ... ...'],
    ['rows out of step', '... ggg ... ... ggg', '... ... g.. ... ... g..'],
    ['two red rows, which are no stripes yet', 'rrr ... rrr', '... rrr ... rrr'],
    ['the column of labels', 'b.. b.. b..', '... ... ... ...'],
    ['a column of values', '.b. .b. .b.', '.b. ... ... ...'],
    ['the ground of the whole table', 'ggg ggg ggr', '... ... ... ..r'],
    ['half of a column', '..r ..r ... ...', '... ..r ..r ... ...'],
    ['red figures in a total', '... ... .rrT', '... ... ... .rr'],
    ['a total', '... ... ... gggT', '... ... ... ... ...'],
  ])('%s', (_, drawn, marked) => {
    const rows = drawn.split(' ').map((row) =>
      [...row.slice(0, 3)].map((letter, column) => ({
        text: column === 0 && row.endsWith('T') ? 'Total' : 'x',
        fill: FILLS[letter],
      })),
    );
    const { columns, of } = tableColours(rows);
    expect([columns, ...rows.map(of)].map((row) => row.map(letterOf).join('')).join(' ')).toBe(marked);
  });
});

describe('the colour of letters', () => {
  const LONG = 'The tenant shall keep the garden in good order.';
  const green = (text) => `<span style="color:#080">${text}</span>`;

  it.each([
    ['some words', `<p>Up ${green('12%')} in May`, 'Up ==12%==🟩 in May'],
    ['a font tag', '<p>Up <font color="#008800">12%</font> in May', 'Up ==12%==🟩 in May'],
    ['one paragraph', `<p>${LONG}<p style="color:#999">It is void.`, `${LONG}\n\n==It is void.==⬜`],
    ['an item', `<ul><li>${LONG}<li style="background:#fdd">Dock</ul>`, `- ${LONG}\n\n- ==Dock==🟥`],
    ['all the text', `<div style="color:navy"><p>${LONG}<p>It is due.`, `${LONG}\n\nIt is due.`],
    ['a label', `<p>${green('Note:')} it is due`, 'Note: it is due'],
    [
      'a heading',
      `<h1>The ${green('plan')}</h1><p>${green('Next steps')}<p>${LONG}`,
      `# The plan\n\nNext steps\n\n${LONG}`,
    ],
    ['a link', `<p>See <a href="#top">${green('above')}</a>`, 'See above'],
    ['code', `<p><code>let ${green('a')}</code> it be`, 'let a it be'],
  ])('of %s', async (_, html, text) => expect(await textOfFile(`<html>${html}`, 'a.html')).toBe(text));

  it('in Word', async () => {
    const blue = (text) => wordRun(text, '<w:color w:val="0000FF"/>');
    const xml = wordParagraph(wordRun('Costs are ') + blue('4,200')) + wordParagraph(blue('It is new.'));
    expect(await textOfFile(makeDocx([LONG, { xml }]))).toBe(`${LONG}\n\nCosts are ==4,200==🟦\n\n==It is new.==🟦`);
  });

  it('in RTF, from an outer group or a style', async () => {
    const head = String.raw`{\colortbl;\red255\green0\blue0;}{\stylesheet{\*\cs5\cf1 Late;}}`;
    const file = String.raw`{\rtf1${head}\pard It is {\cf1 {\b very} late} and {\cs5 dear}.\par}`;
    expect(await textOfFile(file)).toBe('It is ==very late==🟥 and ==dear==🟥.');
  });

  it('in RTF, and not for other text of the same style', async () => {
    const head = String.raw`{\colortbl;\red255\green0\blue0;}{\stylesheet{\*\cs5 Plain;}}`;
    const file = String.raw`{\rtf1${head}\pard One is {\cs5 paid} and one {\cs5\cf1 overdue}.\par}`;
    expect(await textOfFile(file)).toBe('One is paid and one ==overdue==🟥.');
  });

  it('in a row that has no words', async () => {
    const rows = ['<td>Task<td>May<td>June', '<td>Dig<td>1<td>2', '<td><td bgcolor=red><td>', '<td>Build<td>3<td>4'];
    const text = await textOfFile(`<!doctype html><table><tr>${rows.join('<tr>')}</table>`, 'plan.html');
    expect(text).toContain('| Dig | 1 | 2 |\n|  | 🟥 |\n| Build |');
  });
});

describe('in a workbook', () => {
  const sheetOf = (cost, more = {}) => ({
    name: 'Costs',
    rows: [
      ['Site', 'Cost'],
      ['Quay', cost],
      ['Dock', 7],
      ['Pier', 8],
    ],
    ...more,
  });

  it.each([
    [{ font: '<color rgb="FF0000FF"/>' }, '| Quay | ==5==🟦 |'],
    [{ font: '<color indexed="17"/>' }, '| Quay | ==5==🟩 |'],
    [{ font: '<color theme="0" tint="-0.35"/>' }, '| Quay | ==5==⬜ |'],
    [{ font: '<u/><color rgb="FF0000FF"/>' }, '| Quay | 5 |'],
  ])('a cell with %j', async (style, row) => {
    expect(await textOfFile(makeXlsx([sheetOf({ value: 5, ...style })]))).toContain(row);
  });

  it("a legend's label gets its colour", async () => {
    const blue = (value) => ({ value, fill: 'FF00B0F0' });
    const rows = [['Site', 'Cost'], ['Quay', blue(5)], ['Dock', 7], [], [blue(''), 'Estimate']];
    expect(await textOfFile(makeXlsx([{ name: 'Costs', rows }]))).toMatch(/==5==🟦.*🟦 Estimate/s);
  });

  it('a rule that colours cells is spelled out', async () => {
    const rule = '<cfRule type="cellIs" dxfId="0" operator="lessThan"><formula>6</formula></cfRule>';
    const xml = `<conditionalFormatting sqref="B2:B4">${rule}</conditionalFormatting>`;
    const moreStyles = '<dxfs><dxf><fill><patternFill><bgColor rgb="FFFFC7CE"/></patternFill></fill></dxf></dxfs>';
    expect(await textOfFile(makeXlsx([sheetOf(5, { xml })], { moreStyles }))).toContain(
      '[Coloured 🟥 by a rule in B2:B4: where the value is lessThan 6]',
    );
  });

  it('an ODS has its fills, also in an empty cell', async () => {
    const cell = (text) => `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
    const rows = [
      cell('Site') + cell('State'),
      `${cell('Quay')}<table:table-cell table:style-name="late"/>`,
      cell('Dock') + cell('2'),
    ];
    const body = `<table:table table:name="Sites"><table:table-row>${rows.join('</table:table-row><table:table-row>')}</table:table-row></table:table>`;
    const style =
      '<style:style style:name="late"><style:table-cell-properties fo:background-color="#ff0000"/></style:style>';
    expect(await textOfFile(openDocument('spreadsheet', body, style))).toContain('| Quay | 🟥 |');
  });

  it('an XLS has its colours but for its stripes, and says that a rule gives more', async () => {
    const text = await textOfFile(fixture('colours.xls'), 'a.xls');
    expect(text).toContain(
      [
        '| Site | Input 🟦 | Cost | State |\n|---|---|---|---|',
        '| Site 0 | 1 | 3 | x |',
        '| Site 1 | 2 | ==13==🟩 | x |',
        '| Site 2 | 3 | 23 | x |',
        '| Site 3 | 4 | ==33==🟩 | x |',
        '| Site 4 | 5 | 43 | 🟥 |',
        '| ==Site 5==⬜ | 6 | 53 | x |',
      ].join('\n'),
    );
    expect(text).toContain('colours or striking that a rule gives');
  });
});

describe('on a slide', () => {
  const boxes = (...fills) =>
    fills
      .map((rgb, at) =>
        placedShape(`Site ${at}`, [1, 1 + at, 2, 0.5]).replace(
          '</p:spPr>',
          `<a:solidFill><a:srgbClr val="${rgb}"/></a:solidFill>$&`,
        ),
      )
      .join('');
  const squaresOf = async (xml) =>
    (await textOfFile(makePptx([{ title: 'Sites', xml }]))).match(/[🟥-🟪⬜]/gu)?.join('');

  it('like boxes that differ in colour have squares, unless each has a colour of its own', async () => {
    expect(await squaresOf(boxes('4472C4', 'BFBFBF', '4472C4'))).toBe('🟦⬜🟦');
    expect(await squaresOf(boxes('FF0000', 'FFC000', '00B050'))).toBe('🟥🟨🟩');
    expect(await squaresOf(boxes('4472C4', '4472C4', '4472C4'))).toBeUndefined();
    expect(await squaresOf(boxes('4472C4', 'ED7D31', '7030A0'))).toBeUndefined();
  });

  const labels = (...looks) =>
    looks
      .map(([rgb, size = 1800], at) =>
        placedShape('Site', [1, 1 + at, 2 + at, 0.5]).replace(
          '<a:t>',
          `<a:rPr sz="${size}"><a:solidFill><a:srgbClr val="${rgb}"/></a:solidFill></a:rPr>$&`,
        ),
      )
      .join('');

  it('so have text boxes whose letters differ in colour, unless they differ in size too', async () => {
    expect(await squaresOf(labels(['00B050'], ['C00000']))).toBe('🟩🟥');
    expect(await squaresOf(labels(['000000'], ['A0A0A0'], ['000000']))).toBe('⬜');
    expect(await squaresOf(labels(['4472C4', 2400], ['000000'], ['4472C4', 2400], ['000000']))).toBeUndefined();
  });

  it('and boxes that are as wide as their words', async () => {
    let width = 0;
    const xml = boxes('4472C4', 'BFBFBF', '4472C4').replace(/cx="\d+/g, () => `cx="${++width * 1e6}`);
    expect(await squaresOf(xml)).toBe('🟦⬜🟦');
  });
});

describe('in a .doc', () => {
  it('coloured passages are listed, those of a style too, and fills are noted', async () => {
    const text = await textOfFile(fixture('colours.doc'));
    expect(text.match(/\[Highlighted.*/g)).toEqual([
      '[Highlighted 🟩: "12 é %"]',
      '[Highlighted 🟩: "paid"]',
      '[Highlighted ⬜: "This clause no longer applies."]',
      '[Highlighted 🟥: "late"]',
      '[Highlighted 🟦: "This clause is new."]',
    ]);
    expect(text).toContain('colours of the cells');
  });

  it("Word 97's shading is a fill unless it is white", () => {
    const row = (ground) => Buffer.from([0x08, 0xd6, 0, 0x09, 0xd6, 2, (ground << 5) & 0xff, ground >> 3]);
    expect([6, 8].map((ground) => hasFilledCells(row(ground), undefined))).toEqual([true, false]);
  });
});

describe("a PDF's page", () => {
  const [BLUE, BLACK] = ['0 0 1 rg', '0 g'];
  const isNoted = (page) => {
    const { text, visual } = pageOf(page);
    expect(visual).toBeUndefined();
    return text.includes(COLOURS_NOT_KEPT);
  };
  const prose = linesFrom(PROSE, 700).map((line) => ({ ...line, color: BLACK }));
  const link = '<< /Subtype /Link /Rect [60 655 400 672] >>';

  it.each([
    ['a figure in blue', { text: '4,200' }, [], true],
    ['a link', { text: 'See clause 4.' }, [link], false],
    ['a heading', { text: 'Next steps', size: 16 }, [], false],
    ['a footer', { text: 'Page 4', y: 30 }, [], false],
  ])('with %s', (_, line, annotations, noted) => {
    expect(isNoted({ texts: [...prose, { y: 660, color: BLUE, ...line }], annotations })).toBe(noted);
  });

  const texts = ['Site', 'Quay', 'Dock', 'Pier', 'Mole', 'Yard', 'Slip'].flatMap((name, row) =>
    (row ? [name, `${row}10`, `${row}25`] : [name, 'Cost', 'Rent']).map((text, column) => ({
      text,
      x: 80 + 100 * column,
      y: 600 - 20 * row,
      color: BLACK,
    })),
  );
  const filled = (rows, left = 70, width = 300) =>
    `q 0.85 g ${rows.map((row) => `${left} ${594 - 20 * row} ${width} 20 re f`).join(' ')} Q`;

  it.each([
    ['a header', filled([0]), false],
    ['stripes', filled([1, 3, 5]), false],
    ['one row', filled([2]), true],
    ['one cell', filled([3], 170, 100), true],
  ])('with a table that has a fill in %s', (_, drawing, noted) => expect(isNoted({ texts, drawing })).toBe(noted));
});

it('white letters in Word are marked among black ones, but not on their own shading', async () => {
  const white = (text, more = '') => wordRun(text, `<w:color w:val="FFFFFF"/>${more}`);
  const lines = [
    wordRun('Pay ') + white('less') + wordRun('.'),
    white('Hire me.'),
    wordRun('See ') + white('this', '<w:shd w:fill="333333"/>'),
  ];
  const text = await textOfFile(makeDocx(lines.map((runs) => ({ xml: wordParagraph(runs) }))));
  expect(text.match(/\[White.*]/g)).toEqual(['[White text: less]', '[White text: Hire me.]']);
});
