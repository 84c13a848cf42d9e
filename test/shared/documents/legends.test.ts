import { expect, it } from 'vitest';
import { hasLegend, LOOKS_NOT_KEPT, withFarLegends } from '../../../shared/documents/legends.ts';
import { makeDocx } from '../../support/office.ts';
import { read, textOf } from './pdf/read.ts';
import { textOfFile } from './read-file.ts';

it.each([
  'Columns in blue are estimates.',
  'Green = done',
  'Änderungen sind gelb markiert.',
  'Red: overdue\nGreen: paid',
  'I valori evidenziati in giallo sono stime.',
  'New text is underlined.',
  'The best result is in bold, and the second best is underlined.',
  'Bold figures are audited.',
  'Estimates are in italics.',
  'Fettgedruckte Termine sind verbindlich.',
  'Les ajouts sont en gras.',
  'Ceny pogrubione zawierają dostawę.',
  'Ändringar är markerade med fetstil.',
  'Изменения выделены красным цветом.',
  'التعديلات باللون الأحمر',
  '下線部は今回の改定箇所です。',
  '红色字为修改内容。',
  '밑줄 친 부분은 개정 사항입니다.',
])('%j is a legend', (text) => expect(hasLegend(text)).toBe(true));

it.each([
  'Mr Green: Thank you.\nMr Green: Next.',
  'The firm is in the red, says Mr Green.',
  'We crossed no red lines.',
  'Министр подчеркнул важность красного флага.',
  '今期は赤字となった。',
  '地下線の工事は来年です。',
  '赤字部分は本社が補填する。',
  'Не запивайте таблетки жирным молоком.',
  'We believe in bold ideas.',
  'The risk is underlined by the audit, which underlined the cost.',
])('%j is no legend', (text) => expect(hasLegend(text)).toBe(false));

it('gives notice on a page with a legend, except in plain text', async () => {
  const legend = 'New text is underlined.';
  expect(await textOfFile(makeDocx([legend]))).toContain(LOOKS_NOT_KEPT);
  expect(textOf({ texts: [{ text: legend, y: 700 }] })).toContain(LOOKS_NOT_KEPT);
  expect(await textOfFile(makeDocx(['New text follows.']))).not.toContain('Not kept');
  expect(await textOfFile(legend)).toBe(legend);
});

it('gives notice on the later parts of a document that opens with a legend', async () => {
  const text = await textOfFile(
    makeDocx(['New text is underlined.', ...Array(100).fill('The board meets once in each quarter.')]),
  );
  expect(text).toMatch(/to which part 1 may give a meaning.]$/);
});

it('gives notice on the later pages of a PDF that opens with a legend', () => {
  const { pages } = read(
    ['New text is underlined.', 'The board meets once a year.'].map((text) => ({ texts: [{ text, y: 700 }] })),
  );
  expect(pages[1].text).toMatch(/to which page 1 may give a meaning.]$/);
});

it.each([
  ['at the front holds for every page', 1, 'Bold figures are audited.', [0, 2, 3, 4, 5, 6, 7, 8, 9]],
  ['in the middle holds for the pages near it', 5, 'Bold figures are audited.', [3, 4, 6, 7]],
  ['holds for every page if it says so', 5, 'In this report, bold figures are audited.', [0, 1, 2, 3, 4, 6, 7, 8, 9]],
  ['in a caption holds for no other page', 1, 'Table 2: The best result is in bold.', []],
])('a legend %s', (_, at, legend, noted) => {
  const pages = Array.from({ length: 10 }, (_, index) => ({
    text: index === at ? `${legend}\n${LOOKS_NOT_KEPT}` : 'Sales',
  }));
  const texts = withFarLegends(pages, 'page').map(({ text }) => text);
  expect(texts.flatMap((text, index) => (text.includes(`to which page ${at + 1} may`) ? index : []))).toEqual(noted);
});
