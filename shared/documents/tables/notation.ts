import { oneLine } from '../blocks.ts';
import type { Cell } from '../types.ts';

/** One of two ways to read a cell: 1.234 has a decimal or a thousands point, and 1/2 is in January or February. */
export type Reading = 0 | 1;

export interface Notation<Value> {
  readings: readonly [string, string];
  parse(cell: Cell, reading: Reading): Value | undefined;
  /** Whether two readings of one cell agree. */
  same(a: Value, b: Value): boolean;
  /** The reading that a CSV's separator implies. */
  impliedBy?(separator: string | undefined): Reading | undefined;
}

export function textOf(cell: Cell | undefined): string {
  if (typeof cell === 'number') return String(cell);
  return oneLine(Array.isArray(cell) ? cell[0] + cell[1] : String(cell ?? ''));
}

/** Whether a text has nothing that must be normalised first, which takes longer than reading it. */
export const isPlainText = (text: string): boolean => !/[^ -~€£]| {2}/.test(text);

/** What the cells of a column say about how it is written. */
export class Evidence<Value> {
  readonly notation: Notation<Value>;
  /** How many cells can be read at all. */
  readable = 0;
  /** The readings that some cell allows alone. */
  readonly proven = new Set<Reading>();
  /** A cell that both readings allow, with different values. */
  twoWay?: Cell;

  constructor(notation: Notation<Value>) {
    this.notation = notation;
  }

  /** Whether the cell can be read. */
  add(cell: Cell, times = 1): boolean {
    const first = this.notation.parse(cell, 0);
    // Only a text can be read in two ways.
    const second = typeof cell === 'string' ? this.notation.parse(cell, 1) : first;
    if (first === undefined && second === undefined) return false;
    this.readable += times;
    if (first === undefined || second === undefined) this.proven.add(first === undefined ? 1 : 0);
    else if (!this.notation.same(first, second)) this.twoWay ??= cell;
    return true;
  }
}

export function isTwoWay<Value>(cell: Cell, notation: Notation<Value>): boolean {
  const evidence = new Evidence(notation);
  return evidence.add(cell) && evidence.twoWay !== undefined;
}

/** A cell that only the other reading allows is still read. */
export const parseLeniently = <Value>(notation: Notation<Value>, cell: Cell, reading: Reading): Value | undefined =>
  notation.parse(cell, reading) ?? notation.parse(cell, reading ? 0 : 1);

/**
 * How to read a column, and on what grounds if its own cells do not say. No reading means that it is ambiguous.
 * `inFile` is the evidence of the columns that are mostly in this notation.
 */
export function readingOf<Value>(
  { notation, proven, twoWay }: Evidence<Value>,
  inFile: readonly Evidence<Value>[],
  separator: string | undefined,
): { reading?: Reading; grounds?: string } {
  const only = (readings: Set<Reading>) => (readings.size === 1 ? [...readings][0] : undefined);
  if (twoWay === undefined) return { reading: only(proven) ?? 0 };
  if (proven.size) return { reading: only(proven) };

  // One program wrote the whole file, in one locale.
  const elsewhere = new Set(inFile.flatMap((evidence) => [...evidence.proven]));
  return elsewhere.size
    ? { reading: only(elsewhere), grounds: 'as in the other columns' }
    : { reading: notation.impliedBy?.(separator), grounds: "as the file's separator implies" };
}
