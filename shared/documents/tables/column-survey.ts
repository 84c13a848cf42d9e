// The first of two passes over a column: what its cells are, and how they are written.
import { isMissing } from '../sheets/text-row.ts';
import type { Cell } from '../types.ts';
import { AMOUNTS } from './amounts.ts';
import { DATES, mayHoldSerials, secondsOf, serialDate } from './dates.ts';
import { Evidence, textOf } from './notation.ts';
import type { PackedColumn } from './packed-table.ts';

/** With more different cells than this, a column holds no categories. */
const MOST_SPELLINGS = 5000;
/** In a long table, a column's kind is judged by this many different cells of each group of rows. */
const CELLS_SAMPLED = 100;

export class ColumnSurvey {
  readonly name: string;
  readonly amounts = new Evidence(AMOUNTS);
  readonly dates = new Evidence(DATES);
  /** How often each text occurs. Past `MOST_SPELLINGS`, only the first ones. */
  readonly spellings = new Map<string, number>();
  /** How many cells were sampled, and how many of those hold something other than a placeholder such as "n/a". */
  sampled = 0;
  #filled = 0;
  #times = 0;
  #serials = 0;
  #mayBeSerials: boolean;
  readonly #isLong: boolean;
  /** Texts that have given what proof they can. The same days and prices recur down a long table. */
  readonly #examined = new Set<Cell>();

  constructor(name: string, isLong: boolean) {
    this.name = name;
    this.#isLong = isLong;
    this.#mayBeSerials = mayHoldSerials(name);
  }

  add(cells: readonly Cell[]): void {
    const counts = new Map<Cell, number>();
    // Beyond the sample, a workbook's numbers then say nothing more, and so need not be told apart.
    const mostNumbers = this.#isLong && this.isVaried && !this.#mayBeSerials ? CELLS_SAMPLED : cells.length;
    for (const cell of cells) {
      const times = counts.get(cell) ?? 0;
      if (times > 0 || typeof cell === 'string' || counts.size < mostNumbers) counts.set(cell, times + 1);
    }
    let seen = 0;
    for (const [cell, times] of counts) {
      const isSampled = !this.#isLong || seen++ < CELLS_SAMPLED;
      // The rest matter only for the proof of a notation, which a single cell can give.
      const mayProve = !isSampled && this.#lacksProof;
      if (!isSampled && !mayProve && this.isVaried) break;
      // A workbook's numbers have no notation, but any of them can show that a column holds no serial dates.
      const isExamined =
        isSampled || (mayProve && (typeof cell === 'string' || this.#mayBeSerials) && this.#isNew(cell));
      if (!isExamined && this.isVaried) continue;
      const text = textOf(cell);
      if (text && !this.isVaried) this.spellings.set(text, (this.spellings.get(text) ?? 0) + times);
      if (isSampled) this.sampled += times;
      if (isExamined && !isMissing(text)) this.#addFilled(cell, text, isSampled ? times : 0);
    }
  }

  #isNew(cell: Cell): boolean {
    if (this.#examined.has(cell)) return false;
    if (this.#examined.size < MOST_SPELLINGS) this.#examined.add(cell);
    return true;
  }

  get #lacksProof(): boolean {
    const { kind } = this;
    return (kind === 'number' || kind === 'date') && (kind === 'date' ? this.dates : this.amounts).proven.size === 0;
  }

  /** A total shows how numbers are written, but not what the column holds. */
  addTotals(cells: readonly Cell[]): void {
    for (const cell of cells) this.amounts.add(cell, 0);
  }

  #addFilled(cell: Cell, text: string, times: number): void {
    this.#filled += times;
    if (this.#mayBeSerials && /\d/.test(text)) {
      this.#mayBeSerials = serialDate(text) !== undefined;
      this.#serials += times;
    }
    const isRead = this.amounts.add(cell, times) || this.dates.add(cell, times);
    if (!isRead && secondsOf(text) !== undefined) this.#times += times;
  }

  /** Among a million codes, some are numbers by chance, and nobody will add those up. */
  get holdsValues(): boolean {
    return this.kind !== 'text' || this.amounts.readable > (this.#isLong ? this.#filled / 20 : 0);
  }

  get isVaried(): boolean {
    return this.spellings.size > MOST_SPELLINGS;
  }

  get holdsSerials(): boolean {
    return this.#mayBeSerials && this.#serials > 0;
  }

  get kind(): PackedColumn['kind'] {
    const prevails = (count: number) => count > 0 && count >= this.#filled / 2;
    if (this.holdsSerials) return 'date';
    if (prevails(this.amounts.readable)) return 'number';
    if (prevails(this.dates.readable)) return 'date';
    return prevails(this.#times) ? 'time' : 'text';
  }

  /** The texts, commonest first. */
  commonest(): string[] {
    return [...this.spellings].sort((a, b) => b[1] - a[1]).map(([text]) => text);
  }

  /** For each text that differs from a commoner one only in case, that one. In mW and aB3, the case means something. */
  caseVariants(): Map<string, string> {
    const usual = new Map<string, string>();
    const variants = new Map<string, string>();
    for (const text of this.isVaried ? [] : this.commonest()) {
      if (/[\p{Ll}\d]\p{Lu}.*\p{Ll}|\b\p{Ll}+\d*\p{Lu}/u.test(text)) continue;
      const first = usual.get(text.toLowerCase());
      if (first === undefined) usual.set(text.toLowerCase(), text);
      else variants.set(text, first);
    }
    return variants;
  }
}
