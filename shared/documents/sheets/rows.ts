// A million rows as arrays of strings take ten times the memory of their file, so long sheets are not held that way.
import { LRUCache } from 'lru-cache';

/** The part of an array that a long sheet can offer too. Reading in order is fast, and jumping about is slow. */
export interface Rows<Row> {
  readonly length: number;
  at(index: number): Row | undefined;
}

const ROWS_PER_PAGE = 128;
/** Up to this many cells, an array costs less than computing them again. A larger one keeps the garbage collector busy. */
const MOST_IN_AN_ARRAY = 10_000;
/** The rows at each end of a long table that its layout is judged by. */
const END_ROWS = 2000;

/** Rows of texts without NULs, kept as one string for each page of them. */
export class RowStore implements Rows<string[]> {
  readonly #pages: { cells: string; widths: Uint32Array }[] = [];
  readonly #decoded = new LRUCache<number, string[][]>({ max: 4 });
  #open: string[][] = [];

  get length(): number {
    return this.#pages.length * ROWS_PER_PAGE + this.#open.length;
  }

  push(row: string[]): void {
    if (this.#open.length === ROWS_PER_PAGE) {
      const cells = this.#open.map((texts) => (texts.length ? `${texts.join('\0')}\0` : '')).join('');
      this.#pages.push({ cells, widths: Uint32Array.from(this.#open.map(({ length }) => length)) });
      this.#open = [];
    }
    this.#open.push(row);
  }

  at(index: number): string[] | undefined {
    const number = Math.floor(index / ROWS_PER_PAGE);
    const page = this.#pages[number];
    if (!page) return this.#open[index - this.#pages.length * ROWS_PER_PAGE];
    let rows = this.#decoded.get(number);
    if (!rows) {
      const cells = page.cells.split('\0');
      let end = 0;
      rows = [...page.widths].map((width) => {
        end += width;
        return cells.slice(end - width, end);
      });
      this.#decoded.set(number, rows);
    }
    return rows[index % ROWS_PER_PAGE];
  }
}

/** Rows that follow from their index: an array where they are few, and else computed whenever they are read. */
export function computedRows<Row>(length: number, width: number, rowAt: (index: number) => Row): Rows<Row> {
  const rows = { length, at: (index: number) => (index >= 0 && index < length ? rowAt(index) : undefined) };
  return length * width <= MOST_IN_AN_ARRAY ? sliceOf(rows, 0, length) : rows;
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

/** All rows or, of very many, the first and the last. `placeOf` gives the index that one of these has among all. */
export function endsOf<Row>(rows: Rows<Row>): { ends: Row[]; placeOf(index: number): number } {
  const skipped = Math.max(0, rows.length - 2 * END_ROWS);
  return {
    ends: [...sliceOf(rows, 0, END_ROWS), ...sliceOf(rows, END_ROWS + skipped, rows.length)],
    placeOf: (index) => (index < END_ROWS ? index : index + skipped),
  };
}
