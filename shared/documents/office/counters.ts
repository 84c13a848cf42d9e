const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const LARGEST_SPELLED = 3999;

function roman(number: number): string {
  let left = number;
  let text = '';
  for (const [letters, value] of Object.entries(ROMAN)) {
    text += letters.repeat(Math.floor(left / value));
    left %= value;
  }
  return text;
}

/** Office goes on from z with aa, bb and cc. */
const letters = (number: number) => String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));

/** A list item's number under a scheme of Word ("upperRoman") or PowerPoint ("romanUcPeriod"). Others give digits. */
export function spellCounter(number: number, scheme: string): string {
  if (scheme === 'none') return '';
  if (scheme === 'decimalZero') return String(number).padStart(2, '0');
  const spell = /roman/i.test(scheme) ? roman : /Letter|alpha/.test(scheme) ? letters : undefined;
  if (!spell || !(number >= 1 && number <= LARGEST_SPELLED)) return String(number);
  return /upper|Uc/.test(scheme) ? spell(number).toUpperCase() : spell(number);
}
