import type { Cell, Table } from '../../documents/types.ts';
import { spread } from '../../numbers.ts';

/** One of two ways to read a cell: 1.234 has a decimal or a thousands point, and 1/2 is in January or February. */
export type Reading = 0 | 1;

export interface Notation<Value> {
  name: 'number' | 'date';
  readings: readonly [string, string];
  parse(cell: Cell, reading: Reading): Value | undefined;
  /** Whether two readings of one cell agree. */
  same(a: Value, b: Value): boolean;
  /** The reading that a CSV's separator implies. */
  impliedBy?(separator: string | undefined): Reading | undefined;
}

export interface Evidence {
  /** The cells that can be read at all. */
  readable: number;
  /** The readings that some cell allows alone. */
  proven: Set<Reading>;
  /** A cell that both readings allow, with different values. */
  twoWay?: Cell;
}

export function evidenceIn<Value>(cells: Iterable<Cell>, notation: Notation<Value>): Evidence {
  const evidence: Evidence = { readable: 0, proven: new Set() };
  for (const cell of cells) {
    const [first, second] = [notation.parse(cell, 0), notation.parse(cell, 1)];
    if (first === undefined && second === undefined) continue;
    evidence.readable++;
    if (first === undefined || second === undefined) evidence.proven.add(first === undefined ? 1 : 0);
    else if (!notation.same(first, second)) evidence.twoWay ??= cell;
  }
  return evidence;
}

const SAMPLE_ROWS = 2000;

export const cellsOf = (rows: Table['rows'], index: number): Cell[] => rows.map((row) => row[index] ?? null);

/** How to read a column, and on what grounds if its own cells do not say. No reading means that it is ambiguous. */
export function readingOf<Value>(
  { proven, twoWay }: Evidence,
  table: Table,
  notation: Notation<Value>,
): { reading?: Reading; grounds?: string } {
  const only = (readings: Set<Reading>) => (readings.size === 1 ? [...readings][0] : undefined);
  if (twoWay === undefined) return { reading: 0 };
  if (proven.size) return { reading: only(proven) };

  // One program wrote the whole file, in one locale.
  const sample = spread(table.rows, SAMPLE_ROWS);
  const elsewhere = table.columns
    .map((_, index) => evidenceIn(cellsOf(sample, index), notation))
    .filter(({ readable }) => readable > sample.length / 2);
  const inFile = new Set(elsewhere.flatMap((evidence) => [...evidence.proven]));
  return inFile.size
    ? { reading: only(inFile), grounds: 'as in the other columns' }
    : { reading: notation.impliedBy?.(table.separator), grounds: "as the file's separator implies" };
}
