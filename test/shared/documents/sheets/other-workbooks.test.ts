import { utils, write } from '@e965/xlsx';
import { expect, it } from 'vitest';
import { openContainer } from '../../../../shared/documents/container.ts';
import { fixture, openDocument } from '../../../support/old-formats.ts';
import { readFile } from '../read-file.ts';

const word = (text: string, more = '') =>
  `<table:table-cell office:value-type="string" ${more}><text:p>${text}</text:p></table:table-cell>`;
const order = (item: string, cost: number, { row = '', cell = '' } = {}) =>
  `<table:table-row ${row}>${word(item, cell)}<table:table-cell office:value-type="float" office:value="${cost}"/>` +
  '<table:table-cell office:value-type="date" office:date-value="2025-03-01" table:style-name="day"/></table:table-row>';

const ODS = openDocument(
  'spreadsheet',
  '<table:table table:name="Orders"><table:table-column/><table:table-column table:default-cell-style-name="francs"/>' +
    `<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row><table:table-row>${word('Item') + word('Cost') + word('Day')}</table:table-row>` +
    order('Rope', 120) +
    order('Anchor', 900, { cell: 'table:style-name="struck"' }) +
    order('Chain', 30.5, { row: 'table:visibility="collapse"' }) +
    '<table:table-row table:number-rows-repeated="1048570"><table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>',
  '<number:number-style style:name="N1"><number:number number:decimal-places="2" number:min-integer-digits="1"/><number:text> CHF</number:text></number:number-style>' +
    '<number:date-style style:name="N2"><number:day/><number:text>.</number:text><number:month/><number:text>.</number:text><number:year/></number:date-style>' +
    '<style:style style:name="francs" style:family="table-cell" style:data-style-name="N1"/>' +
    '<style:style style:name="day" style:family="table-cell" style:data-style-name="N2"/>' +
    '<style:style style:name="struck" style:family="table-cell"><style:text-properties style:text-line-through-style="solid"/></style:style>',
);

it.each([
  ['ods', ODS],
  ['xls', fixture('orders.xls')],
])('gives the table of an %s, with its units, dates, and struck and hidden rows', async (format, bytes) => {
  const read = await readFile(bytes);
  expect(read.format).toBe(format);
  expect(read.text).toContain('~~Anchor~~');
  expect(read.tables).toEqual([
    {
      name: 'Orders',
      columns: ['Item', 'Cost', 'Day'],
      rows: Object.entries({ Rope: 120, Anchor: 900, Chain: 30.5 }).map(([item, cost]) => [
        item,
        [cost, 'CHF'],
        '2025-03-01',
      ]),
      struckRows: [1],
      hiddenRows: [2],
    },
  ]);
});

it.each(['xlsb', 'xlml', 'biff5'] as const)('reads a workbook that is saved as %s', async (bookType) => {
  const rows = [
    ['Name', 'Rent'],
    ['Birch', 64],
  ];
  const bytes = write(utils.book_new(utils.aoa_to_sheet(rows), 'Plots'), { type: 'buffer', bookType });
  expect((await readFile(bytes, 'plots.xls')).tables).toMatchObject([{ columns: rows[0], rows: [rows[1]] }]);
});

it('refuses an .xls that needs a password', async () => {
  const container = await openContainer(fixture('orders.xls'));
  // The second record becomes the one that announces encryption.
  container.stream('Workbook')?.writeUInt16LE(0x2f, 20);
  await expect(readFile(container.save())).rejects.toMatchObject({ code: 'password_protected' });
});

it('says that an .xls may strike part of a cell, once a string changes its font', async () => {
  const container = await openContainer(fixture('orders.xls'));
  const stream = container.stream('Workbook')!;
  // This string gives up its six letters for a count and one run.
  const at = stream.indexOf('Anchor');
  stream.set([0, 0, 8, 1, 0, 0, 0, 5, 0], at - 3);
  expect((await readFile(container.save())).text).toContain('striking of part of a cell');
});

it('keeps the sections, conditions and scale of the number formats of an .ods', async () => {
  const format = (name, unit, { number = '', maps = '' } = {}) =>
    `<number:number-style style:name="${name}"><number:number number:min-integer-digits="1" ${number}/><number:fill-character> </number:fill-character><number:text> ${unit}</number:text>${maps}</number:number-style>` +
    `<style:style style:name="c${name}" style:family="table-cell" style:data-style-name="${name}"/>`;
  const map = (sign, name) => `<style:map style:condition="value()${sign}0" style:apply-style-name="${name}"/>`;
  const row = (name, value) =>
    `<table:table-row>${word(name)}<table:table-cell table:style-name="c${name}" office:value-type="float" office:value="${value}"/></table:table-row>`;
  const formats =
    format('In', 'CR') +
    format('Out', 'DR') +
    format('Net', 'nil', { maps: map('&gt;', 'In') + map('&lt;', 'Out') }) +
    format('Size', 'mm', { maps: map('&gt;=10', 'In') }) +
    format('Big', 'm', { number: 'number:display-factor="1000000"' });
  const rows = row('Net', -45) + row('Big', 2e6) + row('Size', 150) + row('Size', 5);
  const { text } = await readFile(
    openDocument('spreadsheet', `<table:table table:name="A">${rows}</table:table>`, formats),
  );
  expect(text).toMatch(/-45 \[Shown as 45 DR].*2000000 \[Shown as 2 m].*\[Shown as 150 CR].*\[Shown as 5 mm]/s);
});
