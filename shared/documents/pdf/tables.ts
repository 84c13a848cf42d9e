// A row of words cannot say which of its cells are empty: a debit and a credit would read alike.
import { sumOf } from '../../numbers.ts';
import { markdownRow } from '../blocks.ts';
import { cleanLine } from './clean-text.ts';
import type { Line, Stretch } from './types.ts';

/** In font sizes. Justified text seldom has wider spaces. */
export const CELL_GAP = 0.8;
const ROW_GAP = 5;
/** So many lines without cells may stand inside a table: wrapped text, or the heading of a group. */
const LINES_BETWEEN = 2;
const FEWEST = { rows: 3, columns: 3 };
const MOST_CELLS = 5000;
/** The labels of a chart also stand apart, but fill less of the grid that they would make. */
const LEAST_FILLED = 0.5;

const LIST_MARK = /^(?:\(?\w{1,3}[.)]|[^\p{L}\p{N}])$/u;

type Extent = Omit<Stretch, 'text'>;

interface Row {
  line: Line;
  cells: Stretch[];
}

/** Accountants set a currency sign at the far edge of its cell, and a footnote's mark stands close behind one. */
function wholeCells({ cells = [], style }: Line): Stretch[] {
  const whole: Stretch[] = [];
  for (const cell of cells) {
    const [before, text] = [whole.at(-1), cleanLine(cell.text)];
    const belongs =
      before &&
      (/^\p{Sc}$/u.test(before.text) || /^[%)]+$/.test(text) || cell.left - before.right < CELL_GAP * style.size);
    if (belongs) Object.assign(before, { text: `${before.text} ${text}`, right: cell.right });
    else if (text) whole.push({ ...cell, text });
  }
  return whole;
}

/** The runs of lines with cells that stand one below the other. */
function tablesIn(lines: readonly Line[]): Row[][] {
  const tables: Row[][] = [];
  let between = 0;
  for (const line of lines) {
    const cells = wholeCells(line);
    if (cells.length < 2 || (cells.length === 2 && LIST_MARK.test(cells[0]?.text ?? ''))) {
      between++;
      continue;
    }
    const above = tables.at(-1)?.at(-1)?.line;
    const drop = above ? (line.baseline - above.baseline) / line.style.size : 0;
    const opensTable = between > 0 && line.style.bold && !cells.some(({ text }) => /\d/.test(text));
    if (drop > 0 && drop < ROW_GAP && between <= LINES_BETWEEN && !opensTable) tables.at(-1)?.push({ line, cells });
    else tables.push([{ line, cells }]);
    between = 0;
  }
  return tables;
}

const overlap = (one: Extent, other: Extent) => one.left < other.right && other.left < one.right;

/**
 * Cells that overlap are one column, unless that would give a row two cells in it. Narrow ones come first, so that a
 * name which spans several columns finds them there.
 */
function columnsOf(rows: readonly Row[]): Extent[] {
  const cells = rows.flatMap((row) => row.cells.map(({ left, right }) => ({ left, right, rows: new Set([row]) })));
  const columns = new Set<(typeof cells)[number]>();
  for (const cell of cells.sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const [column = cell, ...parts] = [...[...columns].filter((other) => overlap(other, cell)), cell];
    const members = parts.flatMap((part) => [...part.rows]);
    if (new Set(members).size < members.length || members.some((row) => column.rows.has(row))) continue;
    for (const part of parts) {
      Object.assign(column, { left: Math.min(column.left, part.left), right: Math.max(column.right, part.right) });
      columns.delete(part);
    }
    for (const row of members) column.rows.add(row);
    columns.add(column);
  }
  return [...columns].sort((a, b) => a.left - b.left);
}

/** Each row's text by column. Nothing, where two cells share a column or figures span two: the columns are in doubt. */
function gridOf(rows: readonly Row[], columns: readonly Extent[]): string[][] | undefined {
  const grid: string[][] = [];
  for (const { cells } of rows) {
    const texts = columns.map(() => '');
    for (const cell of cells) {
      const [place = 0, another] = columns.flatMap((column, index) => (overlap(column, cell) ? index : []));
      if (texts[place] || (another && !/\p{L}|^\d{4}$/u.test(cell.text))) return undefined;
      texts[place] = cell.text;
    }
    grid.push(texts);
  }
  return grid;
}

/** A name set to the left of its column and figures set to the right do not overlap, and yet are one column. */
function withNamesOverFigures(grid: string[][]): string[][] {
  const [header = [], ...body] = grid;
  const isNameOnly = (column: number) => header[column] && body.every((texts) => !texts[column]);
  const isNameless = (column: number) => header[column] === '';
  // Figures to the right of a name have the first claim on it.
  for (const [first, second] of [
    [isNameOnly, isNameless],
    [isNameless, isNameOnly],
  ] as const) {
    for (let column = 0; column + 1 < header.length; column++) {
      if (!first(column) || !second(column + 1)) continue;
      for (const texts of grid) texts.splice(column, 2, texts[column] || texts[column + 1] || '');
    }
  }
  return grid;
}

/** The rows as Markdown, if that tells more than their words do. An empty corner or row label misleads nobody. */
function rowsWithHoles(rows: readonly Row[]): string[] | undefined {
  const cells = sumOf(rows, (row) => row.cells.length);
  if (rows.length < FEWEST.rows || cells > MOST_CELLS) return undefined;
  const placed = gridOf(rows, columnsOf(rows));
  const grid = placed ? withNamesOverFigures(placed) : [];
  const width = grid[0]?.length ?? 0;
  if (width < FEWEST.columns || cells < LEAST_FILLED * width * rows.length) return undefined;
  const hasHole = (texts: string[]) => texts[0] && texts.slice(0, texts.findLastIndex(Boolean)).includes('');
  return grid.slice(1).some(hasHole) ? grid.map(markdownRow) : undefined;
}

/** The text of each line. In a table with empty cells, bars show the columns. */
export function textsOf(lines: readonly Line[]): string[] {
  const marked = new Map<Line, string | undefined>();
  for (const rows of tablesIn(lines)) {
    const texts = rowsWithHoles(rows);
    for (const [index, { line }] of rows.entries()) marked.set(line, texts?.[index]);
  }
  return lines.map((line) => marked.get(line) ?? line.text);
}
