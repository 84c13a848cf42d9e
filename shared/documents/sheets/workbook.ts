import { range } from '../../numbers.ts';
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
  /** By the same rows and columns as `texts`. */
  values: Cell[][];
  /** What else the sheet holds, such as comments and charts. */
  extras?: Block[];
  separator?: string;
}

/** The columns in which any row has something. */
function usedColumns(rows: readonly TextRow[]): number[] {
  const used = new Set<number>();
  for (const row of rows) row.forEach((text, column) => void (text && used.add(column)));
  return [...used].sort((a, b) => a - b);
}

function layOut({ name, texts, values, extras = [], separator }: Sheet): { blocks: Block[]; data: Table } {
  const used = usedColumns(texts);
  refuseIfTooLong(used.length * texts.length);
  const rows = texts.map((row) => {
    const cells = used.map((column) => row[column]?.trim() ?? '');
    cells.length = cells.findLastIndex(Boolean) + 1;
    return cells;
  });
  const { header, start, end } = findTable(rows);
  const names = header === undefined ? [] : [rows[header], rows[header - 1]];
  const columns = columnNames(used.length, ...names.map((row) => row?.map(oneLine)));
  const body = range(start, end - 1).filter((index) => rows[index]?.length);
  const prose = (lines: TextRow[]) =>
    lines.filter((row) => row.length > 0).map((row) => paragraph(oneLine(row.filter(Boolean).join(' | '))));
  const grid =
    columns.length > 0
      ? [
          table(
            columns,
            body.map((index) => rows[index] ?? []),
          ),
        ]
      : [];
  const cellsAt = (index: number) => used.map((column) => values[index]?.[column] ?? (separator ? '' : null));
  return {
    blocks: [...prose(rows.slice(0, header ?? start)), ...grid, ...prose(rows.slice(end)), ...extras],
    data: { name, columns, rows: body.map(cellsAt), ...(separator && { separator }) },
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
