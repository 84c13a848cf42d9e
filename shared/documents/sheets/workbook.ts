import { range } from '../../numbers.ts';
import {
  type Block,
  clip,
  heading,
  markdownRow,
  oneLine,
  paragraph,
  table,
  textOf,
  withoutEmptyEnd,
} from '../blocks.ts';
import { LONG_LIMITS } from '../length-limit.ts';
import { hiddenMark } from '../marks.ts';
import type { ImageList } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import { tooManyCells } from '../refusals.ts';
import type { Cell, ParsedFile, Table } from '../types.ts';
import { columnNames, distinct, type UpperRow } from './column-names.ts';
import { findTable } from './header.ts';
import { regionsOf } from './regions.ts';
import { computedRows, endsOf, indexesWhere, type Rows, sliceOf } from './rows.ts';
import { SheetMarks } from './sheet-marks.ts';
import type { TextRow } from './text-row.ts';

const TITLE_TOKENS = 12;
/** How many rows above the header may name groups of columns. */
const GROUP_LEVELS = [1, 2, 3];

/** A sheet or a CSV as it was read. Rows may have holes. */
export interface Sheet {
  name: string;
  texts: Rows<TextRow>;
  /** By the same rows and columns as `texts`. A CSV has only its texts. */
  values?: Cell[][];
  /** What else the sheet holds, such as comments and charts. */
  extras?: Block[];
  marks?: SheetMarks;
  separator?: string;
}

/** The columns in which any row has something. */
function usedColumns(rows: Rows<TextRow>): number[] {
  const used = new Set<number>();
  // Unlike a loop, forEach passes over the holes of a row with one cell far to the right.
  for (let index = 0; index < rows.length; index++) {
    rows.at(index)?.forEach((text, column) => {
      if (!used.has(column) && text.trim()) used.add(column);
    });
  }
  return [...used].sort((a, b) => a - b);
}

/** The rows around a table, such as its title. */
const prose = (rows: readonly TextRow[]) =>
  rows.filter((row) => row.length > 0).map((row) => paragraph(oneLine(row.filter(Boolean).join(' | '))));

const textIn = (row: TextRow | undefined, place: number) => row?.[place]?.trim() ?? '';

/** Some rows of a sheet in some of its columns, as texts, as values and for finding the layout by. */
function viewOf({ texts, values }: Sheet, top: number, bottom: number, places: readonly number[]) {
  const rowsOf = <Row>(rowAt: (index: number) => Row) => computedRows(bottom - top, places.length, rowAt);
  const textsAt = (index: number) => {
    const row = texts.at(top + index);
    return places.map((place) => textIn(row, place));
  };
  const cellsAt = (index: number): Cell[] => {
    const row = values?.[top + index];
    return values ? places.map((place) => row?.[place] ?? null) : textsAt(index);
  };
  // An amount is a figure for the layout, though its text may have letters, as CHF100 has.
  const shapeAt = (index: number) => {
    const row = texts.at(top + index);
    const cells = values?.[top + index];
    return places.map((place) => (Array.isArray(cells?.[place]) ? '0' : textIn(row, place)));
  };
  return {
    texts: () => rowsOf((index) => withoutEmptyEnd(textsAt(index))),
    shapes: () => rowsOf((index) => withoutEmptyEnd(shapeAt(index))),
    cellsAt,
  };
}

interface LaidOut {
  /** The line above its header. */
  title?: string;
  blocks: Block[];
  data: Omit<Table, 'name'>;
}

/** The table in the rows from `top` up to `bottom`. `places` are the sheet's columns for each of its own. */
function layOut(sheet: Sheet, marks: SheetMarks, top: number, bottom: number, places: number[]): LaidOut {
  const view = viewOf(sheet, top, bottom, places);
  const rows = view.texts();
  const { ends, placeOf } = endsOf(view.shapes());
  const extent = findTable(ends);
  const [{ header = -1, units = -1, start }, end] = [extent, placeOf(extent.end)];
  const lineAt = (index: number) => (index < 0 ? undefined : rows.at(index));
  const upperRow = (index: number): UpperRow => ({
    texts: lineAt(index)?.map(oneLine) ?? [],
    ends: places.map((place) => {
      const until = marks.cells.get(top + index)?.[place]?.mergedUntil;
      return until && places.findLastIndex((other) => other <= until);
    }),
  });
  const upper = GROUP_LEVELS.filter((level) => level <= header).map((level) => upperRow(header - level));
  const headerRow = lineAt(header);
  const { columns, shown } = columnNames(places.length, headerRow?.map(oneLine), upper, lineAt(units)?.map(oneLine));
  // A report that was laid out for printing has its header again on each page.
  const isHeader = (row: TextRow) =>
    row.length > 1 && row.length === headerRow?.length && row.every((text, column) => text === headerRow[column]);
  const kept = indexesWhere(rows, (row, index) => index >= start && index < end && row.length > 0 && !isHeader(row));
  const keptRows = <Row>(rowAt: (index: number) => Row) =>
    computedRows(kept.length, places.length, (at) => rowAt(kept[at] ?? 0));
  const colours = marks.coloursIn(
    keptRows((index) => top + index),
    (row) => lineAt(row - top) ?? [],
    places,
  );
  const shownRow = (index: number, isData = false) =>
    marks.shown(top + index, lineAt(index) ?? [], places, isData ? colours : undefined);
  const names = marks.shownNames(header < 0 ? -1 : top + header, shown, places, colours);
  const lines = keptRows((index) => markdownRow(shownRow(index, true)));
  const body = columns.length > 0 ? [{ ...table(names, []), rows: lines }] : [];
  const firstRow = header < 0 ? start : header;
  const around = (first: number, last: number) => prose(range(first, last).map((index) => shownRow(index)));
  const among = (marked: ReadonlySet<number>) => kept.flatMap((index, at) => (marked.has(top + index) ? at : []));
  const [hiddenRows, struckRows] = [marks.hiddenRows, marks.struckRows].map((marked) =>
    marked.size ? among(marked) : [],
  );
  const hiddenColumns = places.flatMap((place, column) => (marks.hidesColumn(place) ? column : []));
  return {
    title: prose(sliceOf(rows, 0, firstRow))
      .map(textOf)
      .at(-1),
    blocks: [...around(0, firstRow - 1), ...body, ...around(end, rows.length - 1)],
    data: {
      columns,
      rows: keptRows(view.cellsAt),
      ...(hiddenRows?.length && { hiddenRows }),
      ...(struckRows?.length && { struckRows }),
      ...(hiddenColumns.length > 0 && { hiddenColumns }),
      ...(marks.isHidden && { notes: ['The workbook hides this sheet.'] }),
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
  const { name, texts, extras = [], marks = new SheetMarks(), separator } = sheet;
  const used = usedColumns(texts);
  if (used.length * texts.length > LONG_LIMITS.cells) throw tooManyCells(LONG_LIMITS.cells);
  const regions = regionsOf(viewOf(sheet, 0, texts.length, used).shapes(), used);
  const laidOut = regions.map(({ top, bottom, columns }) => {
    const places = columns.map((column) => used[column] ?? -1);
    return layOut(sheet, marks, top, bottom, places);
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
