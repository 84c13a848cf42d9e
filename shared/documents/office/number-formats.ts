import { format } from 'numfmt';
import type { Cell } from '../types.ts';

/** A cell's value for computing, its text for reading, and a note where the sheet shows something else. */
export type CellContent = [value: Cell, text: string, note?: string];
export type NumberFormat = (number: number) => CellContent;

const DAY_SECONDS = 86_400;
const LAST_DATE = 2_958_465;
/** Text in quotation marks, an escaped character, a space as wide as a character, a bracket, or any one character. */
const TOKEN = /"[^"]*"?|[\\_*].|\[[^\]]*\]|General|E[+-]|./giu;
const CURRENCY_SIGN = /^(?:[A-Z]{0,2}\p{Sc}|kr\.?|Kr\.?|S?Fr\.?|Rs\.?|Rp|RM|R|zł|Kč|Ft|lei)$/u;

let currencyCodes: Set<string> | undefined;

function isCurrency(text: string): boolean {
  if (!/^[A-Z]{3}$/.test(text)) return CURRENCY_SIGN.test(text);
  currencyCodes ??= new Set(Intl.supportedValuesOf('currency'));
  return currencyCodes.has(text);
}

/** Excel computes with 15 digits. What lies beyond is binary noise, as in 0.30000000000000004. */
const DIGITS = 15;

/** Most figures have few decimals, which arithmetic shows far sooner than writing their digits out. */
const isShort = (number: number) =>
  Number.isInteger(number) || (Math.abs(number) < 1e9 && Math.round(number * 1e6) / 1e6 === number);

export const significant = (number: number): number => (isShort(number) ? number : Number(number.toPrecision(DIGITS)));

/** The same as text. Writing digits out is slow, so a number that has no noise is written only once. */
export function significantText(number: number): string {
  const text = String(number);
  const digits = text.length - '.'.length - Number(number < 0);
  return digits <= DIGITS ? text : String(significant(number));
}

const asText = (text: string): CellContent => [text, text];

function plain(number: number): CellContent {
  if (isShort(number)) return [number, String(number)];
  const digits = number.toPrecision(DIGITS);
  const value = Number(digits);
  // Without an exponent or a closing zero, the digits are as String would write them.
  return [value, /\.\d*[1-9]$/.test(digits) ? digits : String(value)];
}

function percentage(number: number): CellContent {
  const percent = significant(number * 100);
  return [[percent, '%'], `${percent}%`];
}

/** A currency stands before its amount, and any other unit after it. */
function quantity(currency: string, unit: string): NumberFormat {
  if (!currency && !unit) return plain;
  const before = /\p{L}\.?$/u.test(currency) ? `${currency} ` : currency;
  const after = /^\p{L}|^°./u.test(unit) ? ` ${unit}` : unit;
  const name = currency + (currency ? after : unit);
  return (number) => {
    const value = significant(number);
    return [[value, name], `${number < 0 ? '-' : ''}${before}${Math.abs(value)}${after}`];
  };
}

/** Codes that mean the same as the formats that a workbook refers to by number alone. */
export function builtInFormat(id: number): string {
  const within = (first: number, last: number) => id >= first && id <= last;
  if (within(9, 10)) return '0%';
  if (id === 47) return 'mm:ss.0';
  if (within(18, 21) || within(32, 35) || within(45, 46)) return id === 46 ? '[h]:mm:ss' : 'h:mm:ss';
  return within(14, 22) || within(27, 36) || within(50, 58) ? 'yyyy-mm-dd' : 'General';
}

/** Hours, minutes and seconds, and parts of a second where the format shows them. */
function clockOf(days: number, hasFraction: boolean): string {
  const milliseconds = Math.round(Math.abs(days) * DAY_SECONDS * 1000);
  const seconds = hasFraction ? Math.floor(milliseconds / 1000) : Math.round(milliseconds / 1000);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  const fraction = hasFraction ? String((milliseconds % 1000) / 1000).slice(1) : '';
  return (days < 0 ? '-' : '') + parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':') + fraction;
}

export function isoDate(serial: number, from1904: boolean): string {
  // The 1900 calendar counts a 29 February 1900 that never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 60 ? 31 : 30);
  const moment = new Date(epoch + Math.round(serial * DAY_SECONDS) * 1000);
  return moment.toISOString().slice(0, 19).replace('T00:00:00', '');
}

function timeFormat(symbols: string, from1904: boolean): NumberFormat {
  const isClock = /[hs]/i.test(symbols) && !/[yd]/i.test(symbols);
  const isDuration = symbols.includes('[');
  const hasFraction = /s\]?\.0/i.test(symbols);
  // The same days recur down a long sheet.
  const days = new Map<number, CellContent>();
  return (number) => {
    if (isDuration || (isClock && Math.abs(number) < 2)) return asText(clockOf(number, hasFraction));
    if (number < 0 || number > LAST_DATE) return plain(number);
    const date = days.get(number) ?? asText(isoDate(number, from1904));
    if (Number.isInteger(number)) days.set(number, date);
    return date;
  };
}

/** One of a format's sections: the places for digits, and the literal text before, between and after them. */
interface Section {
  digits: string;
  before: string;
  between: string;
  after: string;
}

/** The text that a token prints. A currency is named as in [$CHF-807]. */
function literalOf(token: string): string {
  if (token.startsWith('[')) return /^\[\$([^\]-]*)/.exec(token)?.[1] ?? '';
  return /^[_*]./.test(token) ? '' : token.replace(/^["\\]|"$/g, '') || (token === '\\"' ? '"' : '');
}

function sectionOf(tokens: readonly string[]): Section {
  const isPlace = (token: string) => /^(?:[0#?@]|General)$/i.test(token);
  const isDigits = (token: string) => isPlace(token) || /^(?:[.,]|E[+-])$/i.test(token);
  const first = tokens.findIndex(isPlace);
  let last = tokens.findLastIndex(isPlace);
  while (first >= 0 && isDigits(tokens[last + 1] ?? '')) last++;
  const printed = (some: readonly string[]) => some.map(literalOf).join('');
  // Signs and brackets only say that a number is negative.
  const trimmed = (some: readonly string[]) => printed(some).replace(/^[\s()+−–—.-]+|[\s()+−–—-]+$/g, '');
  const middle = first < 0 ? [] : tokens.slice(first, last + 1);
  return {
    digits: middle.filter(isDigits).join(''),
    before: trimmed(first < 0 ? tokens : tokens.slice(0, first)),
    between: printed(middle.filter((token) => !isDigits(token))),
    after: first < 0 ? '' : trimmed(tokens.slice(last + 1)),
  };
}

/** A postal code, a telephone number or an id such as INV-0042, whose zeros and punctuation are part of it. */
function isCode({ digits, before, between, after }: Section): boolean {
  if (!/^[0#]+$/.test(digits) || isCurrency(before) || isCurrency(after)) return false;
  const isGrouping = /^[\s,.'’]+$/.test(between) && digits.startsWith('#');
  return between ? !isGrouping : /[\p{L}\d#]/u.test(before) || (/^00+$/.test(digits) && !after);
}

/** Reads numbers under a format code. It keeps what the code means (a date, a unit, an id), not its rounding. */
export function numberFormat(code: string, from1904 = false): NumberFormat {
  const parts: string[][] = [[]];
  for (const token of code.match(TOKEN) ?? []) token === ';' ? parts.push([]) : parts.at(-1)?.push(token);
  const symbols = (parts[0] ?? []).filter((token) => token.length === 1 || /^\[[hms]+\]$/i.test(token)).join('');
  const sections = parts.slice(0, 3).map(sectionOf);
  const [main = sectionOf([]), negative = main] = sections;
  // Letters after a digit's place are a unit that lacks its quotation marks, as in 0.00 USD.
  if (/^[^#0?]*[ymdhs]/i.test(symbols) && !isCurrency(main.before) && !/General/i.test(code))
    return timeFormat(symbols, from1904);
  if (symbols.includes('%')) return percentage;

  const shown = (number: number) =>
    format(code, number, { throws: false, invalid: String(number), nbsp: false }).trim();
  if (isCode(main))
    return (number) => (Number.isInteger(number) && number >= 0 ? asText(shown(number)) : plain(number));

  const currency = [main.before, main.after].find(isCurrency) ?? '';
  const wordsOf = ({ before, after }: Section) =>
    [before, after]
      .filter((text) => text !== currency)
      .join(' ')
      .trim();
  const isScaled = sections.some(({ digits }) => digits.endsWith(','));
  const isWorded = sections.some((section) => !section.digits && /\p{L}/u.test(wordsOf(section)));
  // Thousands shown as "1.2k", "Dr" and "Cr" for the sign, or "Yes" for 1: the number stays, with what is seen of it.
  const hasUnit = main.digits && !isScaled && [wordsOf(main), ''].includes(wordsOf(negative));
  const read = quantity(currency, hasUnit ? wordsOf(main) : '');
  if (hasUnit && !isWorded) return read;
  if (!code) return plain;
  return (number) => {
    const [value, text] = read(number);
    const seen = shown(number);
    const isAsRead = hasUnit ? /\d/.test(seen) : seen === text;
    return isAsRead ? [value, text] : [value, text, seen ? `[Shown as ${seen}]` : '[Hidden value]'];
  };
}
