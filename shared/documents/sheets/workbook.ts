import { range } from '../../numbers.ts';
import { type Block, clip, heading, oneLine, paragraph, table, textOf, withoutEmptyEnd } from '../blocks.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { hiddenMark } from '../marks.ts';
import type { ImageList } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import type { Cell, ParsedFile, Table } from '../types.ts';
import { columnNames, distinct, type UpperRow } from './column-names.ts';
import { findTable } from './header.ts';
import { regionsOf } from './regions.ts';
import { SheetMarks } from './sheet-marks.ts';
import type { TextRow } from './text-row.ts';

const TITLE_TOKENS = 12;
/** How many rows above the header may name groups of columns. */
const GROUP_LEVELS = [1, 2, 3];

/** A sheet or a CSV as it was read. Rows may have holes. */
export interface Sheet {
  name: string;
  texts: string[][];
  /** By the same rows and columns as `texts`. A CSV has only its texts. */
  values?: Cell[][];
  /** What else the sheet holds, such as comments and charts. */
  extras?: Block[];
  marks?: SheetMarks;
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

/** The rows around a table, such as its title. */
const prose = (rows: readonly TextRow[]) =>
  rows.filter((row) => row.length > 0).map((row) => paragraph(oneLine(row.filter(Boolean).join(' | '))));

/** A row for finding the layout by. An amount is a figure there, though its text may have letters, as CHF100 has. */
const shapeOf = (texts: readonly string[], cells: readonly Cell[] = []): TextRow =>
  withoutEmptyEnd(texts.map((text, column) => (Array.isArray(cells[column]) ? '0' : text)));

interface LaidOut {
  /** The line above its header. */
  title?: string;
  blocks: Block[];
  data: Omit<Table, 'name'>;
}

/** Where a table stands in its sheet: the index of its first row, and the sheet's column for each of its own. */
interface Placing {
  top: number;
  places: number[];
  marks: SheetMarks;
}

/** `cells` are the values of the same rows and columns as `grid`. */
function layOut(grid: string[][], cells: Cell[][], { top, places, marks }: Placing): LaidOut {
  const rows = grid.map(withoutEmptyEnd);
  const { header = -1, units = -1, start, end } = findTable(grid.map((row, index) => shapeOf(row, cells[index])));
  const upperRow = (index: number): UpperRow => ({
    texts: rows[index]?.map(oneLine) ?? [],
    ends: places.map((place) => {
      const until = marks.cells.get(top + index)?.[place]?.mergedUntil;
      return until && places.findLastIndex((other) => other <= until);
    }),
  });
  const upper = GROUP_LEVELS.filter((level) => level <= header).map((level) => upperRow(header - level));
  const { columns, shown } = columnNames(
    grid[0]?.length ?? 0,
    rows[header]?.map(oneLine),
    upper,
    rows[units]?.map(oneLine),
  );
  // A report that was laid out for printing has its header again on each page.
  const isHeader = (row: TextRow) =>
    row.length > 1 &&
    row.length === rows[header]?.length &&
    row.every((text, column) => text === rows[header]?.[column]);
  const kept = [...rows.keys()].filter(
    (index) => index >= start && index < end && rows[index]?.length && !isHeader(rows[index]),
  );
  const shownRow = (index: number, isData = false) => marks.shown(top + index, rows[index] ?? [], places, isData);
  const names = marks.shownNames(header < 0 ? -1 : top + header, shown, places);
  const body =
    columns.length > 0
      ? [
          table(
            names,
            kept.map((index) => shownRow(index, true)),
          ),
        ]
      : [];
  const firstRow = header < 0 ? start : header;
  const around = (first: number, last: number) => prose(range(first, last).map((index) => shownRow(index)));
  const among = (marked: ReadonlySet<number>) => kept.flatMap((index, at) => (marked.has(top + index) ? at : []));
  const [hiddenRows, struckRows] = [marks.hiddenRows, marks.struckRows].map((marked) =>
    marked.size ? among(marked) : [],
  );
  return {
    title: prose(rows.slice(0, firstRow)).map(textOf).at(-1),
    blocks: [...around(0, firstRow - 1), ...body, ...around(end, rows.length - 1)],
    data: {
      columns,
      rows: kept.map((index) => cells[index] ?? []),
      ...(hiddenRows?.length && { hiddenRows }),
      ...(struckRows?.length && { struckRows }),
    },
  };
}

/** The mark stands in a table's header too, so that each of its parts has it. */
function asHidden(blocks: readonly Block[]): Block[] {
  const mark = hiddenMark('sheet');
  const marked = blocks.map((block) =>
    block.kind === 'table' ? { ...block, header: `${mark}\n\n${block.header}` } : block,
  );
  return blocks[0] && blocks[0].kind !== 'table' ? [paragraph(mark), ...marked] : marked;
}

/** A sheet's tables. Where it has several, each is named after the sheet and its own title. */
function tablesOf(sheet: Sheet): { blocks: Block[]; data: Table }[] {
  const { name, texts, values, extras = [], marks = new SheetMarks(), separator } = sheet;
  const used = usedColumns(texts);
  refuseIfTooLong(used.length * texts.length);
  const whole = texts.map((row) => used.map((column) => row[column]?.trim() ?? ''));
  const cellsAt = (index: number) => values && used.map((column) => values[index]?.[column] ?? null);
  const shapes = whole.map((row, index) => shapeOf(row, cellsAt(index)));
  const laidOut = regionsOf(shapes, used).map(({ top, bottom, columns }) => {
    const grid = whole.slice(top, bottom).map((row) => columns.map((column) => row[column] ?? ''));
    const cells = values?.slice(top, bottom).map((row) => columns.map((column) => row[used[column] ?? -1] ?? null));
    return layOut(grid, cells ?? grid, { top, places: columns.map((column) => used[column] ?? -1), marks });
  });
  const titled = ({ title }: LaidOut, index: number) =>
    `${name} (${title ? clip(title, TITLE_TOKENS) : `table ${index + 1}`})`;
  const names = laidOut.length > 1 ? distinct(laidOut.map(titled)) : [];
  const shown = (blocks: Block[]) => (marks.isHidden ? asHidden(blocks) : blocks);
  return laidOut.map(({ blocks, data }, index) => ({
    blocks: shown(index === laidOut.length - 1 ? [...blocks, ...extras] : blocks),
    data: { name: names[index] ?? name, ...data, ...(separator && { separator }) },
  }));
}

/** Sheets as pages to read and as tables to compute over. The tables are the sections, but for a CSV's only one. */
export function workbookFile(format: 'xlsx' | 'csv', sheets: readonly Sheet[], images?: ImageList): ParsedFile {
  const filled = sheets.flatMap(tablesOf).filter(({ blocks }) => blocks.length > 0);
  const isHeaded = format === 'xlsx' || filled.length > 1;
  const document = flowingDocument(
    format,
    filled.flatMap(({ blocks, data }) => (isHeaded ? [heading(data.name, 1), ...blocks] : blocks)),
    images,
  );
  const tables = filled.map(({ data }) => data);
  const summaries = tables.map(({ name, columns, rows }, index) => {
    return { name, columns, rows: rows.length, page: document.sections[index]?.page ?? 1 };
  });
  return { document: { ...document, sheets: summaries }, tables };
}
