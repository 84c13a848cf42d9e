// What a sheet shows beyond its values: rows that are hidden or struck out, coloured cells, and notes such as comments.
// The marks go into the pages only. Finding the header and computing totals see the bare values.
import type { Colour } from '../colours.ts';
import { hiddenMark } from '../marks.ts';
import { inColour } from '../spans.ts';

export interface CellMarks {
  /** Its text with marks, as when it is struck out. */
  text?: string;
  colour?: Colour;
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

  /** A row as the page shows it. `places` are the columns of its texts. Only in data is colour more than design. */
  shown(row: number, texts: readonly string[], places: readonly number[], isData: boolean): readonly string[] {
    const cells = this.cells.get(row);
    if (!cells && !this.hiddenRows.has(row)) return texts;
    const shown = places.map((place, column) => {
      const { text = texts[column] ?? '', colour, notes = '' } = cells?.[place] ?? {};
      const coloured = isData && colour ? (text ? inColour(text, colour) : colour) : text;
      return `${coloured} ${notes}`.trim();
    });
    return this.hiddenRows.has(row) ? shown.with(0, `${hiddenMark('row')} ${shown[0]}`.trim()) : shown;
  }

  hidesColumn(place: number): boolean {
    return this.hiddenColumns.some(([first, last]) => place >= first && place <= last);
  }

  /** The names of the columns as the page shows them, where `row` is the header's. */
  shownNames(row: number, names: readonly string[], places: readonly number[]): string[] {
    return places.map((place, column) => {
      const { text, notes } = this.cells.get(row)?.[place] ?? {};
      return [this.hidesColumn(place) && hiddenMark('column'), text ?? names[column], notes].filter(Boolean).join(' ');
    });
  }
}
