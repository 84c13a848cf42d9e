import type { Cell } from '../types.ts';

/** A cell's value for computing, and its text for reading. */
export type Reading = [value: Cell, text: string];
export type NumberFormat = (number: number) => Reading;

const DAY_SECONDS = 86_400;
const LAST_DATE = 2_958_465;

/** Excel computes with 15 digits. What lies beyond is binary noise, as in 0.30000000000000004. */
const significant = (number: number) => (Number.isInteger(number) ? number : Number(number.toPrecision(15)));
const asText = (text: string): Reading => [text, text];
const plain: NumberFormat = (number) => [significant(number), String(significant(number))];

/** Codes that mean the same as the formats that a workbook refers to by number alone. */
export function builtInFormat(id: number): string {
  const within = (first: number, last: number) => id >= first && id <= last;
  if (within(9, 10)) return '0%';
  if (within(18, 21) || within(32, 35) || within(45, 47)) return id === 46 ? '[h]:mm:ss' : 'h:mm:ss';
  return within(14, 22) || within(27, 36) || within(50, 58) ? 'yyyy-mm-dd' : 'General';
}

function clockOf(days: number): string {
  const seconds = Math.round(days * DAY_SECONDS);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
}

export function isoDate(serial: number, from1904: boolean): string {
  // The 1900 calendar counts a 29 February 1900 that never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 60 ? 31 : 30);
  const moment = new Date(epoch + Math.round(serial * DAY_SECONDS) * 1000);
  return moment.toISOString().slice(0, 19).replace('T00:00:00', '');
}

/** Reads numbers under a format code. It keeps what the code means (a date, a percentage, money), not its rounding. */
export function numberFormat(code: string, from1904 = false): NumberFormat {
  const [positive = ''] = code.split(';');
  const symbols = positive.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, '');
  if (/[ymdhs]/i.test(symbols)) {
    const isClock = /[hs]/i.test(symbols) && !/[yd]/i.test(symbols);
    const isDuration = symbols.includes('[');
    return (number) => {
      if (number < 0 || number > LAST_DATE) return plain(number);
      return asText(isDuration || (isClock && number < 2) ? clockOf(number) : isoDate(number, from1904));
    };
  }
  if (symbols.includes('%')) return (number) => [significant(number), `${significant(number * 100)}%`];
  // Postal codes and ids keep their leading zeros.
  if (/^00+$/.test(symbols)) {
    return (number) => [number, String(number).replace(/^\d+$/, (digits) => digits.padStart(symbols.length, '0'))];
  }
  const currency = /\p{Sc}/u.exec(positive.replaceAll('[$', '['))?.[0];
  if (!currency) return plain;
  return (number) => [significant(number), `${number < 0 ? '-' : ''}${currency}${significant(Math.abs(number))}`];
}
