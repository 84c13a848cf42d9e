// A worksheet's cells, streamed a row at a time, with the marks that its rows, columns and cells carry.
import { CELL_CHARACTERS, type LengthMeter } from '../length-limit.ts';
import { inWhite } from '../marks.ts';
import { attribute, childrenOf, type Element } from '../markup-tree.ts';
import { addressOf, type Part, type PartsById } from '../office/archive.ts';
import { isTrue } from '../office/run-text.ts';
import type { Cell } from '../types.ts';
import { type CellMarks, SheetMarks } from './sheet-marks.ts';
import { type CellReader, linkIn } from './xlsx-cells.ts';

/** A cell's row from 1, as the sheet numbers it, and its column from 0: "B7" is row 7 of column 1. */
export interface Place {
  row: number;
  column: number;
}

function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = 26 * column + (address.charCodeAt(at) & 31);
  return column - 1;
}

export const placeOf = (address = ''): Place => ({ row: Number(/\d+/.exec(address)?.[0]), column: columnOf(address) });

export class Grid {
  readonly texts: string[][] = [];
  readonly values: Cell[][] = [];
  readonly marks = new SheetMarks();
  /** The sheet's `conditionalFormatting` elements. */
  readonly conditions: Element[] = [];
  /** Only filled rows are kept, and one empty row for each gap between them. */
  private readonly indexOfRow = new Map<number, number>();
  private readonly filledInColumn: number[] = [];
  private readonly measure: LengthMeter;
  private lastRow = 0;
  private hasStyledTables = false;

  constructor(measure: LengthMeter) {
    this.measure = measure;
  }

  async read(sheet: Part, links: PartsById, readCell: CellReader): Promise<void> {
    this.hasStyledTables = [...links.values()].some(({ type }) => type === 'table');
    await sheet.each(['row', 'col', 'mergeCell', 'hyperlink', 'conditionalFormatting'], (element) => {
      const { ref = '', hidden, width, min, max } = element.attributes;
      if (element.name === 'row') this.addRow(element, readCell);
      else if (element.name === 'conditionalFormatting') this.conditions.push(element);
      else if (element.name === 'mergeCell') this.merge(...ref.split(':').map(placeOf));
      else if (element.name === 'hyperlink') this.link(placeOf(ref), addressOf(links.get(attribute(element, 'id'))));
      else if (isTrue(hidden) || Number(width) === 0) this.marks.hiddenColumns.push([Number(min) - 1, Number(max) - 1]);
    });
    this.readLegend();
  }

  textAt({ row, column }: Place): string | undefined {
    return this.texts[this.indexOfRow.get(row) ?? -1]?.[column];
  }

  /** Puts a note into its cell or, if that is empty, the nearest in its row. False if the whole row is empty. */
  addNote({ row, column }: Place, note: string): boolean {
    const index = this.indexOfRow.get(row);
    if (index === undefined) return false;
    const texts = this.texts[index] ?? [];
    const before = texts.findLastIndex((text, at) => at <= column && text);
    this.measure(note.length);
    this.marks.addNote(index, before < 0 ? texts.findIndex(Boolean) : before, note);
    return true;
  }

  /** Gives an empty cell of a filled row a value, as a tick box that lies on it does. */
  fill(place: Place, text: string): boolean {
    const index = this.indexOfRow.get(place.row);
    if (index === undefined || this.textAt(place) || !this.filledInColumn[place.column]) return false;
    for (const cells of [this.texts[index], this.values[index]]) if (cells) cells[place.column] = text;
    return true;
  }

  private addRow(element: Element, readCell: CellReader): void {
    const { r: number = this.lastRow + 1, hidden, ht: height } = element.attributes;
    this.lastRow = Number(number);
    const followsGap = !this.indexOfRow.has(this.lastRow - 1);
    const index = this.texts.length + Number(followsGap);
    const texts: string[] = [];
    const values: Cell[] = [];
    const marks: CellMarks[] = [];
    const white: number[] = [];
    let column = -1;
    for (const cell of childrenOf(element, 'c')) {
      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      const content = readCell(cell);
      if (!content) continue;
      const { text, marked, note, fill, ink } = content;
      if (marked || note || fill || ink) marks[column] = { text: marked, notes: note, fill, ink };
      if (!text) continue;
      if (content.isWhite) white.push(column);
      if (content.isStruck) this.marks.struckRows.add(index);
      texts[column] = text;
      values[column] = content.value;
      this.filledInColumn[column] = (this.filledInColumn[column] ?? 0) + 1;
      this.measure(text.length + CELL_CHARACTERS);
    }
    if (texts.length === 0) return;
    // A row that is all white may be a header, whose ground comes from its table's style.
    const isHeader = this.hasStyledTables && white.length > 0 && white.length === texts.filter(Boolean).length;
    for (const at of isHeader ? [] : white)
      marks[at] = { ...marks[at], text: inWhite(marks[at]?.text ?? texts[at] ?? '') };
    if (followsGap) for (const rows of [this.texts, this.values]) rows.push([]);
    if (isTrue(hidden) || Number(height) === 0) this.marks.hiddenRows.add(index);
    this.indexOfRow.set(this.lastRow, index);
    // An array that has grown keeps spare room, and a copy of it does not.
    this.texts.push(texts.slice());
    this.values.push(values.slice());
    if (marks.length > 0) this.marks.cells.set(index, marks.slice());
  }

  /** A label that is merged down belongs to each of its rows. A number is not repeated: it would be summed twice. */
  private merge(first?: Place, last?: Place): void {
    const top = first && this.indexOfRow.get(first.row);
    if (!first || !last || top === undefined) return;
    const { column } = first;
    if (last.column > column) this.marks.at(top, column).mergedUntil = last.column;
    const label = this.values[top]?.[column];
    if (typeof label !== 'string') return;
    const marked = this.marks.cells.get(top)?.[column]?.text;
    for (let row = first.row + 1; row <= Math.min(last.row, this.lastRow); row++) {
      const index = this.indexOfRow.get(row) ?? -1;
      this.measure(index < 0 ? 1 : label.length);
      for (const cells of [this.texts[index], this.values[index]]) if (cells) cells[column] ??= label;
      if (marked && index >= 0) this.marks.at(index, column).text ??= marked;
    }
  }

  private link(place: Place, address: string | undefined): void {
    const note = linkIn(this.textAt(place) ?? '', address);
    if (note) this.addNote(place, note);
  }

  /** A legend's line is an empty coloured cell and then a label, alone in their row. Each label gets its colour. */
  private readLegend(): void {
    for (const [index, cells] of this.marks.cells) {
      const texts = this.texts[index] ?? [];
      const column = texts.findIndex(Boolean);
      const colour = cells[column - 1]?.fill;
      if (!colour || cells[column]?.fill || column < texts.length - 1) continue;
      const label = this.marks.at(index, column);
      label.text = `${colour} ${label.text ?? texts[column]}`;
      this.marks.at(index, column - 1).fill = undefined;
    }
  }
}
