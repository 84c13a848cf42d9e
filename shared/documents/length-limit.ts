import { LIMITS } from '../limits.ts';
import { tooManyCells, tooManyPages, tooMuchText } from './refusals.ts';
import { type Format, isSheet } from './types.ts';

export const PART_CHARACTERS = 3000;
/** What a cell adds to a Markdown row beyond its text. */
export const CELL_CHARACTERS = 3;

/** More text than would fill every part cannot fit the page limit, so a reader need not go on. */
export function refuseIfTooLong(characters: number): void {
  if (characters > LIMITS.pages * PART_CHARACTERS) throw tooManyPages();
}

export type LengthMeter = (characters: number) => void;

/** Adds up text as it is read, and refuses the file as soon as it is too long. */
export function createLengthMeter(): LengthMeter {
  let total = 0;
  return (characters) => {
    total += characters;
    refuseIfTooLong(total);
  };
}

/** A table or a plain text may have any number of parts, since `sql` and `pattern` can cover them all. */
export const LONG_LIMITS = {
  /** Of its pages. A table's bars and repeated headers count. */
  characters: 200e6,
  /** The rows of one sheet, times its columns. */
  cells: 50e6,
  /** The filled cells of a workbook, which are all held at once. */
  workbookCells: 10e6,
} as const;

function createLongMeter(limit: number): LengthMeter {
  let total = 0;
  return (characters) => {
    total += characters;
    if (total > limit) throw tooMuchText(limit);
  };
}

/** Is given the length of each cell of a workbook. */
export function createCellMeter(): LengthMeter {
  const measure = createLongMeter(LIMITS.fileBytes);
  let cells = 0;
  return (characters) => {
    if (++cells > LONG_LIMITS.workbookCells) throw tooManyCells(LONG_LIMITS.workbookCells);
    measure(characters);
  };
}

/** Is given the length of each part of a document. */
export function createPartMeter(format: Format): LengthMeter {
  if (isSheet(format) || format === 'txt' || format === 'md') return createLongMeter(LONG_LIMITS.characters);
  const measure = createLengthMeter();
  return () => measure(PART_CHARACTERS);
}
