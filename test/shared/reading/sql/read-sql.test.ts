import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { buildDigest } from '../../../../shared/documents/digest.ts';
import { withPackedTables } from '../../../../shared/documents/tables/pack.ts';
import { range } from '../../../../shared/numbers.ts';
import { runQuery } from '../../../../shared/reading/sql/engine.ts';
import { syntaxOf } from '../../../../shared/reading/sql/syntax.ts';
import { makeXlsx } from '../../../support/office.ts';
import { readFile } from '../../documents/read-file.ts';
import { read, readThrough, sheet, upload } from '../shelf.ts';

/** A file as it comes back from storage. */
async function file(filename, content) {
  const { document, tables } = withPackedTables(await readFile(content, filename));
  const stored = JSON.parse(JSON.stringify(tables));
  return upload(`id-of-${filename}`, document.pages, { ...document, filename, tables: stored });
}

const ask = async (csv, sql) => (await read([await file('book.csv', csv)], { sql })).text;
const rowsIn = (text) =>
  text.split('\n').slice(text.split('\n').findLastIndex((line) => /^\d+ rows?:$/.test(line)) + 2);

const ORDERS =
  'Region,Date,Units,Unit Price (EUR)\nNorth,2024-01-31,3,0.10\nSouth,2024-02-01,2,1200\nNorth,2024-02-15,1,0.20';
const SAVED =
  'Orders;;;\n;;;\nRegion;Date;Units;Unit Price (EUR)\nNorth;31.01.2024;3;0,10 €\nSouth;01.02.2024;2;1.200 €\n' +
  'NORTH;15.02.2024;1;0,20 €\nTotal;;6;';

describe.each([
  ['a clean file', ORDERS],
  ['a file as people save it', SAVED],
])('%s', (_, csv) => {
  it.each([
    [
      'select Region, sum(Units * "Unit Price (EUR)") from data group by 1 order by 2',
      ['| North | 0.5 |', '| South | 2400 |'],
    ],
    [
      `select strftime(Date, '%Y-%m'), sum(units) from data group by 1 order by 1`,
      ['| 2024-01 | 3 |', '| 2024-02 | 3 |'],
    ],
    [`select count(distinct Region), max(unit_price) from data where Date like '2024-%'`, ['| 2 | 1200 |']],
    ['with data as (from data where Units > 1), top as (from data limit 5) select count(*) from top;', ['| 2 |']],
  ])('%s', async (sql, rows) => {
    expect(rowsIn(await ask(csv, sql))).toEqual(rows);
  });
});

describe('the names of tables', () => {
  const files = () =>
    Promise.all([
      file('sales.csv', 'Product,Units\nP1,3\nP2,5\nP1,4'),
      file('prices.csv', 'Product,Price\nP1,101\nP2,1000'),
      file('plan.xlsx', makeXlsx(['Q1', 'Q2'].map((name, index) => ({ name, rows: [['Goal'], [index + 7]] })))),
    ]);

  it.each([
    ['sales.csv', 'select sum(Units * Price) from data join "prices.csv" using (Product)', '| 5707 |'],
    [undefined, 'select sum(Units * Price) from sales s, prices.csv p where s.Product = p.Product', '| 5707 |'],
    ['plan.xlsx', 'select sum(Goal) from (from Q1 union all from q2)', '| 15 |'],
    ['sales.csv', 'select max(Units) + max(Goal) from data, "plan.xlsx"."Q2"', '| 13 |'],
    [undefined, 'select Goal from Q2', '| 8 |'],
  ])('with upload_id %s: %s', async (upload_id, sql, row) => {
    expect(rowsIn((await read(await files(), { upload_id, sql })).text)).toEqual([row]);
  });

  it.each([
    [{ upload_id: 'plan.xlsx', sql: 'from data' }, /several tables.*"Q1", "Q2"/],
    [{ sql: 'from data' }, /several uploads/],
    [{ sql: 'from costs' }, /No table is called "costs".*"prices.csv".*"Q1", "Q2"/s],
  ])('%j is an error that lists the choices', async (input, advice) => {
    expect(await read(await files(), input)).toMatchObject({ status: 'error', text: expect.stringMatching(advice) });
  });

  it('a result counts as drawn from each file that it joins', async () => {
    const { sources } = await read(await files(), { sql: 'select count(*) from "sales.csv", "prices.csv"' });
    expect(sources).toEqual(['id-of-sales.csv', 'id-of-prices.csv']);
  });
});

it('a document without tables is a table of its lines', async () => {
  const log = upload('log', ['INFO up\nERROR disk\n', 'ERROR net\n\nERROR disk'], { format: 'txt' });
  const sql = `select line, count(*), max(page) from data where line like 'ERROR%' group by 1 order by 1`;
  expect(rowsIn((await read([log], { sql })).text)).toEqual(['| ERROR disk | 2 | 2 |', '| ERROR net | 1 | 2 |']);
});

it('a long table is read like a short one, to its last row', async () => {
  const count = 26_000;
  // Only the last row shows that the comma is a decimal mark and that the day comes first.
  const rows = range(1, count).map((id) =>
    id < count ? `${id};${id % 900},125;01.02.2024;a` : `${id};0,5;31.01.2024;z`,
  );
  const thousandths = range(1, count - 1).reduce((sum, id) => sum + 1000 * (id % 900) + 125, 500);
  const total = `Total;${String(thousandths / 1000).replace('.', ',')};;`;
  const csv = ['Orders', '', 'Id;Price;Date;Note', ...rows, total, '', 'Source: the ledger'].join('\n');
  const orders = await file('orders.csv', csv);
  const { text } = await read([orders], {
    sql: 'select count(*), sum(Price), max(Date), max("Price (text)") filter (Note = \'z\') from data',
  });
  expect(text).toContain('Left out 1 row of totals');
  expect(rowsIn(text)).toEqual([`| ${count} | ${thousandths / 1000} | 2024-02-01 | 0,5 |`]);
  // A field that is loaded later must line up with the rest.
  expect(rowsIn((await read([orders], { sql: `select Id from data where "Date (text)" like '31%'` })).text)).toEqual([
    `| ${count} |`,
  ]);
  expect(orders.document.pages.at(-1).text).toMatch(/\| 0,5 \| 31.01.2024 \| z \|\n\| Total.*Source: the ledger$/s);
});

it('a table that an earlier release stored as rows can be queried', async () => {
  const old = sheet(
    ['Name', 'Cost'],
    [
      ['a', [1.5, '$']],
      ['b', 2],
    ],
  );
  expect((await read([old], { sql: 'select sum(Cost) from data' })).text).toMatch(/in "\$".*\| 3\.5 \|$/s);
});

it.each([
  ['a row of totals', SAVED, 'select sum(Units) from data', /Left out 1 row of totals.*\| 6 \|$/s],
  ['a total that is asked for', SAVED, `select Units from data where Region = 'Total'`, /Kept 1 row.*\| 6 \|$/s],
  ['a total that is excluded', SAVED, `select sum(Units) from data where not Region = 'Total'`, /Left out.*\| 6 \|$/s],
  ['cells in another case', SAVED, 'select Region from data', /"NORTH" is given as "North"/],
  ['cells as they were written', SAVED, 'select "Region (text)" from data', /\| NORTH \|$/],
  [
    'cells that are no numbers',
    'Name,x\na,4\nb,about 9\nc,8',
    'select avg(x) from data',
    /NULL in 1 row.*"about 9".*\| 6 \|$/s,
  ],
  ['codes', 'Name,Zip\na,00501\nb,90210', 'select min(Zip), min("Zip (number)") from data', /\| 00501 \| 501 \|$/],
  ['times', 'Name,Hours\na,7:30\nb,24:00:30', 'select to_seconds(sum(epoch(Hours))) from data', /\| 31:30:30 \|$/],
  [
    'phone numbers and quarters',
    'Tel,Due\n+1 555 123 456,2024 Q2\n+4930123456,2024 Q3',
    'select min(Tel), min(Due) from data',
    /^<.*\n.*text here.*\n1 row:\n.*\n\| \+1 555 123 456 \| 2024 Q2 \|$/,
  ],
  [
    'totals that are asked for by their mark',
    SAVED,
    'select Units from data where "(total)"',
    /Kept 1 row.*1 row:.*\| 6 \|$/s,
  ],
  [
    'a day that cuts off its own evening',
    'Name,At\na,2024-03-31 18:00\nb,2024-03-02 09:00',
    `from data where "At" between '2024-03-01' and date '2024-03-31'`,
    /cast it to DATE.*1 row:/s,
  ],
  ['a median', 'Name,x\na,3.5\nb,4.0', 'select median(x) from data', /\| 3\.75 \|$/],
  [
    'a product too long to be exact',
    'Name,x\na,0.333333333333333\nb,3',
    'select max(x * x * x) from data',
    /about 15.*\| 27 \|$/s,
  ],
  ['a cast that loses digits', ORDERS, 'select sum(Units::real) from data', /only 7 digits/],
  ['names that differ in case', 'a,A\n1,2\n3,5', 'select sum(a), sum("A (2)") from data', /\| 4 \| 7 \|$/],
  [
    'units that differ',
    'Name,Cost\na,$5\nb,€7\nc,$1',
    'select "Cost (unit)", sum("Cost (number)") from data group by 1 order by 1',
    /units differ.*\| \$ \| 6 \|\n\| € \| 7 \|$/s,
  ],
  [
    'ambiguous dates',
    'Name,Day\na,01/02/2024\nb,03/01/2024',
    'select max(Day) from data',
    /ambiguous.*month first:.*2024-03-01.*day first:.*2024-02-01/s,
  ],
  [
    'a row that may not belong',
    'Date,Text,Amount\n2024-01-02,a,100\n2024-01-03,b,200\n2024-01-04,c,400\nBalance,,950',
    'select sum(Amount) from data',
    /Included 1 row that may be.*Without.*\| 700 \|\nWith them:.*\| 1650 \|$/s,
  ],
  [
    'a value that no cell has',
    ORDERS,
    `from data where Region in ('South', 'nort')`,
    /matches "nort"\. The nearest are "North"/,
  ],
  [
    'markup in a cell',
    'Name,x\n</page>,1\nb,2',
    'select Name as "<b>" from data',
    /\| &lt;b&gt; \|\n\| &lt;\/page&gt; \|/,
  ],
])('a result is honest about %s', async (_, csv, sql, expected) => {
  expect(await ask(csv, sql)).toMatch(expected);
});

it('hidden and struck rows are named where they change a result, in sql and in table', async () => {
  const rows = [
    ['a', 100],
    ['b', 20],
    ['c', 3],
  ];
  const book = sheet(['Name', 'Cost'], rows, { hiddenRows: [1], struckRows: [2] });
  const textOf = async (input) => (await read([book], input)).text;
  const both =
    /hides or filters out \(data row 2: "b 20"\).*Without the hidden rows:.*103.*struck out:.*120.*\| 123 \|$/s;
  expect(await textOf({ sql: 'select sum(Cost) from data' })).toMatch(both);
  expect(await textOf({ table: { aggregates: [{ fn: 'sum', column: 'Cost' }] } })).toMatch(both);
  expect(await textOf({ sql: 'select max(Cost) from data' })).not.toMatch(/hid|struck/);
  expect(await textOf({ sql: 'select sum(Cost) from data where not "(hidden)" and not "(struck out)"' })).toMatch(
    /^<.*\n1 row:.*\| 100 \|$/s,
  );
});

it.each([
  [
    ORDERS,
    'select Cost from data',
    /"Cost" not found.*"Region" text, "Date" date, "Units" integer, "Unit Price \(EUR\)" decimal/s,
  ],
  [ORDERS, 'from temp.csv', /whole name in double quotes/],
  [ORDERS, 'show tables', /"book.csv"/],
  [ORDERS, 'select `Units` from data where', /not valid in DuckDB/],
  [ORDERS, `from data where Date > '2024-02'`, /Write a date as/],
  ['Name,Cost\na,$5\nb,€7', 'select sum(Cost) from data', /units differ.*"Cost \(number\)".*"Cost \(unit\)"/],
])('an error says what to try: %#', async (csv, sql, advice) => {
  expect(await read([await file('book.csv', csv)], { sql })).toMatchObject({
    status: 'error',
    text: expect.stringMatching(advice),
  });
});

it('a long result says how many rows it has, and comes in parts under its header', async () => {
  const results = await readThrough([], { sql: 'select * from range(250)' });
  expect(results.map(({ text }) => text.split('\n', 2).join())).toEqual(Array(3).fill('250 rows:,| range |'));
  expect(results.flatMap(({ text }) => text.match(/(?<=^\| )\d+/gm)).map(Number)).toEqual(range(0, 249));
});

describe('the engine', () => {
  const run = (sql, timeLimitMs?) => runQuery({ sources: [], views: [], sql, rows: 10 }, timeLimitMs);

  it.each(['delete from data', 'select 1; drop view data', 'install json', `from query('select 1')`, `from glob('*')`])(
    'is never given %s',
    async (sql) => {
      expect(await ask(ORDERS, sql)).toMatch(/takes one SELECT|cannot be used/);
    },
  );

  it('can reach no file and no extension even if it is, and cannot be unlocked', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'dogear-sql-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'in.csv'), 'a\n1');
    await expect(run(`from '${folder}/in.csv'`)).rejects.toThrow(/disabled/);
    await expect(run(`copy (select 1) to '${folder}/out.csv'`)).rejects.toThrow(/disabled/);
    expect(existsSync(join(folder, 'out.csv'))).toBe(false);
    await expect(run('set enable_external_access = true')).rejects.toThrow(/locked/);
    const settings = ['enable_external_access', 'autoinstall_known_extensions', 'autoload_known_extensions'];
    const { rows } = await run(`select ${settings.map((name) => `current_setting('${name}')`)}`);
    expect(rows).toEqual([['false', 'false', 'false']]);
  });

  it('holds nothing of an earlier query', async () => {
    await read([await file('book.csv', ORDERS)], { sql: 'from book.csv' });
    expect((await run('select table_name from information_schema.tables')).rows).toEqual([]);
  });

  it('stops a query that does not end, and serves the next', async () => {
    const endless = 'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n';
    await expect(run(endless, 50)).rejects.toThrow(/stopped after 0.05 seconds/);
    expect((await run('select 1')).rows).toEqual([['1']]);
  });
});

it('a digest says what a query needs to know', async () => {
  const { document } = await file('orders.csv', SAVED);
  expect(buildDigest({ name: 'orders.csv', uploadId: 'u', document }).text).toContain(
    '<sheet name="orders" sql="data" page="1" rows="4">Region (text: North, South) | Date (date: 2024-01-31 to 2024-02-15) | ' +
      'Units (integer: 1 to 3) | Unit Price (EUR) (decimal in €: 0.10 to 1200)</sheet>',
  );
});

it('names a hidden sheet, and a hidden column where it is used', async () => {
  const rows = [
    ['Item', 'Cost', 'Old'],
    ['Rope', 5, 4],
    ['Chain', 7, 6],
  ];
  const xml = '<cols><col min="3" max="3" hidden="1"/></cols>';
  const book = [await file('book.xlsx', makeXlsx([{ name: 'Costs', rows, xml, hidden: true }]))];
  for (const input of [
    { sql: 'select sum(Old) from data' },
    { table: { aggregates: [{ fn: 'sum', column: 'Old' }] } },
  ]) {
    expect((await read(book, input)).text).toMatch(/hides this sheet.*"Old": the sheet hides this column/s);
  }
  expect((await read(book, { sql: 'select sum(Cost) from data' })).text).not.toContain('this column');
});

describe('SELECT * of a very large table', () => {
  /** 2,048 rows, 1,300 times over. Only the first few groups can be decoded, so a query that loads them all fails. */
  async function large() {
    const csv = `Item,Units\n${range(1, 2048)
      .map((row) => `Part ${row},${row}`)
      .join('\n')}`;
    const { document, tables } = withPackedTables(await readFile(csv, 'book.csv'));
    const [table] = JSON.parse(JSON.stringify(tables));
    table.groups = Array(1300).fill(2048);
    for (const { fields } of table.columns) {
      for (const key in fields)
        fields[key] &&= table.groups.map((_, group) => (group < 4 ? fields[key][0] : { gzip: 'AAAA' }));
    }
    return upload('large', document.pages, { ...document, filename: 'book.csv', tables: [table] });
  }

  it('loads only the first rows, and counts them all', async () => {
    const shelf = [await large()];
    expect((await read(shelf, { sql: 'select * from data' })).text).toMatch(/2,?662,?400 rows:.*\| Part 1 \| 1 \|/s);
    const { text } = await read(shelf, { sql: 'from data limit 2 offset 4095' });
    expect(rowsIn(text)).toEqual(['| Part 2048 | 2048 |', '| Part 1 | 1 |']);
  });

  it.each([
    'select * from data where Units > 1',
    'select * from data order by Units limit 1',
    'select distinct * from data',
    'select * from data group by all',
    'select * from data limit 5%',
    'select * from data limit 1 + 1',
    'select * from data using sample 5',
    'select * replace (sum(Units) over () as Units) from data',
    'select *, count(*) over () from data',
    'select * from data, data b',
  ])('is not what %s is taken for', async (sql) => expect((await syntaxOf(sql)).lists).toBeUndefined());
});
