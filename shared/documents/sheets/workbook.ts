import { type Block, heading, oneLine, paragraph, table } from '../blocks.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { flowingDocument } from '../parts.ts';
import type { Cell, ParsedFile, Table } from '../types.ts';
import { columnNames } from './column-names.ts';
import { findTable, type TextRow } from './header.ts';

/** A sheet or a CSV as it was read. Rows may have holes. */
export interface Sheet {
  name: string;
  texts: string[][];
  /** By the same rows and columns as `texts`. A CSV has only its texts. */
  values?: Cell[][];
  /** What else the sheet holds, such as comments and charts. */
  extras?: Block[];
  separator?: string;
}

/** The columns in which any row has something. */
function usedColumns(rows: readonly TextRow[]): number[] {
  const used = new Set<number>();
  // Unlike a loop, forEach passes over the holes of a row with one cell far to the right.
  for (const row of rows) {
    row.forEach((text, column) => {
      if (text.trim()) used.add(column);
    });
  }
  return [...used].sort((a, b) => a - b);
}

const withoutEmptyEnd = (cells: string[]) => (cells.at(-1) ? cells : cells.slice(0, cells.findLastIndex(Boolean) + 1));

/** The rows around a table, such as its title. */
const prose = (rows: readonly TextRow[]) =>
  rows.filter((row) => row.length > 0).map((row) => paragraph(oneLine(row.filter(Boolean).join(' | '))));

function layOut({ name, texts, values, extras = [], separator }: Sheet): { blocks: Block[]; data: Table } {
  const used = usedColumns(texts);
  refuseIfTooLong(used.length * texts.length);
  const grid = texts.map((row) => used.map((column) => row[column]?.trim() ?? ''));
  const rows = grid.map(withoutEmptyEnd);

  const { header, start, end } = findTable(rows);
  const names = header === undefined ? [] : [rows[header], rows[header - 1]];
  const columns = columnNames(used.length, ...names.map((row) => row?.map(oneLine)));
  const isBody = (_: unknown, index: number) => index >= start && index < end && rows[index]?.length;
  const body = columns.length > 0 ? [table(columns, rows.filter(isBody))] : [];
  const cells = values?.filter(isBody).map((row) => used.map((column) => row[column] ?? null)) ?? grid.filter(isBody);
  return {
    blocks: [...prose(rows.slice(0, header ?? start)), ...body, ...prose(rows.slice(end)), ...extras],
    data: { name, columns, rows: cells, ...(separator && { separator }) },
  };
}

/** Sheets as pages to read and as tables to compute over. A workbook's sheets are its sections. */
export function workbookFile(format: 'xlsx' | 'csv', sheets: readonly Sheet[]): ParsedFile {
  const filled = sheets.map(layOut).filter(({ blocks }) => blocks.length > 0);
  const document = flowingDocument(
    format,
    filled.flatMap(({ blocks, data }) => (format === 'csv' ? blocks : [heading(data.name, 1), ...blocks])),
  );
  const tables = filled.map(({ data }) => data);
  const summaries = tables.map(({ name, columns, rows }, index) => {
    return { name, columns, rows: rows.length, page: document.sections[index]?.page ?? 1 };
  });
  return { document: { ...document, sheets: summaries }, tables };
}
