import { significant, significantText } from '../office/number-formats.ts';
import type { Cell } from '../types.ts';
import { isPlainText, type Notation, type Reading } from './notation.ts';

export interface Amount {
  /** A plain decimal, such as -1234.5. */
  digits: string;
  /** A currency, a percent sign or a short word that stood beside it. */
  unit: string;
  /** Set where a workbook's format makes the unit a currency, whatever its name. */
  isMoney?: boolean;
}

const CURRENCY = String.raw`[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Rs\.?`;
const IS_CURRENCY = new RegExp(`^(?:${CURRENCY})$`, 'u');

/** Signs and brackets may stand on either side of the unit: -$5, $-5, ($5), $(5), 5- and (5) %. */
const SHAPE = new RegExp(
  String.raw`^([-+( ]*)(${CURRENCY})?([-+( ]*)([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]?\d{1,3})?([-) ]*)(${CURRENCY}|[%‰]|°?\p{L}[\p{L}/23]{0,5})?([-) ]*)$`,
  'u',
);
const SIGNS: Record<string, string> = { '': '', '+': '', '-': '-', '()': '-' };

/** Groups of three, or of two and then three as in India. */
const digitsWith = (group: string, point: string) =>
  new RegExp(
    String.raw`^(\d*|[1-9]\d{0,2}(?:[${group}' ]\d{3})+|[1-9]\d?(?:[${group}]\d\d)+[${group}]\d{3})(?:[${point}](\d+))?$`,
  );
const DIGITS = [digitsWith(',', '.'), digitsWith('.', ',')] as const;

const LONGEST_CELL = 80;
/** Most numbers are whole, or have a point that cannot be a thousands point. These are read without `SHAPE`. */
const PLAIN = /^-?\d+(?:\.(?:\d\d?|\d{4,}))?$/;

function parse(cell: Cell, reading: Reading): Amount | undefined {
  if (Array.isArray(cell)) return { digits: String(cell[0]), unit: cell[1], isMoney: cell[1] !== '%' };
  if (typeof cell === 'number' && Number.isFinite(cell)) return { digits: significantText(cell), unit: '' };
  if (typeof cell !== 'string' || cell.length > LONGEST_CELL || !/\p{N}/u.test(cell)) return undefined;
  if (PLAIN.test(cell)) return reading === 1 && cell.includes('.') ? undefined : { digits: cell, unit: '' };
  const text = isPlainText(cell)
    ? cell
    : cell.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'").replace(/\s+/g, ' ');
  const [, opening, before, leading, body, exponent = '', trailing, after, closing] = SHAPE.exec(text) ?? [];
  const [, whole, fraction] = (body && DIGITS[reading].exec(body)) || [];
  const sign = SIGNS[`${opening}${leading}${trailing}${closing}`.replaceAll(' ', '')];
  // 2024 Q2 is a quarter, though it looks like 2024 m2.
  if (whole === undefined || sign === undefined || /^[QH]\d$/.test(after ?? '')) return undefined;
  const digits = `${sign}${whole.replace(/\D/g, '') || 0}${fraction ? `.${fraction}` : ''}${exponent}`;
  return { digits, unit: `${before ?? ''}${after ?? ''}` };
}

export const AMOUNTS: Notation<Amount> = {
  readings: ['a decimal point', 'a decimal comma'],
  parse,
  same: (a, b) => a.digits === b.digits,
  // Where the comma is the decimal mark, programs separate with something else. The reverse does not hold.
  impliedBy: (separator) => (separator === ',' ? 0 : undefined),
};

/** A cell's amount, or NaN. */
export const figureOf = (cell: Cell, reading: Reading): number =>
  Number.isFinite(cell) ? significant(Number(cell)) : Number(parse(cell, reading)?.digits);

export const isCurrency = ({ unit, isMoney }: Amount): boolean => isMoney || IS_CURRENCY.test(unit);

/** 007 is a code, and is not the same as 7. */
export const isCode = (text: string): boolean => /^0\d+$/.test(text);

export const isPhoneNumber = (text: string): boolean => /^\+\d[\d ]{8,}$/.test(text);
