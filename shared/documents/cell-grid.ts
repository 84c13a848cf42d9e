import { range, sumOf } from '../numbers.ts';
import { type Block, paragraph, table, textOf } from './blocks.ts';
import { type Inked, type PaintedCell, tableColours, withInkMarks } from './colour-rules.ts';
import { type Colour, isSignal } from './colours.ts';
import { createLengthMeter, PART_CHARACTERS } from './length-limit.ts';
import { inWhite } from './marks.ts';
import { sliceOf } from './sheets/rows.ts';

/** A cell of a table in a document, a web page or a slide. */
export interface GridCell {
  blocks: Block[];
  columns?: number;
  rows?: number;
  /** It is the lower part of the cell above. */
  continues?: boolean;
  fill?: Colour;
}

const WIDEST_SPAN = 1000;
const LONGEST_REPEATED_CELL = 200;
/** A table of more rows holds data, however long one of its cells is. */
const LONGEST_LAYOUT = 10;

/** A block as it reads inside a cell, where a nested table becomes "a, b; c, d". */
function flatten(block: Block): string {
  if (block.kind !== 'table') return block.kind === 'heading' ? block.title : block.text;
  const rows = [block.header.slice(0, block.header.indexOf('\n')), ...sliceOf(block.rows, 0, block.rows.length)];
  return rows.map((row) => row.slice(2, -2).replaceAll(' | ', ', ')).join('; ');
}

interface Row {
  texts: string[];
  /** For each column, the one in which its cell starts. */
  starts: number[];
  /** The cell that starts in each column. */
  cells: (GridCell | undefined)[];
}

/** The colour of a cell's letters, if they all have the same. */
function inkOf({ blocks }: GridCell): Colour | undefined {
  const inks = blocks.map((block) => (block.kind === 'text' ? block.ink : undefined));
  return inks.every((ink) => ink === inks[0]) ? inks[0] : undefined;
}

const isUnseen = ({ blocks, fill }: GridCell) => !fill && blocks.every((block) => (block as Inked).isWhite);

/** Puts each cell in its column. One that spans rows is repeated in each, so that any row can be read alone. */
function place(rows: readonly GridCell[][]): Row[] {
  const measure = createLengthMeter();
  const above: string[] = [];
  const takenUntil: number[] = [];
  const repeat = (column: number) => ((above[column]?.length ?? 0) <= LONGEST_REPEATED_CELL && above[column]) || '';
  return rows.map((cells, row) => {
    const texts: string[] = [];
    const starts: number[] = [];
    const placed: Row['cells'] = [];
    const isTaken = (until = 0) => until > row;
    for (const cell of cells) {
      while (isTaken(takenUntil[texts.length])) texts.push(repeat(texts.length));
      const blocks = inkOf(cell) ? cell.blocks : withInkMarks(cell.blocks);
      const own = blocks.map(flatten).join(' ');
      // A header's ground may come from the table's style.
      const text = (row > 0 && isUnseen(cell) ? inWhite(own) : own) || (cell.continues ? repeat(texts.length) : '');
      placed[texts.length] = cell;
      for (const part of range(1, Math.min(cell.columns || 1, WIDEST_SPAN))) {
        takenUntil[texts.length] = row + (cell.rows || 1);
        above[texts.length] = part === 1 ? text : '';
        starts[texts.length] = texts.length - part + 1;
        texts.push(part === 1 ? text : '');
      }
    }
    const end = takenUntil.findLastIndex((until) => isTaken(until));
    while (texts.length <= end) texts.push(isTaken(takenUntil[texts.length]) ? repeat(texts.length) : '');
    measure(takenUntil.length + sumOf(texts, (text) => text.length));
    return { texts, starts: texts.map((_, column) => starts[column] ?? column), cells: placed };
  });
}

/** Drops the rows and columns that only add space. */
function withoutSpacers(grid: readonly string[][]): string[][] {
  const used = new Set<number>();
  for (const row of grid) for (const [column, text] of row.entries()) if (text) used.add(column);
  return grid.filter((row) => row.some(Boolean)).map((row) => row.filter((_, column) => used.has(column)));
}

const paintedCells = ({ texts, starts, cells }: Row): PaintedCell[] =>
  texts.map((text, column) => {
    const cell = cells[starts[column] ?? column];
    return { text, fill: cell?.fill, ink: cell && inkOf(cell) };
  });

const withSquares = (texts: readonly string[], colours: readonly (Colour | undefined)[]) =>
  texts.map((text, column) => (colours[column] ? `${text} ${colours[column]}`.trim() : text));

/** The texts of a table, with a square in each cell that its colour sets apart. */
function withColours([header, ...body]: readonly Row[]): string[][] {
  if (!header) return [];
  const isColoured = (cell: GridCell | undefined) => cell && (cell.fill ?? inkOf(cell));
  if (![header, ...body].some(({ cells }) => cells.some(isColoured)))
    return [header, ...body].map(({ texts }) => texts);
  const rows = body.map(paintedCells);
  const colours = tableColours(rows);
  // A first row with one coloured value is no header.
  const own = paintedCells(header).map(({ fill, ink }) => fill ?? ink);
  const isValue = own.filter(Boolean).length === 1 && !own[0];
  const named = own.map((colour, column) => colours.columns[column] ?? (isValue ? colour : undefined));
  return [
    withSquares(header.texts, named),
    ...body.map(({ texts }, index) => withSquares(texts, colours.of(rows[index] ?? []))),
  ];
}

/** The blocks of a cell that only lays out a page. A traffic light's colour behind them counts as theirs. */
const unboxed = ({ blocks, fill }: GridCell): Block[] =>
  blocks.map((block) =>
    fill && block.kind === 'text' ? { ink: isSignal(fill) ? fill : undefined, ...block, isWhite: false } : block,
  );

/**
 * Joins a header of several levels into one row: "2025" over "H1" over "Actual" becomes "2025 H1 Actual". A row belongs
 * to the header while it only divides the groups above it, and holds no amounts.
 */
function withOneHeaderRow([first, ...rest]: Row[]): Row[] {
  let header = first;
  const named = (row: Row) => row.starts.map((start) => row.texts[start] ?? '');
  let names = header ? named(header) : [];
  let levels = 0;
  for (const row of rest) {
    const above = header;
    if (!above || !dividesGroups(row, above)) break;
    names = named(row).map((name, column) => {
      const group = names[column] ?? '';
      return !name || name === above.texts[above.starts[column] ?? column] ? group : `${group} ${name}`.trim();
    });
    header = row;
    levels++;
  }
  const once = names.map((name, column) => (header?.starts[column] === column ? name : ''));
  return header ? [levels > 0 ? { ...header, texts: once } : header, ...rest.slice(levels)] : [];
}

function dividesGroups({ texts }: Row, above: Row): boolean {
  const isInGroup = (column: number) => above.starts[column] !== column || above.starts[column + 1] === column;
  const isNew = (text: string, column: number) => text !== '' && text !== above.texts[column];
  const isAmount = (text: string) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text) && !/^(?:19|20)\d\d$/.test(text);
  const fits = (text: string, column: number) =>
    !isNew(text, column) || (!isAmount(text) && (isInGroup(column) || !above.texts[column]));
  const divides = (text: string, column: number) =>
    text !== '' && above.starts[column] !== column && Boolean(above.texts[above.starts[column] ?? column]);
  return texts.length >= above.texts.length && texts.every(fits) && texts.some(divides);
}

/** A row without words can still show a bar, as in a plan by weeks. One that is coloured throughout is a divider. */
const saysSomething = ({ texts, cells }: Row) =>
  texts.some(Boolean) || (cells.some((cell) => isSignal(cell?.fill)) && cells.some((cell) => !cell?.fill));

/** A table as Markdown or, where it only lays out a page, the blocks that it holds. */
export function gridBlocks(rows: readonly GridCell[][]): Block[] {
  const cells = rows.flat();
  const holdsAPage = (cell: GridCell) => sumOf(cell.blocks, (block) => textOf(block).length) > PART_CHARACTERS;
  const hasColumns = rows.some((row) => row.filter((cell) => cell.blocks.length > 0).length > 1);
  if (!hasColumns || (rows.length <= LONGEST_LAYOUT && cells.some(holdsAPage))) return cells.flatMap(unboxed);

  const placed = place(rows).filter(saysSomething);
  // A title across the whole table is not its header.
  const [title, ...others] = rows[0] ?? [];
  const titles = title?.blocks.length && others.length === 0 && (title.columns ?? 1) > 1 ? placed.splice(0, 1) : [];
  const [header = [], ...body] = withoutSpacers(withColours(withOneHeaderRow(placed)));
  return [...titles.map(({ texts }) => paragraph(texts.join('').trim())), table(header, body)];
}
