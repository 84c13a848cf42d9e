import { range, sumOf } from '../numbers.ts';
import { type Block, paragraph, table, textOf } from './blocks.ts';
import { createLengthMeter, PART_CHARACTERS } from './length-limit.ts';

/** A cell of a table in a document, a web page or a slide. */
export interface GridCell {
  blocks: Block[];
  columns?: number;
  rows?: number;
  /** It is the lower part of the cell above. */
  continues?: boolean;
}

const WIDEST_SPAN = 1000;
const LONGEST_REPEATED_CELL = 200;
/** A table of more rows holds data, however long one of its cells is. */
const LONGEST_LAYOUT = 10;

/** A block as it reads inside a cell, where a nested table becomes "a, b; c, d". */
function flatten(block: Block): string {
  if (block.kind !== 'table') return block.kind === 'heading' ? block.title : block.text;
  const rows = [block.header.slice(0, block.header.indexOf('\n')), ...block.rows];
  return rows.map((row) => row.slice(2, -2).replaceAll(' | ', ', ')).join('; ');
}

/** Puts each cell in its column. One that spans rows is repeated in each, so that any row can be read alone. */
function place(rows: readonly GridCell[][]): string[][] {
  const measure = createLengthMeter();
  const above: string[] = [];
  const takenUntil: number[] = [];
  const repeat = (column: number) => ((above[column]?.length ?? 0) <= LONGEST_REPEATED_CELL && above[column]) || '';
  return rows.map((cells, row) => {
    const texts: string[] = [];
    const isTaken = (until = 0) => until > row;
    for (const cell of cells) {
      while (isTaken(takenUntil[texts.length])) texts.push(repeat(texts.length));
      const text = cell.blocks.map(flatten).join(' ') || (cell.continues ? repeat(texts.length) : '');
      for (const part of range(1, Math.min(cell.columns || 1, WIDEST_SPAN))) {
        takenUntil[texts.length] = row + (cell.rows || 1);
        above[texts.length] = part === 1 ? text : '';
        texts.push(part === 1 ? text : '');
      }
    }
    const end = takenUntil.findLastIndex((until) => isTaken(until));
    while (texts.length <= end) texts.push(isTaken(takenUntil[texts.length]) ? repeat(texts.length) : '');
    measure(takenUntil.length + sumOf(texts, (text) => text.length));
    return texts;
  });
}

/** Drops the rows and columns that only add space. */
function withoutSpacers(grid: readonly string[][]): string[][] {
  const used = new Set<number>();
  for (const row of grid) for (const [column, text] of row.entries()) if (text) used.add(column);
  return grid.filter((row) => row.some(Boolean)).map((row) => row.filter((_, column) => used.has(column)));
}

/** A table as Markdown or, where it only lays out a page, the blocks that it holds. */
export function gridBlocks(rows: readonly GridCell[][]): Block[] {
  const cells = rows.flat();
  const holdsAPage = (cell: GridCell) => sumOf(cell.blocks, (block) => textOf(block).length) > PART_CHARACTERS;
  const hasColumns = rows.some((row) => row.filter((cell) => cell.blocks.length > 0).length > 1);
  if (!hasColumns || (rows.length <= LONGEST_LAYOUT && cells.some(holdsAPage)))
    return cells.flatMap((cell) => cell.blocks);

  const grid = withoutSpacers(place(rows));
  // A title across the whole table is not its header.
  const [title, ...others] = rows[0] ?? [];
  const titles = title?.blocks.length && others.length === 0 && (title.columns ?? 1) > 1 ? grid.splice(0, 1) : [];
  const [header = [], ...body] = grid;
  return [...titles.map((row) => paragraph(row.join('').trim())), table(header, body)];
}
