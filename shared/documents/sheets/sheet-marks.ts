// What a sheet shows beyond its values: rows that are hidden or struck out, coloured cells, and notes such as comments.
// The marks go into the pages only. Finding the header and computing totals see the bare values.
import { LAYERS, type PaintedCell, type TableColours, tableColours } from '../colour-rules.ts';
import type { Colour } from '../colours.ts';
import { hiddenMark } from '../marks.ts';
import { inColour } from '../spans.ts';
import { computedRows, type Rows } from './rows.ts';

export interface CellMarks {
  /** Its text with marks, as when it is struck out. */
  text?: string;
  fill?: Colour;
  ink?: Colour;
  /** Comments, links and images, which follow the text. */
  notes?: string;
  /** The last column of the cells that it is merged across. */
  mergedUntil?: number;
}

/** Rows are numbered as in the sheet's `texts`, and columns as in the sheet itself. */
export class SheetMarks {
  isHidden = false;
  readonly hiddenRows = new Set<number>();
  readonly struckRows = new Set<number>();
  /** The first and the last of each stretch. */
  readonly hiddenColumns: [number, number][] = [];
  readonly cells = new Map<number, CellMarks[]>();
  /** Whether any cell has a fill, or coloured letters. It is found once, since a sheet may hold thousands of tables. */
  private layers?: typeof LAYERS;

  /** The marks of a cell, to add to. */
  at(row: number, column: number): CellMarks {
    const cells = this.cells.get(row) ?? [];
    this.cells.set(row, cells);
    cells[column] ??= {};
    return cells[column];
  }

  addNote(row: number, column: number, note: string): void {
    const marks = this.at(row, column);
    marks.notes = marks.notes ? `${marks.notes} ${note}` : note;
  }

  private painted(row: number, texts: readonly string[], places: readonly number[]): PaintedCell[] {
    const cells = this.cells.get(row);
    return places.map((place, column) => ({
      text: texts[column] ?? '',
      fill: cells?.[place]?.fill,
      ink: cells?.[place]?.ink,
    }));
  }

  /** Judges the colours of a table's rows, if it has any. `places` are the columns of their texts. */
  coloursIn(rows: Rows<number>, textsOf: (row: number) => readonly string[], places: readonly number[]) {
    this.layers ??= LAYERS.filter((layer) =>
      [...this.cells.values()].some((cells) => cells.some((cell) => cell[layer])),
    );
    if (this.layers.length === 0) return undefined;
    const paintedAt = (at: number) => this.painted(rows.at(at) ?? 0, textsOf(rows.at(at) ?? 0), places);
    return tableColours(computedRows(rows.length, places.length, paintedAt), this.layers);
  }

  /** A row as the page shows it. Without `colours` it is a title or a note, whose colour is design. */
  shown(row: number, texts: readonly string[], places: readonly number[], colours?: TableColours): readonly string[] {
    const cells = this.cells.get(row);
    if (!cells && !this.hiddenRows.has(row)) return texts;
    const apart = colours?.of(this.painted(row, texts, places));
    const shown = places.map((place, column) => {
      const own = cells?.[place];
      const text = own?.text ?? texts[column] ?? '';
      const colour = apart?.[column];
      const coloured = colour ? (text ? inColour(text, colour) : colour) : text;
      return (own?.notes ? `${coloured} ${own.notes}` : coloured).trim();
    });
    return this.hiddenRows.has(row) ? shown.with(0, `${hiddenMark('row')} ${shown[0]}`.trim()) : shown;
  }

  hidesColumn(place: number): boolean {
    return this.hiddenColumns.some(([first, last]) => place >= first && place <= last);
  }

  /** The names of the columns as the page shows them, where `row` is the header's. */
  shownNames(row: number, names: readonly string[], places: readonly number[], colours?: TableColours): string[] {
    return places.map((place, column) => {
      const { text, notes } = this.cells.get(row)?.[place] ?? {};
      return [this.hidesColumn(place) && hiddenMark('column'), text ?? names[column], colours?.columns[column], notes]
        .filter(Boolean)
        .join(' ');
    });
  }
}
