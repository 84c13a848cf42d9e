import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { linesFrom, type PageSpec } from '../../../support/pdf.ts';
import { PROSE, read } from './read.ts';

const texts = linesFrom(`${PROSE}\n${PROSE}`);
const image = (...box: [number, number, number, number]) => ({
  pixels: new Uint8Array(64).fill(90),
  width: 8,
  height: 8,
  box,
});
const each = (count: number, draw: (index: number) => string) =>
  range(0, count - 1)
    .map(draw)
    .join(' ');
const steps = ['Claim', 'Check', 'Pay'].map((text, step) => ({ text, x: 120 + 120 * step, y: 316 }));
const boxes = each(3, (step) => `${100 + 120 * step} 300 80 40 re S`);
const flagsOf = (pages: PageSpec[]) =>
  read(pages).pages.map(({ visual, awaitsOcr }) => (awaitsOcr ? 'ocr' : visual ? 'visual' : 'plain'));

/** Prose in a font with no table of characters, each glyph's number so far from its character's. */
function unnamed(shift: number): PageSpec {
  const glyphs = [...PROSE.slice(0, 60)].map((letter) => (letter.charCodeAt(0) + shift).toString(16).padStart(4, '0'));
  const font =
    '<< /Type /Font /Subtype /Type0 /BaseFont /X /Encoding /Identity-H /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /X /DW 500 >>] >>';
  return {
    entries: `/Resources << /Font << /X ${font} >> >>`,
    drawing: `BT /X 10 Tf 60 700 Td <${glyphs.join('')}> Tj ET`,
  };
}

describe('a page', () => {
  it.each<[string, string, PageSpec]>([
    ['a photograph', 'visual', { texts, image: image(60, 300, 300, 200) }],
    ['a bar chart', 'visual', { texts, drawing: each(4, (bar) => `${100 + 40 * bar} 300 20 ${40 + 25 * bar} re f`) }],
    [
      'bars drawn as one path',
      'visual',
      { texts, drawing: `${each(4, (bar) => `100 ${300 + 30 * bar} ${40 + 25 * bar} 20 re`)} f` },
    ],
    ['a chart inside a group', 'visual', { texts, group: '100 300 m 200 380 l 300 340 l 400 450 l S' }],
    [
      'a pie with its labels on its slices',
      'visual',
      {
        texts: [...texts, { text: 'Online 50%', x: 145, y: 360 }, { text: 'Offline 50%', x: 205, y: 360 }],
        drawing: `0.7 g 200 300 m 140 304 140 416 200 420 c f 0.5 g 200 300 m 260 304 260 416 200 420 c f 0 g`,
      },
    ],
    [
      'a rounded panel with its shadow',
      'plain',
      {
        texts: [...texts, { text: 'Please take note of this', x: 145, y: 360 }],
        drawing: each(
          2,
          (n) =>
            `q 0.${5 + 2 * n} g 1 0 0 1 ${-3 * n} ${3 * n} cm 140 300 m 260 300 l 260 420 l 150 420 l 144 420 140 416 140 410 c f Q`,
        ),
      },
    ],
    ['a line chart', 'visual', { texts, drawing: '100 300 m 200 380 l 300 340 l 400 450 l S' }],
    [
      'a captioned diagram of boxes',
      'visual',
      { texts: [...texts, { text: 'Figure 2: The flow', y: 280 }], drawing: '100 300 80 40 re f' },
    ],
    [
      'empty boxes of a form',
      'plain',
      { texts, drawing: each(4, (box) => `100 ${300 + 30 * box} ${40 + 25 * box} 20 re S`) },
    ],
    [
      'pale bars',
      'visual',
      { texts, drawing: `0.9 g ${each(3, (bar) => `${100 + 40 * bar} 300 20 ${40 + 25 * bar} re f`)} 0 g` },
    ],
    ['outlined bars', 'visual', { texts, drawing: each(3, (bar) => `${100 + 40 * bar} 300 20 ${40 + 25 * bar} re S`) }],
    [
      'bars drawn as broad lines',
      'visual',
      { texts, drawing: `20 w ${each(3, (bar) => `${100 + 40 * bar} 300 m ${100 + 40 * bar} ${340 + 25 * bar} l S`)}` },
    ],
    ['two bars on an axis', 'visual', { texts, drawing: '100 300 30 60 re f 150 300 30 90 re f 90 300 m 200 300 l S' }],
    [
      'boxes joined by lines',
      'visual',
      { texts: [...texts, ...steps], drawing: `${boxes} 180 320 m 220 320 l 300 320 m 340 320 l S` },
    ],
    ['the same boxes alone', 'plain', { texts: [...texts, ...steps], drawing: boxes }],
    ['a banner and two stripes', 'plain', { texts, drawing: '0 770 612 22 re f 60 200 200 6 re f 60 190 120 6 re f' }],
    [
      'a stroke of a pen',
      'visual',
      { texts, annotations: ['<< /Subtype /Ink /Rect [60 740 200 760] /InkList [[60 753 200 753]] >>'] },
    ],
    ['text printed over text', 'visual', { texts: [...texts, { text: 'Another wording altogether', x: 70 }] }],
    ['a sign that its font does not name', 'visual', { texts: [...texts, { text: 'Give 50 \ue012g', y: 300 }] }],
    ['a logo', 'plain', { texts, image: image(500, 760, 60, 24) }],
    ['a ruled table', 'plain', { texts, drawing: `${each(8, (row) => `60 ${300 + 20 * row} 400 20 re`)} S` }],
    [
      'shaded cells',
      'plain',
      { texts, drawing: `0.9 g ${each(4, (row) => `60 ${300 + 30 * row} ${100 + 50 * row} 20 re f`)} 0 g` },
    ],
    [
      'a rounded panel behind its text',
      'plain',
      { texts, drawing: '50 770 m 400 770 l 410 770 410 760 410 750 c 410 650 l 50 650 l h S' },
    ],
    ['nothing at all', 'plain', {}],
    ['only a page number', 'plain', { texts: [{ text: '7' }] }],
    ['a scan', 'ocr', { image: image(0, 0, 612, 792) }],
    ['a picture and a stray number', 'ocr', { texts: [{ text: '7' }], image: image(60, 200, 400, 300) }],
    [
      'a scan under a stamp',
      'ocr',
      { texts: [{ text: 'Filed 3 May 2021, document 14, page 2 of 9' }], image: image(0, 0, 612, 792) },
    ],
    ['a scan with a text layer', 'visual', { texts, image: image(0, 0, 612, 792) }],
    ['a font that does not name its characters', 'ocr', unnamed(-29)],
    ['such a font, whose codes happen to be the right ones', 'plain', unnamed(0)],
    ['text that reads as noise', 'ocr', { texts: [{ text: '!"#$% &#"!( )*+#" ,!-&. /#"!0 1&"#2' }] }],
    ['words among more noise', 'ocr', { texts: [{ text: 'Total !"#$% &#"!( )*+#" ,!-&. /#"!0 1&"#2' }] }],
    ...['?', '#'].map((symbol) => [
      `a font that gives ${symbol} for every letter`,
      'ocr',
      { texts: linesFrom(PROSE.replace(/\w/g, symbol)) },
    ]),
    ['JSON', 'plain', { texts: linesFrom('{\n"id": "A1",\n"tags": ["x", "y"],\n"owner": {"name": "Zoë"}\n}') }],
    ['XML', 'plain', { texts: linesFrom('<row><id>1</id><qty>20</qty></row>\n<row><id>2</id></row>') }],
    ['LaTeX', 'plain', { texts: [{ text: '\\frac{\\pi}{\\sqrt{\\mu}} \\in \\mathbb{R}' }] }],
    ['a title between rulers', 'plain', { texts: linesFrom(`${'#'.repeat(30)}\nAPPENDIX\n${'~'.repeat(30)}`) }],
  ])('with %s is %s', (_, flag, page) => {
    expect(flagsOf([page])).toEqual([flag]);
  });

  it('is not made visual, or sent to OCR, by a background that every page has', () => {
    const slide = { texts: [{ text: 'Our plans for the coming year' }], image: image(0, 0, 612, 792) };
    expect(flagsOf([slide, slide, slide])).toEqual(['plain', 'plain', 'plain']);
  });
});
