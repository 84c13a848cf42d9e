import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { read, readThrough, sheet, upload } from '../shelf.ts';

const COLUMNS = ['Region', 'Order Date', 'Sales (EUR)'];
const ROWS = [
  ['North', '2024-01-31', '0.1'],
  ['South', '2024-02-01 18:30', '1200'],
  [' north', '2024-03-15', '0.2'],
  ['South', '2023-12-01', '-50.5'],
];
const SUM = { aggregates: [{ fn: 'sum', column: 'x' }] };

const ask = async (table, rows = ROWS, columns = COLUMNS, more = {}) =>
  (await read([sheet(columns, rows, more)], { table })).text;
const lastCell = (text) => text.split('\n').at(-1).slice(2, -2);
const column = (cells) => cells.map((cell, index) => [`row ${index}`, cell]);
const over = (fn, cells, more?) => ask({ aggregates: [{ fn, column: 'x' }] }, column(cells), ['name', 'x'], more);

it('groups rows whatever their case, and finds columns however they are spelled', async () => {
  const aggregates = [
    { fn: 'count' },
    { fn: 'sum', column: 'sales' },
    { fn: 'avg', column: '#3' },
    { fn: 'min', column: 'order_date' },
  ];
  expect((await ask({ group_by: 'region', aggregates })).split('\n').slice(1)).toEqual([
    'Used 4 of 4 rows.',
    '2 groups:',
    '| Region | count | sum(Sales (EUR)) | avg(Sales (EUR)) | min(Order Date) |',
    '| North | 2 | 0.3 | 0.15 | 2024-01-31 |',
    '| South | 2 | 1149.5 | 574.75 | 2023-12-01 |',
  ]);
});

it.each([
  ['Region', '=', 'NORTH', 2],
  ['Region', '!=', 'North', 2],
  ['Region', 'contains', 'out', 2],
  ['Sales', '=', '1,200.00', 1],
  ['Sales', '>', 0.1, 2],
  ['Sales', '<=', '0.1', 2],
  ['Order Date', '=', 2024, 3],
  ['Order Date', '<=', '2024-02-01', 3],
  ['Order Date', '>', '2024-02', 1],
  ['Order Date', '<', '2024-02-01T12:00', 2],
  ['Order Date', '>=', '15 March 2024', 1],
])('where %s %s %j keeps %i rows', async (name, op, value, count) => {
  expect(lastCell(await ask({ where: [{ column: name, op, value }] }))).toBe(String(count));
});

describe('numbers', () => {
  it.each([
    [['1,234.50', '1,000'], '2234.5'],
    [['1.234,50', '1.000'], '2234.5'],
    [['1\u00a0234,5', "1'000"], '2234.5'],
    [['12,34,567', '1'], '1234568'],
    [['$10', '($2.50)', '-$1', '$(1)', '3'], '8.5'],
    [['10,5 €', '2-', '−1'], '7.5'],
    [['12.5%', '7.5 %'], '20'],
    [['1e3', '.5', '１２'], '1012.5'],
    [['9007199254740993', '1'], '9007199254740994'],
    [[0.1 + 0.2, 0.7], '1'],
    [['$5', '€7', '$1'], '6 $; 7 €'],
    [['2 kg', '500 g'], '2 kg; 500 g'],
  ])('%j add up to %s', async (cells, sum) => {
    expect(lastCell(await over('sum', cells))).toBe(sum);
  });

  it('the least and the greatest are found by value, not by spelling', async () => {
    const cells = ['9', '-20', '100', '-3'];
    expect([lastCell(await over('min', cells)), lastCell(await over('max', cells))]).toEqual(['-20', '100']);
  });

  it('a sum is exact to the cent in every locale', async () => {
    const locales = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN');
    const property = fc.asyncProperty(fc.array(fc.integer(), { minLength: 1 }), locales, async (cents, locale) => {
      const cells = cents.map((amount) => (amount / 100).toLocaleString(locale, { minimumFractionDigits: 2 }));
      expect(lastCell(await over('sum', cells))).toBe(String(cents.reduce((a, b) => a + b) / 100));
    });
    // Each run costs two queries in another process.
    await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 5) });
  });

  it('cells that are not numbers are skipped, and named', async () => {
    const text = await over('avg', ['4', 'about 9', '', '8']);
    expect(text).toContain(
      'avg skipped 2 rows in which "x" is empty or not a number (data row 2: "about 9", data row 3: "").',
    );
    expect(lastCell(text)).toBe('6');
  });

  it('codes keep their leading zeros', async () => {
    expect(await ask({ group_by: ['x'] }, column(['007', '7', '7.0']), ['name', 'x'])).toMatch(
      /\| 007 \| 1 \|\n\| 7 \| 2 \|/,
    );
  });
});

it.each([
  [['31/01/2024', '01/02/2024'], '2024-02-01'],
  [['1/31/24', '2/1/24'], '2024-02-01'],
  [['31.01.2024', '2024/02/01'], '2024-02-01'],
  [['Jan 31st, 2024', 'Thu, 1-Feb-24'], '2024-02-01'],
  [['3. März 2024', '2024年2月1日'], '2024-03-03'],
  [['2024-02-01T01:00:00+05:30', '1/31/2024 9:15 PM'], '2024-01-31T21:15:00'],
  [['2024-01-05', '2024-02-30'], '2024-01-05'],
])('the latest of the dates %j is %s', async (cells, latest) => {
  expect(lastCell(await over('max', cells))).toBe(latest);
});

it('a cell that names only a month counts from the first day of it', async () => {
  const where = [{ column: 'x', op: '>=', value: '2024-02-01' }];
  expect(lastCell(await ask({ where }, column(['2024-01', 'Feb 2024', '2024-03']), ['name', 'x']))).toBe('2');
});

describe('a column that can be read in two ways', () => {
  it('of numbers gets the cause and both results', async () => {
    const text = await over('sum', ['1.234', '2.500'], { separator: ';' });
    expect(text).toContain('"x" is ambiguous: "1.234" can be read with a decimal point or a decimal comma.');
    expect(text).toMatch(/With a decimal point:[\s\S]*\| 3\.734 \|\nWith a decimal comma:[\s\S]*\| 3734 \|/);
  });

  it('of dates gets the cause and both results', async () => {
    expect(await over('max', ['01/02/2024', '03/01/2024'])).toMatch(
      /ambiguous[\s\S]*month first:[\s\S]*2024-03-01[\s\S]*day first:[\s\S]*2024-02-01/,
    );
  });

  it('gets one result where both readings agree', async () => {
    const text = await ask({ where: [{ column: 'x', op: '=', value: 2024 }] }, column(['01/02/2024', '03/01/2023']), [
      'name',
      'x',
    ]);
    expect([text.includes('ambiguous'), lastCell(text)]).toEqual([false, '1']);
  });

  it('is settled by the other columns or by a comma as separator, and says so', async () => {
    expect(
      await ask(
        SUM,
        [
          ['0,5', '1.234'],
          ['2,25', '2.000'],
        ],
        ['rate', 'x'],
      ),
    ).toMatch(/as in the other columns[\s\S]*\| 3234 \|$/);
    expect(await over('sum', ['1.234', '2.500'], { separator: ',' })).toMatch(/separator implies[\s\S]*\| 3\.734 \|$/);
  });
});

describe('rows of totals', () => {
  const sumOver = (rows) => ask(SUM, rows, ['name', 'x']);
  it.each([
    [
      'a last row',
      [
        ['a', '1'],
        ['b', '2'],
        ['Total', '3'],
      ],
    ],
    [
      'a first row',
      [
        ['Summe', '3'],
        ['a', '1'],
        ['b', '2'],
      ],
    ],
    [
      'subtotals',
      [
        ['a', '1'],
        ['a', '0.5'],
        ['a Total', '1.5'],
        ['b', '1'],
        ['b', '0.5'],
        ['b Total', '1.5'],
        ['Grand Total', '3'],
      ],
    ],
    [
      'a last row without a label',
      [
        ['a', '1'],
        ['b', '1'],
        ['c', '1'],
        ['', '3'],
      ],
    ],
  ])('as %s are left out, and named', async (_, rows) => {
    expect(await sumOver(rows)).toMatch(/Left out \d rows? of totals[\s\S]*\| 3 \|$/);
  });

  it('are counted, with a warning, where the figures do not bear the label out', async () => {
    const rows = [
      ['Shell', '5'],
      ['Total', '5'],
      ['Shell', '9'],
      ['Total', '2'],
      ['Eni', '1'],
    ];
    expect(await sumOver(rows)).toMatch(/Included 2 rows that may be totals[\s\S]*\| 22 \|$/);
  });

  it('can be asked for', async () => {
    const where = [{ column: 'name', op: '=', value: 'total' }];
    expect(
      lastCell(
        await ask(
          { ...SUM, where },
          [
            ['a', '1'],
            ['b', '2'],
            ['Total', '3'],
          ],
          ['name', 'x'],
        ),
      ),
    ).toBe('3');
  });
});

it('many groups come largest first, in parts', async () => {
  const results = await readThrough([sheet(['name', 'x'], column(range(1, 500).map(String)))], {
    table: { ...SUM, group_by: ['name'] },
  });
  expect(results[0].text).toContain('500 groups, largest sum(x) first:');
  expect(results.flatMap(({ text }) => text.match(/\d+(?= \|$)/gm)).map(Number)).toEqual(range(1, 500).reverse());
});

it('a workbook needs a sheet only where several have the columns', async () => {
  const tables = ['x', 'x', 'y'].map((name, index) => ({
    name: `Q${index + 1}`,
    columns: [name],
    rows: [[index + 1]],
  }));
  const askBook = async (table) => (await read([upload('book', ['…'], { format: 'xlsx', tables })], { table })).text;
  expect(await askBook(SUM)).toContain('table.sheet: "Q1", "Q2", "Q3"');
  expect(lastCell(await askBook({ ...SUM, sheet: 'q2' }))).toBe('2');
  expect(lastCell(await askBook({ aggregates: [{ fn: 'sum', column: 'y' }] }))).toBe('3');
});

it.each([
  [{ group_by: ['City'] }, /No column is called "City".*Region \| Order Date/],
  [{ aggregates: [{ fn: 'sum' }] }, /sum needs a column/],
  [{ aggregates: [{ fn: 'sum', column: 'Region' }] }, /holds no numbers/],
  [{ where: [{ column: 'Sales', op: '>', value: '2024-01-01' }] }, /holds numbers .* do not compare/],
  [{ where: [{ column: 'Order Date', op: '>', value: '01/02/2024' }] }, /ambiguous. Write it as YYYY-MM-DD/],
])('%j is an error that says what to try, and counts as drawn from the sheet', async (table, advice) => {
  expect(await read([sheet(COLUMNS, ROWS)], { table })).toMatchObject({
    status: 'error',
    text: expect.stringMatching(advice),
    sources: ['sheet'],
  });
});
