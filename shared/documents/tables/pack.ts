import { createHash } from 'node:crypto';
import { placeholderName } from '../sheets/column-names.ts';
import { indexesWhere, sliceOf } from '../sheets/rows.ts';
import type { Cell, ParsedFile, Table } from '../types.ts';
import { ColumnPacker, exampleOf } from './column-packer.ts';
import { ColumnSurvey } from './column-survey.ts';
import { describeColumn } from './describe.ts';
import { textOf } from './notation.ts';
import {
  EXAMPLE_ROWS,
  encodeSegment,
  MARKS,
  type Mark,
  ONLY_TABLE,
  type PackedTable,
  type Segment,
} from './packed-table.ts';
import { findTotalsRows } from './totals-rows.ts';

/** DuckDB works on this many rows at a time, and loads segments of that length fastest. A wide table has fewer. */
const GROUP = { rows: 2048, cells: 500_000 };
const LONG_TABLE_ROWS = 5000;

/** In a CSV, a separator in a cell without quotation marks moves the cells after it, the last one past the header. */
function overrunRows({ columns, rows, separator }: Table): number[] {
  const unnamed = columns.findLastIndex((name, column) => name !== placeholderName(column)) + 1;
  if (!separator || unnamed === 0 || unnamed === columns.length) return [];
  const overrun = indexesWhere(rows, (cells) => cells.slice(unnamed).some(Boolean));
  // A cell that most rows have is a column that lacks its name.
  return 2 * overrun.length > rows.length ? [] : overrun;
}

/** Collects the marks of a table's rows, a group at a time. */
function markPacker(table: Table, rowsWith: Record<Mark, Iterable<number>>) {
  const marks = new Uint8Array(table.rows.length);
  const kinds = Object.keys(MARKS) as Mark[];
  for (const mark of kinds) for (const row of rowsWith[mark]) marks[row] = (marks[row] ?? 0) | MARKS[mark];
  const marked: PackedTable['marked'] = {};
  const fields = marks.some(Boolean) ? { marks: [] as Segment[], rowText: [] as Segment[] } : undefined;

  function describe(cells: readonly Cell[], row: number): string {
    const own = marks[row] ?? 0;
    if (!own) return '';
    const texts = cells.map(textOf);
    const text = exampleOf(own & MARKS.overrun ? texts.join(table.separator) : texts.filter(Boolean).join(' '));
    for (const mark of kinds.filter((kind) => own & MARKS[kind])) {
      marked[mark] ??= { count: 0, examples: [] };
      if (marked[mark].count++ < EXAMPLE_ROWS) marked[mark].examples.push([row, text]);
    }
    return text;
  }

  function add(group: readonly Cell[][], start: number): void {
    fields?.marks.push(encodeSegment(marks.subarray(start, start + group.length).join('\n')));
    fields?.rowText.push(encodeSegment(group.map((cells, index) => describe(cells, start + index)).join('\n')));
  }
  return { add, marked, fields };
}

function sqlNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name} (${count})`;
    taken.add(free.toLowerCase());
    return free;
  });
}

export function packTable(table: Table): PackedTable {
  const { name, rows, separator, notes, hiddenColumns = [] } = table;
  const size = Math.min(GROUP.rows, Math.ceil(GROUP.cells / table.columns.length));
  const starts = Array.from({ length: Math.ceil(rows.length / size) }, (_, group) => group * size);
  const groupAt = (start: number) => sliceOf(rows, start, start + size);
  const cellsOf = (group: readonly Cell[][], column: number) => group.map((cells) => cells[column] ?? null);

  const { certain: totals, possible: doubtful } = findTotalsRows(table);
  const surveys = table.columns.map((column) => new ColumnSurvey(column, rows.length > LONG_TABLE_ROWS));
  for (const start of starts) {
    const group = groupAt(start);
    const [data, sums] = [false, true].map((isTotal) => group.filter((_, row) => totals.has(start + row) === isTotal));
    for (const [column, survey] of surveys.entries()) {
      survey.add(cellsOf(data ?? [], column));
      survey.addTotals(cellsOf(sums ?? [], column));
    }
  }

  const { hiddenRows: hidden = [], struckRows: struck = [] } = table;
  const marks = markPacker(table, { totals, doubtful, hidden, struck, overrun: overrunRows(table) });
  const packers = surveys.map((one) => new ColumnPacker(one, { surveys, separator, totals }));
  const groups = starts.map((start) => {
    const group = groupAt(start);
    for (const [column, packer] of packers.entries()) packer.add(cellsOf(group, column), start);
    marks.add(group, start);
    return group.length;
  });

  const names = sqlNames(table.columns);
  const columns = packers.map((packer, column) => packer.finish(names[column] ?? ''));
  for (const column of hiddenColumns) columns[column]?.notes.push('the sheet hides this column.');
  const hash = createHash('sha256').update(JSON.stringify([groups, marks.fields]));
  for (const { fields } of columns) hash.update(JSON.stringify(fields));
  return {
    id: hash.digest('hex').slice(0, 32),
    name,
    groups,
    columns,
    marked: marks.marked,
    notes,
    fields: marks.fields,
  };
}

/** A file as it is stored. The summaries of its sheets then say what each column is in SQL. */
export function withPackedTables({ document, tables = [], ...rest }: ParsedFile): ParsedFile<PackedTable> {
  const packed = tables.map(packTable);
  const name = packed.filter(({ columns }) => columns.length > 0).length === 1 ? ONLY_TABLE : undefined;
  const sheets = document.sheets.map((sheet, index) => {
    const columns = packed[index]?.columns.map(describeColumn);
    return columns?.length ? { ...sheet, sql: { name, columns } } : sheet;
  });
  return { ...rest, document: { ...document, sheets }, tables: packed };
}
