import { LRUCache } from 'lru-cache';
import { range } from '../../numbers.ts';
import { isoDate } from '../office/number-formats.ts';
import type { Cell } from '../types.ts';
import { isPlainText, type Notation, type Reading } from './notation.ts';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];

const MONTH_NAMES = range(0, 11).map((month) =>
  LANGUAGES.map((language) => new Date(2000, month, 15).toLocaleString(language, { month: 'long' }).toLowerCase()),
);

/** A name or its start, where that fits just one month. */
function monthNamed(name: string): number {
  const months = range(1, 12).filter((month) => MONTH_NAMES[month - 1]?.some((full) => full.startsWith(name)));
  return name.length >= 3 && months.length === 1 ? Number(months[0]) : Number.NaN;
}

const TIME = /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;

/** As in spreadsheets, a year of two digits is from 1950 to 2049. */
const CENTURY_PIVOT = 50;
const LONGEST_CELL = 60;
/** The commonest spelling, on a day that every month has. It is read without being taken apart. */
const PLAIN = /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ?)?$/;

/** Year, month and day as they were written. A month alone has no day. */
function partsOf(text: string, reading: Reading): (string | undefined)[] | undefined {
  const parts = text
    .replace(/(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b/g, '')
    .split(/[-/.,年月日년월일 ]+/)
    .filter(Boolean);
  const [first = '', second = '', third] = parts;
  const isYear = (part: string) => /^\d{4}$/.test(part);
  const isName = (part: string) => /^\p{L}+$/u.test(part);
  if (parts.length === 2 && isName(first) && isYear(second)) return [second, first];
  if (parts.length === 2) return /^\d{4}(?:[-/]\d\d|年\d\d?月)$/.test(text) ? parts : undefined;
  if (parts.length !== 3) return undefined;
  if (isYear(first)) return parts;
  // 1.2.10 is a version or a clause more often than a date.
  if (/^(?:\d\.\d+|\d+\.\d)\.\d\d$/.test(text)) return undefined;
  return isName(first) || (!isName(second) && reading === 0) ? [third, first, second] : [third, second, first];
}

/** The start of a day, in milliseconds, or a month as ISO text. */
function dayOf(text: string, reading: Reading): number | string | undefined {
  const [yearText = '', monthText = '', dayText] = partsOf(text, reading) ?? [];
  if (!/^(?:\d\d){1,2}$/.test(yearText) || !/^\d\d?$/.test(dayText ?? '1')) return undefined;

  const century = Number(yearText) < CENTURY_PIVOT ? 2000 : 1900;
  const year = Number(yearText) + (yearText.length === 2 ? century : 0);
  const month = /^\d\d?$/.test(monthText) ? Number(monthText) : monthNamed(monthText);
  const date = new Date(Date.UTC(year, month - 1, Number(dayText ?? 1)));
  if (date.getUTCMonth() !== month - 1) return undefined;
  return dayText ? date.getTime() : date.toISOString().slice(0, 7);
}

/** A million timestamps fall on a few thousand days. The key is the reading, and then the text. */
const knownDays = new LRUCache<string, { day: ReturnType<typeof dayOf> }>({
  max: 10_000,
  memoMethod: (key) => ({ day: dayOf(key.slice(1), key[0] === '1' ? 1 : 0) }),
});

/** ISO text, which sorts as time does: 2024-01, 2024-01-31 or 2024-01-31T09:30:00. Offsets give way to UTC. */
function parse(cell: Cell, reading: Reading): string | undefined {
  if (typeof cell !== 'string' || cell.length > LONGEST_CELL || !/\p{N}/u.test(cell)) return undefined;
  if (PLAIN.test(cell)) return cell.replace(' ', 'T').replace(/(?:T00:00:00)?Z?$/, '');
  const plain = isPlainText(cell) ? cell : cell.normalize('NFKC').replace(/\s+/g, ' ');
  const text = plain.toLowerCase().trim().replace(WEEKDAY, '');
  const time = TIME.exec(text);
  const { day } = knownDays.memo(reading + text.slice(0, time?.index));
  if (typeof day !== 'number') return day;
  return new Date(day + millisecondsOf(time)).toISOString().replace(/(?:T00:00:00)?\.000Z$|Z$/, '');
}

function millisecondsOf(time: RegExpExecArray | null): number {
  const [, hours = 0, minutes = 0, seconds = 0, fraction = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = time ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return Math.round(1000 * (60 * (60 * hour + Number(minutes) - offset) + Number(`${seconds}.${fraction}`)));
}

export const DATES: Notation<string> = {
  readings: ['the month first', 'the day first'],
  parse,
  same: (a, b) => a === b,
};

/** The whole name, or its first or last word. "Sales to date" holds amounts. */
const NAMES_A_DATE = /^(?:date|fecha|day$|month$|timestamp$)|(?<!to[ _-]?)(?:date|datum|日付|日期|дата)$/i;
/** From 1954 to 2064. */
const SERIAL = /^[2-5]\d{4}(?:[.,]\d+)?$/;

/** A date that lost its format is a count of days. Only the column's name tells it from an amount. */
export const mayHoldSerials = (name: string): boolean => NAMES_A_DATE.test(name);

export const serialDate = (text: string): string | undefined =>
  SERIAL.test(text) ? isoDate(Number(text.replace(',', '.')), false) : undefined;

export const hasOffset = (text: string): boolean => /:\d\d\S*? ?[+-](?!00:?00)\d\d/.test(text);

/** A time of day or a length of time, such as 7:30 or -37:30:15.5, in seconds. */
export function secondsOf(text: string): string | undefined {
  const [, sign, hours, minutes, seconds = 0, fraction = ''] =
    /^(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d)(\.\d{1,6})?)?$/.exec(text) ?? [];
  return hours && `${sign}${3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)}${fraction}`;
}
