// Sheets as people lay them out, from the file's bytes to the figures.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeXlsx } from '../../../support/office.ts';
import { readFile } from '../../documents/read-file.ts';
import { read, upload } from '../shelf.ts';

const SUM = { aggregates: [{ fn: 'count' }, { fn: 'sum', column: 'Amount' }] };
const SALES = 'Region,Units,Amount\nNorth,1,100\nSouth,5,200\nEast,3,400\n';

async function ask(content, table: object = SUM) {
  const { format, tables } = await readFile(content, 'book.csv');
  return (await read([upload('book', ['…'], { format, tables })], { table })).text;
}
const figuresOf = async (content, table?) => (await ask(content, table)).split('\n').at(-1);

it.each([
  ['another table below', `Sales\n${SALES}\nCosts\nItem,Count,Cost\nRent,1,50`],
  ['another table right below, under its title', `${SALES}Costs\nItem,Count,Cost\nRent,1,50`],
  ['another table right below, for the same regions', `${SALES}Region,Cost\nNorth,50`],
  ['another table above', `Item,Cost\nRent,50\nFees,7\n\n${SALES}`],
  [
    'another table beside',
    'Region,Amount,,Item,Cost\nNorth,100,,Rent,5\nSouth,200,,Fees,7\nEast,400,,Total,12\n,,,Budget,20',
  ],
  ['a preamble with figures', `Account:,4711\nBalance:,12\nFrom,2024-01-01\nTo,2024-01-31\n\n${SALES}`],
  ['its header again', SALES.replace('East', '\nRegion,Units,Amount\nEast')],
  ['a gap between its rows', SALES.replace('East', '\nEast')],
  ['a row of units', SALES.replace('North', ',pcs,EUR\nNorth')],
  ['a code fence around it', `\`\`\`csv\n${SALES}\`\`\``],
  ['a NUL after a cell', SALES.replace('100', '100\0')],
  ['footnotes', `${SALES}* 2023 is provisional\nSource: the ledger`],
  ['statistics under its total', `${SALES}Total,9,700\nAverage,3,233\nMax,5,400`],
  ['a row for all at its top', SALES.replace('North', 'All regions,9,700\nNorth')],
])('a table with %s counts and adds up only its own rows', async (_, csv) => {
  expect(await figuresOf(csv)).toBe('| 3 | 700 |');
});

it.each([
  ['players named Min and Max', 'Name,Amount\nAda,7\nBo,9\nMin,3\nMax,8', '| 4 | 27 |'],
  ['a Max who shares the best score', 'Name,Amount\nAda,7\nBo,9\nMax,9', '| 3 | 25 |'],
  ['a Max above the total', 'Name,Amount\nAda,7\nBo,9\nMax,9\nTotal,25', '| 3 | 25 |'],
  ['a Min and a Max of the same year', 'Name,Year,Amount\nAda,2024,7\nBo,2024,9\nMin,2024,3\nMax,2024,8', '| 4 | 27 |'],
  ['a firm named Total', 'Name,Land,Amount\nEni,Italy,7\nBP,UK,9\nTotal,,4', '| 3 | 20 |'],
  ['a true minimum and maximum', 'Name,Amount\nAda,7\nBo,9\nCy,8\nMin,7\nMax,9', '| 3 | 24 |'],
  ['a median and a deviation', 'Name,Amount\nAda,1\nBo,2\nCy,6\nMedian,2\nStd dev,2.65', '| 3 | 9 |'],
  [
    'nested subtotals',
    'Land,City,Amount\nUK,Hull,1\nUK,York,2\nUK total,,3\nEire,Cork,4\nEire total,,4\nIsles total,,7\n' +
      'US,Reno,5\nUS,Waco,6\nUS total,,11\nTotal,,18',
    '| 5 | 18 |',
  ],
])('a row is left out only where its figures bear that out: %s', async (_, csv, figures) => {
  expect(await figuresOf(csv)).toBe(figures);
});

it('subtotals without a label are left out, and a row that only lacks its name is not', async () => {
  expect(await figuresOf('Name,Amount\nA,10\nB,20\n,30\nC,5\nD,7\n,12\n,42')).toBe('| 4 | 42 |');
  expect(await figuresOf('Name,Amount\nA,1\nB,1\n,2\nC,5\nD,7')).toBe('| 5 | 16 |');
});

it.each([
  ['a tax under a subtotal', `${SALES},Subtotal,700\n,VAT,140\n,Total,840`],
  ['a closing balance', 'Date,Text,Amount\n2024-01-02,a,100\n2024-01-03,b,200\n2024-01-04,c,400\nBalance,,950'],
  ["a group's heading", SALES.replace('South', 'Abroad\nSouth')],
])('%s is named, with the figures without it', async (_, csv) => {
  expect(await ask(csv)).toMatch(/Included 1 row that may be.*Without .*: \| 3 \| 700 \|/s);
});

it.each(['', '\n'])('a printed report stays one table under its title and page numbers (gap: %j)', async (gap) => {
  const pages = [1, 2].map((page) => `Sales\n${SALES}Page ${page} of 2\n`);
  expect(await ask(pages.join(gap))).toContain('Without the rows that may not belong: | 6 | 1400 |');
});

it('a row of names that may start another table is named, with the figures above it', async () => {
  expect(await ask(`${SALES}Item,Count,Cost\nRent,1,50`)).toMatch(
    /Included 2 rows that may be .*another table.*"Item Count Cost".*Without .*: \| 3 \| 700 \|/s,
  );
});

it('words in place of figures never divide a table', async () => {
  const figure = fc.constantFrom('5', '17', 'closed', 'pending');
  const row = fc.tuple(fc.constantFrom('North', 'South'), figure, figure);
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 2 }), async (rows) => {
      const { sheets } = await readFile(['Region,Units,Amount', ...rows].join('\n'), 'book.csv');
      expect(sheets).toHaveLength(1);
    }),
  );
});

it.each([
  ['under a section heading', 'Item,Qty,Amount\nHardware\nDesk,1,100\nLamp,2,200\nSoftware\nMail,Any,Free\nCAD,1,400'],
  ['under the only heading', 'Item,Qty,Amount\nDesk,1,100\nLamp,2,200\nExtras\nMail,any,free\nCAD,1,400'],
  ['that repeats the preamble', 'Team,Sales\n\nName,Team,Amount\nA,Sales,100\nB,Sales,200\nC,Sales,TBD\nD,Sales,400'],
])('a row of words %s does not cut off the rows below it', async (_, csv) => {
  expect(await figuresOf(csv)).toMatch(/\| 700 \|$/);
});

it('stray quotation marks on two lines do not join their rows', async () => {
  expect(await figuresOf('Name,Note,Amount\nA, "open,100\nB,disk 5",200\nC,new,400')).toBe('| 3 | 700 |');
});

describe.each(['[$CHF-807] 0.00', '"R$" 0.00', '0 [$Kč-405]', '[$Fr.-807] 0.00'])('amounts in %s', (format) => {
  const row = (name, value) => [name, { value, format }];
  const sales = [['Region', 'Amount'], row('North', 100), row('South', 200), row('East', 400)];

  it.each([
    ['under a preamble', [['Client', 'Acme'], [], ...sales]],
    ['above another table', [...sales, [], ['Item', 'Cost'], row('Rent', 50), row('Fees', 7)]],
    ['above a total without a label', [...sales, row(null, 700)]],
    ['beside one without the format', [...sales.slice(0, -1), ['East', 400]]],
  ])('add up %s', async (_, rows) => {
    expect(await figuresOf(makeXlsx([{ name: 'Book', rows }]))).toBe('| 3 | 700 |');
  });
});

it('a row that a stray separator has pushed past the header is named', async () => {
  expect(await ask(`${SALES}West,2,1,500`)).toContain(
    'wrong columns in 1 row with more cells than the header (data row 4: "West,2,1,500")',
  );
});

it('groups that repeat the header under their titles stay one table', async () => {
  expect(await ask(`Home\n${SALES}Abroad\n${SALES}`)).toContain('Without the rows that may not belong: | 6 | 1400 |');
});

it('a total names the tables that it leaves out', async () => {
  expect(await ask(`${SALES}Costs\nItem,Count,Cost\nRent,1,50`)).toMatch(/Not counted.*Costs/);
});

it('tables with the same columns are told apart by their titles', async () => {
  const year = (title, amount) => [[title], ['Region', 'Amount'], ['North', amount], ['South', 1], []];
  const book = makeXlsx([{ name: 'Plan', rows: [...year('Budget', 10), ...year('Actual', 20)] }]);
  expect(await ask(book, { ...SUM, sheet: 'Plan' })).toContain('table.sheet: "Plan (Budget)", "Plan (Actual)"');
  expect(await figuresOf(book, { ...SUM, sheet: 'Plan (Actual)' })).toBe('| 2 | 21 |');
});

it('empty rows and a spacer column never divide one table', async () => {
  const row = fc.record({
    amount: fc.integer({ min: 1, max: 2100 }),
    note: fc.constantFrom('', 'late'),
    gap: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 2 }), async (rows) => {
      const lines = rows.map(({ amount, note, gap }, index) => `${gap ? '\n' : ''}r${index},${amount},,x,${note}`);
      const { sheets } = await readFile(['Name,Amount,,Kind,Note', ...lines].join('\n'), 'book.csv');
      expect(sheets.map((sheet) => sheet.rows)).toEqual([rows.length]);
    }),
  );
});

it('a header that lacks its last name is still the header, in a table without figures too', async () => {
  const { sheets } = await readFile('Name,City\nAda,London,remote\nBo,Paris,remote', 'staff.csv');
  expect(sheets).toMatchObject([{ columns: ['Name', 'City', 'Column 3'], rows: 2 }]);
});

it('serial numbers are dates only under a name that says so', async () => {
  const csv = 'Order date,Paid to date\n45291,45291\n45292,45292\n45323,45323';
  const since = (column) => ask(csv, { where: [{ column, op: '>=', value: 2024 }] });
  expect(await since('Order date')).toMatch(/serial dates.*\| 2 \|$/s);
  expect(await since('Paid to date')).toMatch(/\| 3 \|$/);
});

describe("a workbook's numbers count as its pages show them", () => {
  const book = (...cells) => {
    const rows = cells.map(([value, format], index) => [`row ${index}`, { value, format }]);
    return makeXlsx([{ name: 'Book', rows: [['Name', 'Amount'], ...rows] }]);
  };
  const where = (op, value) => ({ where: [{ column: 'Amount', op, value }] });

  it('so dollars are not added to euros', async () => {
    expect(await figuresOf(book([1.125, '"$"0.000'], [7, '0 [$€-407]'], [2, '"$"0']))).toBe('| 3 | 3.125 $; 7 € |');
  });

  it('so 7% is more than 5%', async () => {
    expect(await figuresOf(book([0.07, '0%'], [0.02, '0%']), where('>', '5%'))).toBe('| 1 |');
  });

  it.each(['00501', 501])('so a postal code is found as %j', async (code) => {
    expect(await figuresOf(book([501, '00000'], [90210, '00000']), where('=', code))).toBe('| 1 |');
  });
});
