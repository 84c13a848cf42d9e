// A million rows as arrays of strings take ten times the memory of their file, so long sheets are not held that way.
import { LRUCache } from 'lru-cache';

/** The part of an array that a long sheet can offer too. Reading in order is fast, and jumping about is slow. */
export interface Rows<Row> {
  readonly length: number;
  at(index: number): Row | undefined;
}

const ROWS_PER_PAGE = 1024;
/** Up to this many rows, an array costs less than computing them again. */
const MOST_IN_AN_ARRAY = 10_000;

/** Rows that are kept as JSON text, a page at a time. A hole in a row may come back as null. */
export class RowStore<Row> implements Rows<Row> {
  readonly #pages: string[] = [];
  readonly #decoded = new LRUCache<number, Row[]>({ max: 4 });
  #open: Row[] = [];

  get length(): number {
    return this.#pages.length * ROWS_PER_PAGE + this.#open.length;
  }

  push(row: Row): void {
    if (this.#open.length === ROWS_PER_PAGE) {
      this.#pages.push(JSON.stringify(this.#open));
      this.#open = [];
    }
    this.#open.push(row);
  }

  at(index: number): Row | undefined {
    if (index < 0) return undefined;
    const number = Math.floor(index / ROWS_PER_PAGE);
    if (number >= this.#pages.length) return this.#open[index - this.#pages.length * ROWS_PER_PAGE];
    let page = this.#decoded.get(number);
    if (!page) {
      page = JSON.parse(this.#pages[number] ?? '[]') as Row[];
      this.#decoded.set(number, page);
    }
    return page[index % ROWS_PER_PAGE];
  }
}

/** Rows that follow from their index: an array where they are few, and else computed whenever they are read. */
export function computedRows<Row>(length: number, rowAt: (index: number) => Row): Rows<Row> {
  if (length <= MOST_IN_AN_ARRAY) return Array.from({ length }, (_, index) => rowAt(index));
  return { length, at: (index) => (index >= 0 && index < length ? rowAt(index) : undefined) };
}

/** The rows from `start` up to `end`, as far as they exist. */
export function sliceOf<Row>(rows: Rows<Row>, start: number, end: number): Row[] {
  const slice: Row[] = [];
  for (let index = Math.max(0, start); index < Math.min(end, rows.length); index++) slice.push(rows.at(index) as Row);
  return slice;
}

export function indexesWhere<Row>(rows: Rows<Row>, test: (row: Row, index: number) => unknown): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < rows.length; index++) if (test(rows.at(index) as Row, index)) indexes.push(index);
  return indexes;
}
