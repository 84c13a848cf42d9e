// The second pass over a column: its values, as the survey says that they should be read.
import { Decimal } from 'decimal.js';
import { isMissing } from '../sheets/text-row.ts';
import type { Cell } from '../types.ts';
import { AMOUNTS, isCode, isCurrency, isPhoneNumber } from './amounts.ts';
import type { ColumnSurvey } from './column-survey.ts';
import { DATES, hasOffset, secondsOf, serialDate } from './dates.ts';
import { type Evidence, parseLeniently, type Reading, readingOf, textOf } from './notation.ts';
import {
  type ColumnFields,
  EXAMPLE_ROWS,
  encodeSegment,
  MOST_UNITS,
  type PackedColumn,
  type RowSample,
} from './packed-table.ts';

/** What a column needs to know of its table. */
export interface TableFacts {
  surveys: readonly ColumnSurvey[];
  separator?: string;
  totals: ReadonlySet<number>;
}

/** The value is empty where the cell cannot be read. */
interface ReadCell {
  value: string;
  unit: string;
}

/** A column's least or greatest value. Dates are ranked as texts, and all else as numbers. */
interface End {
  value: string;
  rank: string | number;
}

const EXAMPLE_CHARACTERS = 80;
const EXAMPLE_TEXTS = 8;
/** A column of figures with more different words than this is one of codes, some of which happen to be figures. */
const MOST_WORDS = { count: 10, share: 0.1 };
/** DuckDB's decimals have 38 digits, and 18 in their fast form. Sums and products need some to spare. */
const DIGITS = { fast: 18, most: 36, afterPoint: 18 };

export const exampleOf = (text: string): string => text.slice(0, EXAMPLE_CHARACTERS).toWellFormed();

/** How to read a column of numbers or dates, and what to say of that. */
function settleReading(survey: ColumnSurvey, { surveys, separator }: TableFacts) {
  const evidenceOf = (one: ColumnSurvey): Evidence<unknown> => (survey.kind === 'date' ? one.dates : one.amounts);
  const evidence = evidenceOf(survey);
  const inFile =
    evidence.twoWay === undefined
      ? []
      : surveys.filter((one) => evidenceOf(one).readable > one.sampled / 2).map(evidenceOf);
  const { reading, grounds } = readingOf(evidence, inFile, separator);
  const example = textOf(evidence.twoWay);
  return {
    reading: reading ?? 0,
    proven: [...evidence.proven],
    ambiguous: reading === undefined ? example : undefined,
    note:
      reading !== undefined &&
      grounds &&
      `"${example}" was read with ${evidence.notation.readings[reading]}, ${grounds}.`,
  };
}

export class ColumnPacker {
  readonly #survey: ColumnSurvey;
  readonly #kind: PackedColumn['kind'];
  readonly #totals: ReadonlySet<number>;
  readonly #settled: ReturnType<typeof settleReading>;
  readonly #variants: Map<string, string>;
  readonly #fields: Required<ColumnFields> = { text: [], value: [], other: [], unit: [], unified: [], normal: [] };
  /** Each unit, and whether it is a currency. */
  readonly #units = new Map<string, boolean>();
  readonly #digits = { whole: 1, fraction: 0 };
  readonly #seen = { code: false, time: false, offset: false, shortTime: false };
  readonly #unread = { count: 0, words: 0, filled: [] as RowSample['examples'], empty: [] as RowSample['examples'] };
  readonly #words = new Set<string>();
  #valued = 0;
  #ends?: { least: End; greatest: End };

  constructor(survey: ColumnSurvey, table: TableFacts) {
    this.#survey = survey;
    this.#kind = survey.kind;
    this.#totals = table.totals;
    this.#settled = settleReading(survey, table);
    this.#variants = this.#kind === 'text' ? survey.caseVariants() : new Map();
  }

  /** Adds a group of rows, of which the first has the index `start`. */
  add(cells: readonly Cell[], start: number): void {
    const texts = cells.map(textOf);
    const written = texts.join('\n');
    this.#fields.text.push(encodeSegment(written));
    const store = (field: Exclude<keyof ColumnFields, 'text'>, lines: string) =>
      this.#fields[field].push(lines === written ? null : encodeSegment(lines));
    store('normal', written.normalize('NFKC'));
    if (this.#variants.size) store('unified', texts.map((text) => this.#variants.get(text) ?? text).join('\n'));
    if (!this.#survey.holdsValues) return;

    const read = this.#readAll(cells, texts, this.#settled.reading);
    store('value', read.map(({ value }) => value).join('\n'));
    store('unit', read.map(({ unit }) => unit).join('\n'));
    if (this.#settled.ambiguous !== undefined) {
      const other = this.#readAll(cells, texts, 1);
      store('other', other.map(({ value }) => value).join('\n'));
    }
    read.forEach(({ value }, index) => {
      if (!this.#totals.has(start + index)) this.#tally(start + index, texts[index] ?? '', value);
    });
  }

  #readAll(cells: readonly Cell[], texts: readonly string[], reading: Reading): ReadCell[] {
    const known = new Map<string, ReadCell>();
    return cells.map((cell, index) => {
      const text = texts[index] ?? '';
      // Only a text takes longer to read than to look up.
      if (typeof cell !== 'string') return this.#read(cell, text, reading);
      const read = known.get(cell) ?? this.#read(cell, text, reading);
      known.set(cell, read);
      return read;
    });
  }

  #read(cell: Cell, text: string, reading: Reading): ReadCell {
    if (this.#kind === 'time') {
      this.#seen.shortTime ||= /^\d+:\d\d$/.test(text);
      return { value: secondsOf(text) ?? '', unit: '' };
    }
    if (this.#kind === 'date') {
      const date = (this.#survey.holdsSerials ? serialDate(text) : parseLeniently(DATES, cell, reading)) ?? '';
      this.#seen.time ||= date.length > 'YYYY-MM-DD'.length;
      this.#seen.offset ||= hasOffset(text);
      return { value: date, unit: '' };
    }
    const amount = parseLeniently(AMOUNTS, cell, reading);
    if (!amount) return { value: '', unit: '' };
    const digits = /e/i.test(amount.digits) ? new Decimal(amount.digits).toFixed() : amount.digits;
    const point = digits.includes('.') ? digits.indexOf('.') : digits.length;
    this.#digits.whole = Math.max(this.#digits.whole, point - Number(digits[0] === '-'));
    this.#digits.fraction = Math.max(this.#digits.fraction, digits.length - point - 1);
    this.#seen.code ||= typeof cell !== 'number' && (isCode(text) || isPhoneNumber(text));
    if (!this.#units.has(amount.unit) && this.#units.size <= MOST_UNITS)
      this.#units.set(amount.unit, isCurrency(amount));
    return { value: digits, unit: amount.unit };
  }

  #tally(row: number, text: string, value: string): void {
    if (value) {
      this.#valued++;
      const rank = this.#kind === 'date' ? value : Number(value);
      this.#ends ??= { least: { value, rank }, greatest: { value, rank } };
      if (rank < this.#ends.least.rank) this.#ends.least = { value, rank };
      else if (rank > this.#ends.greatest.rank) this.#ends.greatest = { value, rank };
      return;
    }
    this.#unread.count++;
    const examples = text ? this.#unread.filled : this.#unread.empty;
    if (examples.length < EXAMPLE_ROWS) examples.push([row, exampleOf(text)]);
    if (isMissing(text)) return;
    this.#unread.words++;
    if (this.#words.size <= MOST_WORDS.count) this.#words.add(text);
  }

  #valueType(): string {
    if (this.#kind === 'time') return 'INTERVAL';
    if (this.#kind === 'date') return this.#seen.time ? 'TIMESTAMP' : 'DATE';
    const { whole, fraction } = this.#digits;
    if (whole + fraction > DIGITS.most || fraction > DIGITS.afterPoint) return 'DOUBLE';
    if (whole + fraction > DIGITS.fast) return `DECIMAL(38,${fraction})`;
    return fraction ? `DECIMAL(${DIGITS.fast},${fraction})` : 'BIGINT';
  }

  /** Bare amounts join a single currency, since people write its sign on some rows only. */
  #distinctUnits(): string[] {
    const named = [...this.#units].filter(([unit]) => unit);
    return (named.length === 1 && named[0]?.[1] ? named : [...this.#units]).map(([unit]) => unit);
  }

  finish(sqlName: string): PackedColumn {
    const [survey, kind, seen, unread] = [this.#survey, this.#kind, this.#seen, this.#unread];
    const { ambiguous, proven, note } = this.#settled;
    const units = this.#distinctUnits();
    const valueType = this.#survey.holdsValues ? this.#valueType() : undefined;
    const hasManyWords =
      this.#words.size > MOST_WORDS.count && unread.words > MOST_WORDS.share * (unread.words + this.#valued);
    const asText = kind === 'text' || seen.code || units.length > 1 || hasManyWords;
    const ends = asText || kind === 'time' ? undefined : this.#ends;
    const notes = [
      note,
      survey.holdsSerials && "its numbers were read as Excel's serial dates, in which 45292 is 2024-01-01.",
      seen.offset && 'times were put in UTC.',
      seen.shortTime && 'a cell such as 7:30 was read as hours and minutes.',
      valueType === 'DOUBLE' && 'its numbers have too many digits to be exact, so results have about 15.',
    ];
    const { text, unit, ...optional } = this.#fields;
    const kept = Object.entries(optional).filter(([field, segments]) =>
      field === 'normal' ? segments.some((segment) => segment !== null) : segments.length > 0,
    );
    const [twins] = this.#variants;
    return {
      name: survey.name,
      sqlName,
      kind,
      valueType,
      asText,
      units,
      examples: (ends ? [ends.least.value, ends.greatest.value] : this.#commonest()).map(exampleOf),
      first: [...survey.spellings.keys()].slice(0, 1).map(exampleOf)[0],
      unread: { count: unread.count, examples: [...unread.filled, ...unread.empty].slice(0, EXAMPLE_ROWS) },
      notes: notes.flatMap((sentence) => sentence || []),
      ambiguous,
      proven,
      twins: twins && [exampleOf(twins[0]), exampleOf(twins[1])],
      fields: { text, ...Object.fromEntries(kept), ...(units.length > 1 && { unit }) },
    };
  }

  /** One more than a digest shows, which tells it that there are more. */
  #commonest(): string[] {
    const texts = this.#survey.commonest().filter((text) => !this.#variants.has(text));
    return texts.slice(0, EXAMPLE_TEXTS + 1);
  }
}
