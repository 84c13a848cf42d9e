import { expect, it } from 'vitest';
import { pageOf, textOf } from './read.ts';

const PAY = [
  ['Earnings', 'Amount'],
  ['Basic', '3,200'],
  ['Bonus', '250'],
];
const TAX = [
  ['Deductions', 'Amount'],
  ['Tax', '612'],
  ['Pension', '160'],
];
const AGES = [
  ['Age', 'Premium'],
  ['30', '210'],
  ['40', '290'],
];

const placed = (rows: string[][], x: number) =>
  rows.map((cells, row) => cells.map((text, column) => ({ text, x: x + 110 * column, y: 700 - 16 * row, size: 10 })));
const drawnApart = (right: string[][]) => [...placed(PAY, 60), ...placed(right, 320)].flat();
const drawnAcross = (right: string[][]) =>
  placed(PAY, 60).flatMap((cells, row) => [...cells, ...placed(right, 320)[row]!]);
const TWO_RULES = '58 695 170 0.5 re f 318 695 170 0.5 re f';
const linesOf = (rows: string[][]) => rows.map((cells) => cells.join(' ')).join('\n');

it.each([
  ['are drawn one after the other', { texts: drawnApart(TAX) }, TAX],
  ['each have their own rule', { texts: drawnAcross(TAX), drawing: TWO_RULES }, TAX],
  ['are drawn and ruled apart, though one has no labels', { texts: drawnApart(AGES), drawing: TWO_RULES }, AGES],
])('two short tables that %s are read one after the other', (_, page, second) => {
  expect(textOf(page).replace('\n\n', '\n')).toBe(`${linesOf(PAY)}\n${linesOf(second)}`);
});

it.each([
  ['a second column of words', { texts: drawnAcross(TAX), drawing: '58 695 430 0.5 re f' }, 'Basic 3,200 Tax 612'],
  ['a rule over each group of figures', { texts: drawnAcross(AGES), drawing: TWO_RULES }, 'Basic 3,200 30 210'],
])('one table with %s keeps its rows', (_, page, row) => expect(textOf(page)).toContain(row));

const RESULTS = [
  ['Result', 'Value'],
  ['High', '182'],
  ['Low', '140'],
];

it.each([
  ['values that are drawn after their template', drawnApart(RESULTS), 'Basic 3,200 High 182'],
  ['a repeated name of a column', drawnAcross(TAX), 'Basic 3,200 Tax 612'],
])('with only %s as a sign, the rows stay whole and the page is visual', (_, texts, row) => {
  expect(pageOf({ texts })).toMatchObject({ text: expect.stringContaining(row), visual: true });
});
