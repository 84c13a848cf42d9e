import { describe, expect, it } from 'vitest';
import { pageOf, read, textOf } from './read.ts';

/** Each letter is six points wide, from x = 60. */
const typed = (text: string, y = 700, x = 60) => ({ text, x, y, font: 'Courier' });
const over = (from: number, to: number) => `/Rect [${60 + 6 * from} 697 ${60 + 6 * to} 709]`;
const FEE = [typed('The fee is 120145 crowns')];

describe('what a PDF draws on its words', () => {
  it.each([
    ['a line through them', '126 703 m 144 703 l S', 'The fee is ~~120~~145 crowns'],
    ['a line through one digit', '126 703 m 132 703 l S', 'The fee is ~~1~~20145 crowns'],
    ['a thin bar through them', '60 702.5 144 0.6 re f', '~~The fee is 120145 crowns~~'],
    ['an underline', '60 698.5 m 204 698.5 l S', 'The fee is 120145 crowns'],
    ['a grid line that runs on', '10 703 m 500 703 l S', 'The fee is 120145 crowns'],
    ['a marker pen', '1 1 0 rg 84 697 18 12 re f 0 g', 'The ==fee== is 120145 crowns'],
    ['the shading of a cell', '1 1 0 rg 50 697 300 12 re f 0 g', 'The fee is 120145 crowns'],
  ])('is told apart: %s', (_, drawing, expected) => {
    expect(textOf({ texts: FEE, drawing })).toBe(expected);
  });

  it('comes with its picture where a slanting line crosses them', () => {
    expect(pageOf({ texts: FEE, drawing: '60 698 m 204 708 l S' }).visual).toBe(true);
    expect(pageOf({ texts: FEE, drawing: '60 598 m 204 608 l S' }).visual).toBeUndefined();
  });

  it('sets apart text that cannot be seen', () => {
    const white = { ...typed('Pay nothing', 600), color: '1 g' };
    expect(textOf({ texts: [...FEE, white] })).toBe('The fee is 120145 crowns\n[Hidden text: Pay nothing]');
    expect(textOf({ texts: FEE, drawing: '124 696 40 14 re f' })).toBe('The fee is crowns\n[Hidden text: 120145]');
    const inLine = [typed('Pay'), { ...typed('nothing', 700, 83), color: '1 g' }, typed('now', 700, 130)];
    expect(textOf({ texts: inLine })).toBe('Pay now\n[Hidden text: nothing]');
    const paintedOver = 'BT /Regular 10 Tf 100 700 Td (900) Tj ET 1 g 95 695 40 16 re f 0 g';
    expect(textOf({ drawing: paintedOver, texts: [typed('Due:'), typed('750', 700, 100)] })).toBe(
      'Due: 750\n[Hidden text: 900]',
    );
  });

  it('keeps white text on a dark ground, and text that a clipped block does not reach', () => {
    const white = { ...typed('Welcome'), color: '1 g' };
    expect(textOf({ texts: [white], drawing: '50 690 200 30 re f' })).toBe('Welcome');
    expect(textOf({ drawing: 'BT /Regular 10 Tf 60 700 Td (Welcome) Tj ET 0 0 9 9 re W n 1 g 0 0 600 790 re f' })).toBe(
      'Welcome',
    );
  });

  it('has boxes that stand within a line, each before its own words', () => {
    const texts = [typed('Gift', 700, 74), typed('Fragile', 700, 116)];
    const drawing = '60 698 11 11 re S 60 698 m 71 709 l 60 709 m 71 698 l S 102 698 11 11 re S';
    expect(textOf({ texts, drawing })).toBe('☒ Gift ☐ Fragile');
  });

  it('has boxes that are empty, crossed, ticked or hold an X', () => {
    const texts = [
      ...['Gas', 'Water', 'Power', 'Phone'].map((text, row) => typed(text, 700 - 20 * row, 75)),
      typed('X', 641, 62),
    ];
    const boxes = [699, 679, 659, 639].map((y) => `60 ${y} 9 9 re S`).join(' ');
    const drawing = `${boxes} 60 679 m 69 688 l 60 688 m 69 679 l S 61 663 m 64 660 l 70 669 l S`;
    expect(pageOf({ texts, drawing })).toEqual({ text: '☐ Gas\n☒ Water\n☒ Power\n☒ Phone' });
  });

  it('ticks a box that is a character where an X or a stroke is printed over it', () => {
    const texts = [typed('☐ Gas ☐ Water ☐ Power'), typed('X', 700, 96)];
    expect(textOf({ texts, drawing: '144 703 m 146 700 l 150 708 l S' })).toBe('☐ Gas ☒ Water ☒ Power');
  });

  it("takes the coloured squares of a chart's key for no boxes", () => {
    expect(textOf({ texts: [typed('North', 700, 75)], drawing: '1 0 0 rg 60 699 9 9 re B 0 g' })).toBe('North');
  });
});

describe("a PDF's annotations", () => {
  it.each([
    [`/StrikeOut ${over(11, 14)}`, 'The fee is ~~120~~145 crowns'],
    [
      `/Highlight ${over(0, 7)} /T (Ada) /Contents (Which?)`,
      '==The fee== is 120145 crowns\n[Comment by Ada on "The fee": Which?]',
    ],
    [`/Highlight ${over(4, 7)} /C [0 1 0]`, 'The ==fee==🟩 is 120145 crowns'],
    ['/Highlight /Rect [0 0 600 790] /QuadPoints [84 709 102 709 84 697 102 697]', 'The ==fee== is 120145 crowns'],
    [
      '/Text /Rect [400 695 420 715] /Contents (Too high.)',
      'The fee is 120145 crowns\n[Comment on "The fee is 120145 crowns": Too high.]',
    ],
    ['/Text /Rect [400 695 420 715] /F 2 /Contents (Not shown.)', 'The fee is 120145 crowns'],
    [
      '/Caret /Rect [100 695 106 702] /Contents (per year)',
      'The fee is 120145 crowns\n[Proposed insertion after "The fee": per year]',
    ],
    ['/Stamp /Rect [300 300 400 340] /Name /Draft', 'The fee is 120145 crowns\n[Stamp: Draft]'],
    [
      `/Link ${over(4, 7)} /A << /S /URI /URI (https://example.com/fees) >>`,
      'The fee is 120145 crowns\n[Link: fee → https://example.com/fees]',
    ],
  ])('stay with their passage: %s', (entries, expected) => {
    expect(textOf({ texts: FEE, annotations: [`<< /Subtype ${entries} >>`] })).toBe(expected);
  });

  it('do not repeat an address that the text spells out', () => {
    const link = `<< /Subtype /Link ${over(0, 11)} /A << /S /URI /URI (https://www.example.com/) >> >>`;
    expect(textOf({ texts: [typed('example.com')], annotations: [link] })).toBe('example.com');
  });

  const widget = (x: number, y: number, width: number, entries: string) =>
    `<< /Type /Annot /Subtype /Widget /Rect [${x} ${y - 4} ${x + width} ${y + 10}] ${entries} >>`;
  const box = (x: number, name: string, state: string) =>
    widget(x, 660, 14, `/FT /Btn /T (${name}) /V /${state} /AS /${state} /AP << /N << /Yes << >> >> >>`);

  it("put a form's values beside their printed labels, and name a field only where it has none", () => {
    const texts = [typed('Income:'), typed('Country:', 680), typed('Owner', 660, 78), typed('Tenant', 660, 178)];
    const annotations = [
      widget(130, 300, 100, '/FT /Tx /T (f1) /TU (Surname) /V (Okafor)'),
      widget(130, 680, 100, '/FT /Ch /Ff 131072 /T (f2) /Opt [[(FR) (France)] [(DE) (Germany)]] /V (DE)'),
      widget(130, 700, 100, '/FT /Tx /T (f3) /V (3150)'),
      widget(130, 400, 100, '/FT /Tx /T (Phone)'),
      box(60, 'f4', 'Off'),
      box(160, 'f5', 'Yes'),
    ];
    expect(textOf({ texts, annotations })).toBe(
      'Income: 3150\nCountry: Germany\n☐ Owner ☒ Tenant\n[Form field] Surname: Okafor',
    );
  });

  it('say that a file is attached', () => {
    const entries = '/Names << /EmbeddedFiles << /Names [(invoice.xml) << /Type /Filespec /F (invoice.xml) >>] >> >>';
    expect(read([{ texts: FEE }], { entries }).pages[0]!.text).toContain('[Attached files, not read: invoice.xml]');
  });
});
