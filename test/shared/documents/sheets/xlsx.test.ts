import { expect, it } from 'vitest';
import { imagePart, makeXlsx, placedShape, rootElement, slidePicture } from '../../../support/office.ts';
import { readFile } from '../read-file.ts';

const readCell = async (cell, options = {}) => {
  const { tables, text } = await readFile(
    makeXlsx(
      [
        {
          name: 'S',
          rows: [
            ['Key', 'Value'],
            ['k', cell],
          ],
        },
      ],
      options,
    ),
  );
  return [tables[0].rows[0][1], /\| k \| (.*) \|$/.exec(text)?.[1]];
};

it.each([
  [{ value: 45351, format: 'dd/mm/yyyy' }, '2024-02-29', '2024-02-29'],
  [{ value: 45351.75, format: '[$-409]d-mmm h:mm' }, '2024-02-29T18:00:00', '2024-02-29T18:00:00'],
  [{ value: 1, format: 'yyyy' }, '1900-01-01', '1900-01-01'],
  [{ value: 0.5, format: 'h:mm AM/PM' }, '12:00:00', '12:00:00'],
  [{ value: 2.5, format: '[h]:mm' }, '60:00:00', '60:00:00'],
  [{ value: 0.07, format: '0.0%' }, [7, '%'], '7%'],
  [{ value: -1234.5, format: '#,##0 [$€-407];[Red]-#,##0' }, [-1234.5, '€'], '-€1234.5'],
  [{ value: 9, format: '[$CHF-807] 0.00' }, [9, 'CHF'], 'CHF 9'],
  [{ value: 9, format: '"R$" 0.00' }, [9, 'R$'], 'R$9'],
  [{ value: 9, format: '[$$-409]0.00' }, [9, '$'], '$9'],
  [{ value: 9, format: '[$-409]0.00' }, 9, '9'],
  [{ value: 9, format: '#,##0.00\\ _€' }, 9, '9'],
  [{ value: 9.5, format: '#,##0.00 USD' }, [9.5, 'USD'], 'USD 9.5'],
  [{ value: 3, format: '0 "days"' }, [3, 'days'], '3 days'],
  [{ value: 1250400, format: '#,##0,' }, 1250400, '1250400 [Shown as 1,250]'],
  [{ value: 9, font: '<strike/>' }, 9, '~~9~~'],
  [{ value: 9, fill: 'FFFFFF00' }, 9, '==9=='],
  [{ value: 9, fill: 'FFFFC7CE' }, 9, '==9==🟥'],
  [{ value: 9, font: '<color rgb="FFFF0000"/>' }, 9, '==9==🟥'],
  [{ value: 9, fill: 'FFDDEBF7' }, 9, '==9==🟦'],
  [{ value: 'ü', font: '<name val="Wingdings"/>' }, '✓', '✓'],
  [
    { type: 'inlineStr', xml: '<is><r><rPr><strike/></rPr><t>100</t></r><r><t> 120</t></r></is>' },
    '120',
    '~~100~~ 120',
  ],
  [
    { type: 'str', xml: '<f>HYPERLINK("https://example.org","Go")</f><v>Go</v>' },
    'Go',
    'Go [Link: https://example.org]',
  ],
  [{ value: 501, format: '00000' }, '00501', '00501'],
  [{ xml: '<f>0.1+0.2</f><v>0.30000000000000004</v>' }, 0.3, '0.3'],
  [{ xml: '<f>A1*2</f>' }, '=A1*2', '=A1*2'],
  [{ type: 'e', xml: '<v>#DIV/0!</v>' }, '#DIV/0!', '#DIV/0!'],
  [{ type: 'inlineStr', xml: '<is><r><t>東京</t></r><rPh><t>とうきょう</t></rPh></is>' }, '東京', '東京'],
  ['a_x000D_b', 'a\rb', 'a b'],
  [false, false, 'FALSE'],
  [0, 0, '0'],
])('reads the cell %j', async (cell, value, text) => {
  expect(await readCell(cell)).toEqual([value, text]);
});

it('counts dates from 1904 where the workbook does', async () => {
  expect(await readCell({ value: 43889, format: 'yyyy-mm-dd' }, { date1904: true })).toContain('2024-02-29');
});

it('finds a table under a title, away from the edge, and fills merged labels down', async () => {
  const rows = [
    [null, 'Rents'],
    [],
    [null, 'City', 'Fee', 'Rent'],
    [null, 'Oslo', 5, 9],
    [null, null, null, 10],
    [],
    [],
  ];
  const { tables, text } = await readFile(makeXlsx([{ name: 'S', rows, merges: ['B1:D1', 'B4:B5', 'C4:C5'] }]));
  expect(tables).toEqual([
    {
      name: 'S',
      columns: ['City', 'Fee', 'Rent'],
      rows: [
        ['Oslo', 5, 9],
        ['Oslo', null, 10],
      ],
    },
  ]);
  expect(text).toMatch(/^# S\n\nRents\n\n\| City/);
});

it('lists every sheet that holds anything, with its first part, and marks a hidden one', async () => {
  const long = [['Id'], ...Array.from({ length: 1000 }, (_, id) => [id])];
  const { sheets, pages } = await readFile(
    makeXlsx([
      { name: 'Long', rows: long },
      { name: 'Blank', rows: [] },
      { name: 'Rates', rows: [['Rate'], [2]], hidden: true },
    ]),
  );
  expect(sheets).toEqual([
    { name: 'Long', columns: ['Id'], rows: 1000, page: 1 },
    { name: 'Rates', columns: ['Rate'], rows: 1, page: pages.length },
  ]);
  expect(pages.at(-1).text).toMatch(/# Rates.*\[Hidden sheet\]/s);
});

const sheetOf = (rows, more = {}) => readFile(makeXlsx([{ name: 'S', rows, ...more }]));
const rowsIn = ({ text }) => text.split('\n').filter((line) => line.startsWith('| '));

it('puts a comment, a link and a tick box into their row', async () => {
  const note = (ref: string, text: string) =>
    `<comment ref="${ref}" authorId="0"><text><t>Ada: ${text}</t></text></comment>`;
  const comments = rootElement('comments', `<author>Ada</author>${note('B3', 'Estimate')}${note('B9', 'Later')}`);
  const box =
    '<v:shape><x:ClientData ObjectType="Checkbox"><x:Anchor>2, 0, 0, 18, 3, 0, 2, 1</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape>';
  const related = [
    { type: 'comments', path: 'xl/comments1.xml', xml: comments },
    { type: 'vmlDrawing', path: 'xl/drawing.vml', xml: rootElement('xml', box) },
    { id: 'site', type: 'hyperlink', path: 'https://example.org' },
  ];
  const rows = [
    ['City', 'Rent', 'Paid'],
    ['Oslo', 9],
    ['Rome', 8],
  ];
  const sheet = await sheetOf(rows, { related, xml: '<hyperlink ref="A2" r:id="site"/>' });
  expect(rowsIn(sheet).slice(1)).toEqual([
    '| Oslo [Link: https://example.org] | 9 | ☒ |',
    '| Rome | 8 [Comment by Ada on B3: Estimate] |',
  ]);
  expect(sheet.text).toMatch(/\n\[Comment by Ada on B9: Later\]$/);
  expect(sheet.tables[0].rows).toEqual([
    ['Oslo', 9, '☒'],
    ['Rome', 8, null],
  ]);
});

it('marks hidden and struck rows in the page, and lists them in the table', async () => {
  const rows = [
    ['Rents'],
    [],
    ['City', 'Rent'],
    ['Oslo', 9],
    ['Rome', 8],
    [],
    [{ value: 'Bern', font: '<strike/>' }, 7],
  ];
  const sheet = await sheetOf(rows, { hiddenRows: [5], xml: '<col min="2" max="2" hidden="1"/>' });
  expect(rowsIn(sheet)).toEqual([
    '| City | [Hidden column] Rent |',
    '| Oslo | 9 |',
    '| [Hidden row] Rome | 8 |',
    '| ~~Bern~~ | 7 |',
  ]);
  expect(sheet.tables[0]).toMatchObject({ columns: ['City', 'Rent'], hiddenRows: [1], struckRows: [2] });
});

it('drops the colour of a header, gives that of a whole column once, and takes that of an empty cell for its content', async () => {
  const green = (value) => ({ value, fill: 'FF00B050' });
  const sheet = await sheetOf([
    ['Task', 'Days', 'May'].map(green),
    ['a', green(1), green('')],
    ['b', green(2)],
    ['c', green(3)],
  ]);
  expect(rowsIn(sheet)).toEqual(['| Task | Days 🟩 | May |', '| a | 1 | 🟩 |', '| b | 2 |', '| c | 3 |']);
});

it.each([
  [
    'of three merged levels',
    'Place,2024,,,,2025;,H1,,H2,,H1,,H2;,P,A,P,A,P,A,P,A',
    'A1:A3 B1:E1 F1:I1 B2:C2 D2:E2 F2:G2 H2:I2',
    'Place,2024 H1 P,2024 H1 A,2024 H2 P,2024 H2 A,2025 H1 P,2025 H1 A,2025 H2 P,2025 H2 A',
  ],
  [
    'of three levels that are not merged',
    'Place,N,,,,S;,H1,,H2,,H1,,H2;,P,A,P,A,P,A,P,A',
    '',
    'Place,N H1 P,N H1 A,N H2 P,N H2 A,S H1 P,S H1 A,S H2 P,S H2 A',
  ],
  ['whose groups are repeated', ',2024,2024,2025,2025;Place,P,A,P,A', '', 'Place,2024 P,2024 A,2025 P,2025 A'],
  [
    'whose years have different quarters',
    ',2024,,2025;Place,Q3,Q4,Q1,Q2,Sum',
    'B1:C1 D1:E1',
    'Place,2024 Q3,2024 Q4,2025 Q1,2025 Q2,Sum',
  ],
  [
    'with one divided column',
    'Place,Rent,Fee,Sales,,Tax;,,,Q1,Q2',
    '',
    'Place,Rent,Fee,Q1,Q2,Tax',
    'Place,Rent,Fee,Sales: Q1,Sales: Q2,Tax',
  ],
  ['under a merged title', ',In crowns;Place,Rent,Fee', 'B1:C1', 'Place,Rent,Fee'],
])('names the columns under a header %s', async (_, header, merges, names, shown = names) => {
  const data = names.split(',').map((_, column) => column || 'Oslo');
  const rows = [...header.split(';').map((row) => row.split(',').map((text) => text || null)), data, data];
  const sheet = await sheetOf(rows, { merges: merges.split(' ') });
  expect([sheet.tables[0].columns.join(), sheet.tables[0].rows.length]).toEqual([names, 2]);
  expect(rowsIn(sheet)[0]).toBe(`| ${shown.replaceAll(',', ' | ')} |`);
});

it('names a rule that strikes cells out', async () => {
  const rule = '<cfRule type="expression" dxfId="0"><formula>$B2="x"</formula></cfRule>';
  const sheet = {
    name: 'S',
    rows: [['Task'], ['a']],
    xml: `<conditionalFormatting sqref="A2:A9">${rule}</conditionalFormatting>`,
  };
  const { text } = await readFile(makeXlsx([sheet], { moreStyles: '<dxfs><dxf><font><strike/></font></dxf></dxfs>' }));
  expect(text).toContain('[Struck out by a rule in A2:A9: where $B2="x"]');
});

it("gives a cell's font only to the runs that have none of their own", async () => {
  const xml = '<is><r><t>100</t></r><r><rPr><b/></rPr><t> 120</t></r></is>';
  expect(await readCell({ xml, type: 'inlineStr', font: '<strike/>' })).toEqual(['120', '~~100~~ 120']);
});

it('puts a picture into its row, and gives text boxes with their arrows', async () => {
  const picture = `<oneCellAnchor><from><col>1</col><row>1</row></from>${slidePicture('a', [0, 0, 1, 1])}</oneCellAnchor>`;
  const shapes = [
    placedShape('B', [2, 0, 1, 1]),
    placedShape('', [1, 0, 1, 1], 'rightArrow'),
    placedShape('A', [0, 0, 1, 1]),
  ];
  const xml = rootElement('wsDr', `${picture}<twoCellAnchor>${shapes.join('')}</twoCellAnchor>`);
  const related = [{ type: 'drawing', path: 'xl/drawing.xml', xml, related: [imagePart('a', Buffer.of(1))] }];
  const { text, pages } = await sheetOf(
    [
      ['Part', 'Price'],
      ['Pump', 9],
    ],
    { related },
  );
  expect(text).toContain('| Pump | 9 [Image 1] |');
  expect(text).toContain('- [Text box: A] → [Text box: B]');
  expect(pages[0].visual).toBe(true);
});
