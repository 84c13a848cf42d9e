import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { linesFrom, type Text } from '../../../support/pdf.ts';
import { PROSE, pageOf, textOf } from './read.ts';

/** Each row has its cells by their x. */
const rowsOf = (rows, top = 700): Text[] =>
  rows.flatMap((cells, row) => Object.entries(cells).map(([x, text]) => ({ text, x: Number(x), y: top - 14 * row })));
const column = (text: string, x: number, top = 700) => linesFrom(text, top).map((line) => ({ ...line, x }));
const byRows = (texts: Text[]) => texts.toSorted((a, b) => b.y! - a.y! || a.x! - b.x!);
const byColumns = (texts: Text[]) => texts.toSorted((a, b) => a.x! - b.x! || b.y! - a.y!);
const bold = (texts: Text[]) => texts.map((text) => ({ ...text, bold: true }));
const bars = (...rows: string[]) => rows.map((row) => `| ${row.split(';').join(' | ')} |`).join('\n');

const LEFT =
  'The board met on Monday and\nagreed that the quay should\nbe closed until the piles have\nbeen inspected by a diver.';
const RIGHT =
  'The company asked for a later\nsailing in the summer season,\nand the board replied that it\nwould consider the matter.';
const TITLE = 'News from the harbour and the ferries for the month of April';

describe("a PDF page's order", () => {
  const [left, right] = [column(LEFT, 60), column(RIGHT, 215)];
  it.each([
    ['one after the other', [...left, ...right]],
    ['right first', [...right, ...left]],
    ['row by row', byRows([...left, ...right])],
  ])('runs down each column under their title, where they are drawn %s', (_, texts) => {
    const page = { texts: [{ text: '7', y: 40 }, ...texts, { text: TITLE, y: 730 }] };
    expect(textOf(page)).toBe([TITLE, LEFT, RIGHT, '7'].join('\n'));
  });

  it('keeps running text out of the table or the axis beside it', () => {
    const table = rowsOf([
      { 300: 'Rent', 400: '90' },
      { 300: 'Tea', 400: '3' },
      { 300: 'Pay', 400: '12' },
    ]);
    expect(textOf({ texts: [...left, ...table] })).toBe(`${LEFT}\nRent 90\nTea 3\nPay 12`);
    expect(textOf({ texts: [...linesFrom(PROSE), ...column('30\n20\n10', 500, 750)] })).toBe(`${PROSE}\n30\n20\n10`);
  });

  it('reads two tables that stand side by side one after the other', () => {
    const assets = ['Cash 90', 'Stock 35', 'Land 70', 'Boats 64', 'Tools 11', 'Nets 23', 'Fuel 17'];
    const debts = ['Loans 40', 'Wages 12', 'Taxes 18', 'Rent 52', 'Dues 31', 'Fees 26', 'Fines 14'];
    const tableAt = (x: number, lines: string[]) =>
      rowsOf(lines.map((line) => line.split(' ')).map(([label, figure]) => ({ [x]: label, [x + 140]: figure })));
    expect(textOf({ texts: [...tableAt(60, assets), ...tableAt(320, debts)] })).toBe([...assets, ...debts].join('\n'));
  });

  it('does not alternate between the two cells of a box whose lines are not level', () => {
    const drawing = '55 640 155 80 re 210 640 160 80 re S';
    expect(textOf({ texts: [...left, ...column(RIGHT, 215, 694)], drawing })).toBe(`${LEFT}\n${RIGHT}`);
  });

  it('takes the wide spaces of justified lines for no table', () => {
    const lines = ['Nakov and Preslav Giovanni', 'Martino,  Firoj  Alam,  Eva', 'Thomas  Mandl,  Ruben  Tom'];
    const typed = lines.flatMap((line, row) =>
      [...line.matchAll(/\S+(?: \S+)*/g)].map((word) => ({
        text: word[0],
        x: 60 + 6 * word.index - (row === 1 ? word.index / 4 : 0),
        y: 700 - 12 * row,
        font: 'Courier',
      })),
    );
    expect(textOf({ texts: typed })).toBe(lines.join('\n').replaceAll('  ', ' '));
  });

  it('starts at the right on a right-to-left page', () => {
    expect(
      textOf({
        texts: rowsOf([
          { 60: '900', 300: 'הריד רכש' },
          { 60: '35', 300: 'למשח' },
        ]),
      }),
    ).toBe('שכר דירה 900\nחשמל 35');
  });

  it('puts values that are printed over a template beside their labels', () => {
    const values = column('4,210.00\nQuay Bakery', 200, 702).reverse();
    expect(textOf({ texts: [...column('Gross pay:\nEmployer:', 60), ...values] })).toBe(
      'Gross pay: 4,210.00\nEmployer: Quay Bakery',
    );
  });

  it('puts a value in the blank that it fills', () => {
    const texts = [{ text: 'Name: ______________ Town: __________' }, { text: 'Ada', x: 100, y: 752 }];
    expect(textOf({ texts })).toBe('Name: Ada Town: __');
  });

  it('puts a value behind the caption of its box', () => {
    const captions = rowsOf([{ 60: 'Wages', 200: 'Tips', 340: 'Tax' }]).map((text) => ({ ...text, size: 7 }));
    expect(textOf({ texts: [...captions, ...rowsOf([{ 100: '48,500', 380: '6,835' }], 684)] })).toBe(
      'Wages: 48,500\nTips\nTax: 6,835',
    );
  });
});

describe("a PDF's table", () => {
  const HEADER = { 60: 'Item', 200: 'Debit', 300: 'Credit', 400: 'Balance' };

  it('is plain lines where it is full', () => {
    const texts = rowsOf([
      { 60: 'Rent', 180: '1,200', 300: '1,150' },
      { 60: 'Repairs', 180: '(35)', 300: '80' },
    ]);
    for (const drawn of [texts, byColumns(texts)])
      expect(textOf({ texts: drawn })).toBe('Rent 1,200 1,150\nRepairs (35) 80');
  });

  it('has each figure under its name, whichever cells are empty and in whatever order they are drawn', () => {
    const row = fc
      .array(fc.option(fc.integer({ min: 1, max: 999 }).map(String), { nil: '', freq: 3 }), {
        minLength: 3,
        maxLength: 3,
      })
      .filter((cells) => cells.some(Boolean));
    const drawing = fc.array(row, { minLength: 2, maxLength: 5 }).chain((rows) => {
      const figures = rows.map((cells, index) => ({
        60: `Item ${'ABCDE'[index]}`,
        ...Object.fromEntries(
          cells.map((text, at) => [245 + 100 * at - 5.5 * text.length, text]).filter(([, text]) => text),
        ),
      }));
      const texts = rowsOf([HEADER, ...figures]);
      return fc.tuple(fc.constant(rows), fc.shuffledSubarray(texts, { minLength: texts.length }));
    });
    fc.assert(
      fc.property(drawing, ([rows, texts]) => {
        const all = [
          'Item;Debit;Credit;Balance',
          ...rows.map((cells, index) => `Item ${'ABCDE'[index]};${cells.join(';')}`),
        ];
        const isFull = rows.flat().every(Boolean);
        expect(textOf({ texts })).toBe(
          isFull ? all.join('\n').replaceAll(';', ' ') : bars(...all.map((line) => line.replace(/;+$/, ''))),
        );
      }),
    );
  });

  it('has its title and then one header, where those are drawn last and in several lines', () => {
    const body = rowsOf([
      { 60: 'Sales', 200: '12', 280: '8', 360: '11', 440: '9' },
      { 60: 'Profit', 200: '2', 280: '1', 360: '3', 440: '4' },
    ]);
    const names = [
      column('Rest of\nworld', 440, 728),
      column('North\nAmerica', 200, 728),
      column('Rest of\nworld', 280, 728),
      column('North\nAmerica', 360, 728),
    ];
    const texts = [
      ...body,
      ...bold([...names.flat(), ...rowsOf([{ 245: '2023', 405: '2024' }], 742), { text: 'Segments', y: 765 }]),
    ];
    expect(textOf({ texts })).toBe(
      `Segments\n${bars(';2023 North America;2023 Rest of world;2024 North America;2024 Rest of world', 'Sales;12;8;11;9', 'Profit;2;1;3;4')}`,
    );
  });

  const entry = (day: string, details: string, x: number, amount: string, top: number, drop: number) => [
    { text: day, x: 60, y: top - drop },
    ...column(details, 120, top),
    { text: amount, x, y: top - drop },
  ];
  it.each([
    ['at the top', 0, (texts) => texts],
    ['in the middle', 6, (texts) => texts],
    ['at the bottom', 12, (texts) => texts],
    ['at the top, and drawn line by line', 0, byRows],
  ])('keeps a wrapped cell whole, with the figures %s', (_, drop, order) => {
    const header = bold(rowsOf([{ 60: 'Date', 120: 'Details', 300: 'Out', 380: 'In' }], 716));
    const texts = order([
      ...header,
      ...entry('3 May', 'Card Payment\nHarbour Stores', 300, '41.50', 700, drop),
      ...entry('5 May', 'Transfer From\nSailing School', 380, '96.00', 674, drop),
    ]);
    expect(textOf({ texts })).toBe(
      bars(
        'Date;Details;Out;In',
        '3 May;Card Payment Harbour Stores;41.50',
        '5 May;Transfer From Sailing School;;96.00',
      ),
    );
  });

  it('keeps paragraphs in their cells', () => {
    const row = (label: string, top: number) => [
      { text: label, x: 60, y: top },
      ...column(LEFT, 130, top),
      ...column(RIGHT, 300, top),
    ];
    const cells = `${LEFT};${RIGHT}`.replaceAll('\n', ' ');
    expect(textOf({ texts: [...row('April', 700), ...row('May', 645)] })).toBe(bars(`April;${cells}`, `May;${cells}`));
  });

  it("tells a group's heading from the first line of a label", () => {
    const texts = rowsOf([
      HEADER,
      { 60: 'Running costs' },
      { 60: 'Rent', 200: '900', 400: '100' },
      { 60: 'Repairs to the' },
      { 60: 'roof', 300: '30', 400: '130' },
    ]);
    expect(textOf({ texts })).toBe(
      [bars('Item;Debit;Credit;Balance'), 'Running costs', bars('Rent;900;;100', 'Repairs to the roof;;30;130')].join(
        '\n',
      ),
    );
  });

  it('keeps a title out of the names of the columns under it', () => {
    const title = [
      { text: 'Results for the year', x: 260, y: 742 },
      { text: 'Year to March', x: 280, y: 726 },
    ];
    const texts = [
      ...bold([...title, ...rowsOf([{ 200: 'Net sales', 300: 'Net costs', 400: 'Net profit' }], 712)]),
      ...rowsOf([{ 60: 'North', 200: '9', 300: '5', 400: '4' }], 698),
    ];
    expect(textOf({ texts, drawing: '195 722 250 0.5 re f' })).toBe(
      `Results for the year\nYear to March\n${bars(';Net sales;Net costs;Net profit', 'North;9;5;4')}`,
    );
  });

  it('repeats a label that is merged down', () => {
    const texts = [
      ...rowsOf([{ 60: 'Area', 200: 'Out', 300: 'In' }, { 200: '1', 300: '2' }, { 200: '3' }]),
      { text: 'North', y: 679 },
    ];
    const drawing = '55 696 m 350 696 l 190 682 m 350 682 l 55 668 m 350 668 l 190 668 m 190 710 l S';
    expect(textOf({ texts, drawing })).toBe(bars('Area;Out;In', 'North;1;2', 'North;3'));
  });

  it('keeps a currency sign in the cell of its figure, and the gaps of a row whose words fill it', () => {
    const label = 'Repairs to the little fills in all tiled sills';
    const texts = rowsOf([
      { 60: 'Item', 260: 'Debit', 310: 'Credit' },
      { 60: 'Rent', 245: '$', 265: '900' },
      { 60: 'Pay', 265: '400', 286: '$', 315: '50' },
      { 60: label, 315: '30' },
    ]);
    expect(textOf({ texts })).toBe(bars('Item;Debit;Credit', 'Rent;$ 900', 'Pay;400;$ 50', `${label};;30`));
  });

  it('makes its page visual where its columns are in doubt', () => {
    const rows = [HEADER, { 60: 'Rent', 200: '900', 400: '100' }];
    expect(pageOf({ texts: rowsOf(rows) }).visual).toBeUndefined();
    expect(pageOf({ texts: rowsOf([...rows, { 60: 'Pay', 205: '1,000,000,000,000,000,000', 400: '9' }]) }).visual).toBe(
      true,
    );
  });

  it('is not made of labels that are scattered as on a chart, or of numbered paragraphs', () => {
    const scattered = [
      { 60: 'A', 130: 'B' },
      { 60: 'C', 200: 'D' },
      { 270: 'E', 340: 'F' },
      { 410: 'G', 480: 'H' },
    ];
    const clauses = [{ 60: 'Item 1.', 120: 'Business' }, { 120: 'We sell boats.' }, { 60: 'Item 2.', 120: 'Property' }];
    for (const rows of [scattered, clauses]) {
      expect(textOf({ texts: rowsOf(rows) })).toBe(rows.map((row) => Object.values(row).join(' ')).join('\n'));
    }
  });
});

it('a title that is centred on a table belongs to none of its columns', () => {
  const centred = (text, middle, y) => ({ text, x: middle - 3 * text.length, y, size: 10 });
  const title = ['Quay Ltd', 'Income', '(Unaudited)'].map((text, line) => centred(text, 280, 748 - 12 * line));
  const groups = [centred('Three months', 272, 712), centred('Six months', 448, 712)];
  const row = (label, ...values) => ({ 60: label, 220: values[0], 300: values[1], 396: values[2], 476: values[3] });
  const rows = rowsOf([
    row('Item', '2022', '2021', '2022', '2021'),
    row('Sales', '3642', '3507', '7354', '6927'),
    row('Costs', '2980', '2862', '6024', '5632'),
  ]);
  const text = textOf({ texts: [...title, ...groups, ...rows.map((cell) => ({ ...cell, size: 10 }))] });
  expect(text).toContain(
    `Quay Ltd\nIncome\n(Unaudited)\n${bars('Item;Three months 2022;Three months 2021;Six months 2022;Six months 2021')}`,
  );
});

it('a small picture between two words is named', () => {
  const image = {
    pixels: new Uint8Array(4),
    width: 2,
    height: 2,
    box: [93, 697, 14, 14] as [number, number, number, number],
  };
  const texts = [
    { text: 'Touch', x: 60, y: 700, size: 10 },
    { text: 'to play the music.', x: 110, y: 700, size: 10 },
  ];
  expect(textOf({ texts, image })).toBe('Touch [Icon] to play the music.');
});

it('a soft hyphen that is drawn within a line is a hyphen', () => {
  expect(textOf({ texts: [{ text: 'Allow 10\xad12 days' }] })).toBe('Allow 10-12 days');
});

it('a page is visual where two names in a header stand too close to be told from one', () => {
  const at = (text: string, x: number, y: number) => ({ text, x, y, font: 'Courier' });
  const body = [at('Rent', 60, 686), at('450', 150, 686), at('Refund', 60, 672), at('300', 192, 672)];
  expect(pageOf({ texts: [at('Item', 60, 700), at('Debit Credit', 144, 700), ...body] }).visual).toBe(true);
});

it.each([
  ['an icon', '[Icon]', { image: { pixels: new Uint8Array(4), width: 2, height: 2, box: [93, 697, 14, 14] } }, []],
  ['a value', 'here', {}, [{ text: 'here', x: 89, y: 700 }]],
])('a line keeps its place where %s is added to it after the rest of the page', (_, added, page, late) => {
  const rest = [...PROSE.split('\n'), ...PROSE.split('\n'), 'The end.'].join('\n');
  const texts = [
    { text: 'Touch', x: 60, y: 700 },
    { text: 'to play the music.', x: 112, y: 700 },
    ...linesFrom(rest, 688),
    { text: 'Getting started', x: 480, y: 760 },
    ...late,
  ];
  expect(textOf({ ...page, texts })).toContain(`Touch ${added} to play the music.\n${rest}`);
});

it('a heading that opens the second column stays there, although it is drawn first and stands highest', () => {
  const texts = [{ text: 'Ferries', x: 330, y: 750 }, ...column(RIGHT, 330, 726), ...column(LEFT, 60, 702)];
  expect(textOf({ texts })).toBe(`${LEFT}\nFerries\n${RIGHT}`);
});

describe('a tight header', () => {
  it('is parted by an upright rule that runs through a space', () => {
    const texts = rowsOf([
      { 60: 'No. Kind of work', 200: 'Hours a week' },
      { 60: '1.', 80: 'Teaching classes', 200: '40' },
      { 60: '2.', 80: 'Marking papers', 200: '10' },
    ]);
    const drawing = [58, 76.5, 195, 280].map((x) => `${x} 668 m ${x} 712 l S`).join(' ');
    expect(textOf({ texts, drawing })).toBe(
      bars('No.;Kind of work;Hours a week', '1.;Teaching classes;40', '2.;Marking papers;10'),
    );
  });

  it('goes on below a number in one of its names', () => {
    const header = rowsOf([
      { 60: 'Name', 150: 'Orders under', 250: 'Fines', 350: 'Cases' },
      { 60: 'of the', 150: '104(d)', 250: 'paid', 350: 'still' },
      { 60: 'mine', 150: 'received', 250: 'in full', 350: 'open' },
    ]);
    const body = rowsOf(
      [
        { 60: 'North', 150: '3', 250: '870', 350: '1' },
        { 60: 'South', 150: '4', 250: '260', 350: '2' },
      ],
      656,
    );
    expect(textOf({ texts: [...bold(header), ...body] })).toContain(
      bars('Name of the mine;Orders under 104(d) received;Fines paid in full;Cases still open', 'North;3;870;1'),
    );
  });

  it('keeps apart the last lines of names that are drawn one after the other', () => {
    const names = [
      ...column('Gain on\nDerivative', 150),
      ...column('Gain\nIncluded', 205),
      ...column('Gain\nLeft', 252),
    ];
    const body = rowsOf(
      [
        { 60: 'Swaps', 170: '46', 220: '40', 260: '6' },
        { 60: 'Caps', 170: '12', 220: '10', 260: '2' },
      ],
      672,
    );
    expect(textOf({ texts: [...bold(names), ...body] })).toContain(
      '| Gain on Derivative | Gain Included | Gain Left |',
    );
  });

  it('makes its page visual where a middle line of two names reads as one', () => {
    const visualWith = (middle) => {
      const header = rowsOf([
        { 60: 'Name', 150: 'Cases', 198: 'Cases', 300: 'Fines' },
        { 60: 'of the', ...middle, 300: 'paid' },
        { 60: 'mine', 150: 'Year', 198: 'Month', 300: 'so far' },
      ]);
      const body = rowsOf(
        [
          { 60: 'North', 156: '31', 204: '87', 305: '5' },
          { 60: 'South', 156: '42', 204: '26', 305: '9' },
        ],
        658,
      );
      return pageOf({ texts: [...bold(header), ...body] }).visual;
    };
    expect(visualWith({ 150: 'Open in Shut in' })).toBe(true);
    expect(visualWith({ 150: 'in', 198: 'in' })).toBeUndefined();
  });
});
