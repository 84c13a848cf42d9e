import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readFile } from '../read-file.ts';

const tableOf = async (text: string) => {
  const { columns, rows } = (await readFile(text, 'sales.csv')).tables[0];
  return [columns, ...rows];
};

it('reads the same table however it was saved', async () => {
  const label = fc.constantFrom('North', 'a, b', 'x; y', 'said "hi"', 'two\nlines', 'Zürich');
  const amount = fc.constantFrom('12', '1,5', '1.234,50', '-3.25');
  const saving = fc.record({
    separator: fc.constantFrom(',', ';', '\t', '|'),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r', '\r\r\n'),
    title: fc.constantFrom(
      [],
      [['Sales, by region']],
      [
        ['Sales', '', ''],
        ['', '', ''],
      ],
      [['Account:', '4711'], []],
    ),
    foot: fc.constantFrom([], [['', '', '']], [[], ['Source: the ledger']]),
    mark: fc.constantFrom('', '\ufeff'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(label, amount, amount), { minLength: 2 }), saving, async (rows, how) => {
      const table = [['Region', 'Units', 'Sales'], ...rows];
      const quoted = (cell: string) =>
        /["\n]/.test(cell) || cell.includes(how.separator) ? `"${cell.replaceAll('"', '""')}"` : cell;
      const lines = [...how.title, ...table, ...how.foot].map((row) => row.map(quoted).join(how.separator));
      expect(await tableOf(how.mark + lines.join(how.lineEnd))).toEqual(table);
    }),
  );
});

it.each([
  ['no header', 'North,1\nSouth,2', 'Column 1|Column 2 / North|1 / South|2'],
  ['years for names', 'City,2023,2024\nOslo,5,6', 'City|2023|2024 / Oslo|5|6'],
  ['dates for names', 'City,2024-01-31\nOslo,5', 'City|2024-01-31 / Oslo|5'],
  ['an empty corner', ',Rent\n0,5\n1,6', 'Column 1|Rent / 0|5 / 1|6'],
  ['a column without a name', 'a,b\n1,2,x\n3,4,y', 'a|b|Column 3 / 1|2|x / 3|4|y'],
  ['words only', 'Name,Role\nAda,Chair\nBo,Clerk', 'Name|Role / Ada|Chair / Bo|Clerk'],
  ['a repeated name', 'a,a\n1,2', 'a|a (2) / 1|2'],
  [
    'grouped names',
    ',2023,,2024,\nCity,H1,H2,H1,H2\nOslo,1,2,3,4',
    'City|2023 H1|2023 H2|2024 H1|2024 H2 / Oslo|1|2|3|4',
  ],
  [
    'groups named over their ends',
    ',,2023,,2024\nCity,H1,H2,H1,H2\nOslo,1,2,3,4',
    'City|2023 H1|2023 H2|2024 H1|2024 H2 / Oslo|1|2|3|4',
  ],
  ['a first row without figures', ',Name,Score\na,Bo,none\nb,Al,5', 'Column 1|Name|Score / a|Bo|none / b|Al|5'],
  ['a blank line after each row', 'Name,Score\n\nBo,none\n\nAl,5', 'Name|Score / Bo|none / Al|5'],
  ['a preamble as wide as the table', 'Author,Ada\n\nName,Score\nAl,5', 'Name|Score / Al|5'],
  ['one column of decimal commas', 'Rent\n1,5\n2,5\n3,5', 'Rent / 1,5 / 2,5 / 3,5'],
  ['one column under a title', 'Rents\n\nRent\n5\n6', 'Rent / 5 / 6'],
  ['a declared separator', 'sep=:\na:b\n1:2', 'a|b / 1|2'],
  ['tabs and bare quotation marks', 'a\tb\n"Big" Bo\t1\nAda\t2', 'a|b / "Big" Bo|1 / Ada|2'],
])('finds the table in a file with %s', async (_, text, table) => {
  expect((await tableOf(text)).map((row) => row.join('|')).join(' / ')).toBe(table);
});

it('reads quoted cells behind a space, and leaves the spaces inside them alone', async () => {
  expect(await tableOf('Name, City, Rent\nBo, "Oslo, NO", 5\n"Al, ""Jr"", MD", "Rome", 7\nCy, Bern, 9')).toEqual([
    ['Name', 'City', 'Rent'],
    ['Bo', 'Oslo, NO', '5'],
    ['Al, "Jr", MD', 'Rome', '7'],
    ['Cy', 'Bern', '9'],
  ]);
});

it('keeps the title and the notes in the pages, and sums up the table', async () => {
  const { text, sheets, tables } = await readFile(
    'Sales report;\n\nRegion;Sales\nWest;1,5\nEast;2\n\nSource: us',
    'Q1.csv',
  );
  expect(text).toBe('Sales report\n\n| Region | Sales |\n|---|---|\n| West | 1,5 |\n| East | 2 |\n\nSource: us');
  expect(sheets).toEqual([{ name: 'Q1', columns: ['Region', 'Sales'], rows: 2, page: 1 }]);
  expect(tables[0].separator).toBe(';');
});

it('names the line of a quotation mark that would swallow the rows after it', async () => {
  await expect(tableOf('a,b\n1,2\n"open,3\n4,5')).rejects.toMatchObject({
    code: 'broken_file',
    message: expect.stringMatching(/^Line 3/),
  });
});
