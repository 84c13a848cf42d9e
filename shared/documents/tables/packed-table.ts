// A table as it is stored: typed, and column by column, so that a query on a million rows need not look at them first.
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Table } from '../types.ts';
import type { Reading } from './notation.ts';

/** One field of a group of rows, with a line for each row: as it is, or gzipped and in base64. */
export type Segment = string | { gzip: string };

/** How many rows something holds for, and the first few, counted from 0. */
export interface RowSample {
  count: number;
  examples: [row: number, text: string][];
}

export interface ColumnFields {
  /** Each cell as it was written, but for its spaces. */
  text: Segment[];
  /** Plain decimals, ISO dates or seconds. Here and below, null stands for the same segment as in `text`. */
  value?: (Segment | null)[];
  /** The values under the second reading, in an ambiguous column. */
  other?: (Segment | null)[];
  /** Each amount's unit, where they differ. */
  unit?: (Segment | null)[];
  /** The texts with one spelling for those that differ only in case. */
  unified?: (Segment | null)[];
  /** The texts in Unicode's form NFKC. */
  normal?: (Segment | null)[];
}

export interface PackedColumn {
  name: string;
  /** SQL ignores the case of a name, so this may have a number added. */
  sqlName: string;
  /** What most of its cells are. */
  kind: 'number' | 'date' | 'time' | 'text';
  /** The SQL type of `value` and `other`. A column of text has one too, if some of its cells are numbers. */
  valueType?: string;
  /** SQL sees the texts, since the values would lose what matters: units, leading zeros or many of the cells. */
  asText: boolean;
  /** The units of its amounts, in the order in which they occur. */
  units: string[];
  /** Its commonest texts, or its least and greatest value. */
  examples: string[];
  /** Its first filled cell. */
  first?: string;
  /** The rows without a value. Those that are not empty come first among the examples. */
  unread: RowSample;
  /** What was assumed or changed in reading it, as sentences. */
  notes: string[];
  /** A cell that can be read in two ways, where nothing settles which. */
  ambiguous?: string;
  /** The readings that some cell allows alone. */
  proven: Reading[];
  /** Two spellings that `unified` makes one. */
  twins?: [string, string];
  fields: ColumnFields;
}

/** What a row may be besides data. A row's `marks` are the sum of these. */
export const MARKS = { totals: 1, doubtful: 2, hidden: 4, struck: 8, overrun: 16 } as const;
export type Mark = keyof typeof MARKS;

export interface PackedTable {
  /** The same for the same cells. */
  id: string;
  name: string;
  /** How many rows each segment has. */
  groups: number[];
  columns: PackedColumn[];
  marked: Partial<Record<Mark, RowSample>>;
  /** What every result over it must say, as sentences. */
  notes?: string[];
  /** Where any row is marked: each row's marks, and the start of each marked row as text. */
  fields?: { marks: Segment[]; rowText: Segment[] };
}

/** Formats 1 and 2 hold a table's rows. It is packed when it is first queried. */
export type StoredTable = Table | PackedTable;

export const isPacked = (table: StoredTable): table is PackedTable => 'groups' in table;

/** What SQL calls a file's only table. */
export const ONLY_TABLE = 'data';

export const EXAMPLE_ROWS = 3;
/** A column lists one more unit than this at most. */
export const MOST_UNITS = 50;
/** Below this, gzip and base64 save nothing. */
const SHORTEST_ZIPPED = 1000;

export const encodeSegment = (lines: string): Segment =>
  lines.length < SHORTEST_ZIPPED ? lines : { gzip: gzipSync(lines, { level: 1 }).toString('base64') };

export const decodeSegment = (segment: Segment): string =>
  typeof segment === 'string' ? segment : gunzipSync(Buffer.from(segment.gzip, 'base64')).toString();

/** The columns that a query can name beside a column's own name. */
export const companionName = ({ sqlName }: PackedColumn, part: 'text' | 'number' | 'unit'): string =>
  `${sqlName} (${part})`;

/** The type of a column in SQL, as the model is told it. */
export function typeNameOf({ asText, valueType = '' }: PackedColumn): string {
  return asText ? 'text' : valueType.replace('BIGINT', 'integer').replace(/\(.*/, '').toLowerCase();
}
