import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  builtInFormat,
  numberFormat,
  significant,
  significantText,
} from '../../../../shared/documents/office/number-formats.ts';

// Excel writes no code for the formats on its own toolbar, only their numbers.
it.each([
  [0, '45292.5'],
  [4, '45292.5'],
  [9, '4529250%'],
  [14, '2024-01-01 12:00:00'],
  [22, '2024-01-01 12:00:00'],
  [31, '2024-01-01 12:00:00'],
  [46, '1087020:00:00'],
  [49, '45292.5'],
])('the built-in format %i shows 45292.5 as %s', (id, text) => {
  expect(numberFormat(builtInFormat(id))(45_292.5)[1].replace('T', ' ')).toBe(text);
});

it('a time of day has no date, and a number that can be no date stays a number', () => {
  expect(numberFormat(builtInFormat(20))(0.75)[1]).toBe('18:00:00');
  expect([-1, 3e6].map((number) => numberFormat(builtInFormat(14))(number)[0])).toEqual([-1, 3e6]);
});

it.each([
  ['"CHF" #,##0.00', -4, [-4, 'CHF'], '-CHF 4'],
  ['#,##0.00\\ "kr"', 4, [4, 'kr'], 'kr 4'],
  ['0.0" kg"', 5.25, [5.25, 'kg'], '5.25 kg'],
  ['General" m²"', 40, [40, 'm²'], '40 m²'],
  ['"$"0.00"/h"', 25, [25, '$/h'], '$25/h'],
  ['0"%"', 7, [7, '%'], '7%'],
  ['_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', 0, [0, '$'], '$0'],
  ['00000\\-0000', 21340417, '02134-0417', '02134-0417'],
  ['[<=9999999]###-####;(###) ###-####', 2125551234, '(212) 555-1234', '(212) 555-1234'],
  ['"INV-"0000', 42, 'INV-0042', 'INV-0042'],
  ['#\\ ##0', 12345, 12345, '12345'],
  ['[>=100000]##\\,##\\,##0;##,##0', 123456, 123456, '123456'],
  ['# ?/?', 1.5, 1.5, '1.5'],
  ['0.00E+00', 12345, 12345, '12345'],
  ['0.00_);[Red](0.00)', -1, -1, '-1'],
  ['0.0,,"M"', 1250000, 1250000, '1250000', '[Shown as 1.3M]'],
  ['0" Dr";0" Cr"', -5, -5, '-5', '[Shown as 5 Cr]'],
  ['"Yes";;"No"', 0, 0, '0', '[Shown as No]'],
  [';;;', 7, 7, '7', '[Hidden value]'],
  ['mm:ss.00', 83.45 / 86_400, '00:01:23.45', '00:01:23.45'],
  ['[h]:mm', -0.0625, '-01:30:00', '-01:30:00'],
])('the format %s keeps the meaning of %d', (code, number, ...content) => {
  expect(numberFormat(code)(number)).toEqual(content);
});

it('writes any number as its first 15 digits', () => {
  const fraction = fc.tuple(fc.maxSafeInteger(), fc.integer({ min: 0, max: 24 })).map(([all, by]) => all / 10 ** by);
  fc.assert(
    fc.property(fc.oneof(fraction, fc.double({ noNaN: true })), (number) => {
      const value = significant(number);
      expect(significantText(number)).toBe(String(value));
      expect(numberFormat('General')(number)).toEqual([value, String(value)]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('rounds every fraction to 15 digits, however large it is and however few its decimals', () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), fc.integer({ min: 1, max: 9 }), (digits, decimals) => {
      const number = digits / 10 ** decimals;
      expect(significant(number)).toBe(Number.isInteger(number) ? number : Number(number.toPrecision(15)));
    }),
  );
});
