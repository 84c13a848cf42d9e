import { expect, it } from 'vitest';
import { hasLegend, LOOKS_NOT_KEPT } from '../../../shared/documents/legends.ts';
import { makeDocx } from '../../support/office.ts';
import { textOf } from './pdf/read.ts';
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
])('%j is a legend', (text) => expect(hasLegend(text)).toBe(true));

it.each([
  'Mr Green: Thank you.\nMr Green: Next.',
  'The firm is in the red, says Mr Green.',
  'We crossed no red lines.',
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
