// Puts table rows back together, where PDFium or OCR has taken them apart.
import { LINE_END_HYPHEN } from './clean-text.ts';
import { isProse } from './outline/paragraphs.ts';
import type { Line, Stretch } from './types.ts';

const ONE_FIGURE = /^(?:[$€£¥] ?)?[\d.,%()+−–—-]+(?: ?[%)])?$/;
const MIN_COLUMN = 3;
/** A bullet, a number or a footnote mark, which says nothing of how the words are set. */
const MARK_LENGTH = 4;

/** `slack` is in font sizes. */
function goesAfter(row: Line, line: Line, slack: number): boolean {
  const size = Math.max(row.style.size, line.style.size);
  const isLevel = Math.abs(line.baseline - row.baseline) < slack * size;
  return isLevel && line.left > row.right - size && !row.turned && !line.turned && !row.text.endsWith(LINE_END_HYPHEN);
}

const cellsOf = ({ cells, text, left, right }: Line): Stretch[] => cells ?? [{ text, left, right }];

function append(row: Line, line: Line): void {
  const [isMark, addsWords] = [row.text.length <= MARK_LENGTH, line.text.length > MARK_LENGTH];
  row.mixed ||= line.mixed || (!isMark && addsWords && row.style.bold !== line.style.bold);
  if (isMark && addsWords) Object.assign(row, { style: line.style, baseline: line.baseline });
  row.cells = [...cellsOf(row), ...cellsOf(line)];
  row.text += ` ${line.text}`;
  row.right = line.right;
}

/** PDFium ends a line at a raised footnote mark, and at a cell that sits a little higher. */
function joinNeighbours(lines: readonly Line[]): Line[] {
  const rows: Line[] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    if (row && goesAfter(row, line, 0.6)) append(row, line);
    else rows.push({ ...line });
  }
  return rows;
}

/** The runs of figures that stand one below the other. Any other line is a run of its own. */
function columnsOf(lines: readonly Line[]): Line[][] {
  const columns: Line[][] = [];
  for (const line of lines) {
    const above = columns.at(-1)?.at(-1);
    const isBelow = above && line.baseline > above.baseline && line.left < above.right && line.right > above.left;
    if (isBelow && ONE_FIGURE.test(above.text) && ONE_FIGURE.test(line.text)) columns.at(-1)?.push(line);
    else columns.push([line]);
  }
  return columns;
}

/**
 * Some tables are drawn column by column. A column of figures joins the rows if nearly every one is
 * level with a row, unless those are all running text, which a chart's axis may stand beside.
 */
function joinColumns(lines: readonly Line[]): Line[] {
  const rows: Line[] = [];
  const latestAt = new Map<number, Line>();
  const rowOf = (cell: Line) =>
    [0, -1, 1, -2, 2]
      .map((shift) => latestAt.get(Math.round(cell.baseline) + shift))
      .find((row) => row && goesAfter(row, cell, 0.25));
  for (const column of columnsOf(lines)) {
    const targets = column.length >= MIN_COLUMN ? column.map(rowOf) : [];
    const fits = targets.filter(Boolean).length >= 0.8 * column.length && !targets.every((row) => !row || isProse(row));
    for (const [index, line] of column.entries()) {
      const row = fits && targets[index];
      if (row) append(row, line);
      else {
        rows.push(line);
        latestAt.set(Math.round(line.baseline), line);
      }
    }
  }
  return rows;
}

export const joinRows = (lines: readonly Line[]): Line[] => joinColumns(joinNeighbours(lines));
