// Finds the tables among a region's rows, and writes them so that each value can be told by its row and its column.
import { markdownRow } from '../blocks.ts';
import { extentOf, type Rules, sharedWidth, widthOf } from './boxes.ts';
import { isSameStyle } from './outline/styles.ts';
import { lineOf } from './rows.ts';
import { tablesSideBySide } from './side-by-side.ts';
import { type Grid, gridOf, hasAmounts } from './table-grid.ts';
import type { Phrase, Row } from './types.ts';
import { isFigure, isRunningText, isYear, startsSmall } from './wording.ts';

/** In font sizes, from one baseline to the next. */
const ROW_GAP = 4;
const SET_APART = 1.7;
const TIGHT = 1.6;

export interface Written {
  texts: string[];
  /** Figures stand in columns that could not be made out. */
  unsure: boolean;
  tables?: Row[][];
}

const dropBetween = (above: Row, below: Row) => (below.baseline - above.baseline) / Math.max(above.size, below.size);
const isAllBold = ({ cells }: Row) => cells.every(({ style }) => style.bold);
const covered = (cell: Phrase, { cells }: Row) => cells.filter((other) => sharedWidth(cell, other) > 0).length;

/** A line of a paragraph runs across the gap after the first column. A wrapped cell or a group's heading does not. */
function runsAcross({ cells: [cell] }: Row, model: Row): boolean {
  const [first, second] = model.cells;
  return Boolean(cell && first && second && cell.left < first.right && cell.right > second.left);
}

/** Words or years over the figures of a table that has already begun are the header of the next. */
function opensTable(row: Row, above: Row, amounts: readonly Row[]): boolean {
  const last = amounts.at(-1);
  if (!last || hasAmounts(row)) return false;
  const isOverFigures = (cell: Phrase) =>
    cell.left > (last.cells[0]?.right ?? 0) &&
    amounts
      .slice(-8)
      .every(({ cells }) => cells.every((other) => sharedWidth(cell, other) <= 0 || isFigure(other.text)));
  const names = row.cells.filter(
    (cell) => (isYear(cell.text) || /^[^\p{Ll}].*\p{L}{2}/u.test(cell.text)) && isOverFigures(cell),
  );
  const isOverColumn = names.some(
    (name) => sharedWidth(name, extentOf(last.cells.filter(({ text }) => isFigure(text)))) > 0,
  );
  return (
    isOverColumn &&
    (dropBetween(above, row) > SET_APART ||
      (names[0] === row.cells[0] && amounts.length > 1 && !names[0]?.text.startsWith('(')))
  );
}

/** A sentence with a gap in it is no header, nor is a title with a part at either margin. */
function startsTable({ cells }: Row, next: Row | undefined): boolean {
  const [first] = cells;
  if (cells.length < 2 || !next || !first) return cells.length > 1;
  const isOverHeader = !hasAmounts(next) && !next.tied && (next.cells[0]?.left ?? 0) > first.left + 10 * next.size;
  if (
    cells.length === 2 &&
    isOverHeader &&
    cells.every(({ text }) => text.length > 30) &&
    Math.abs((next.cells[0]?.left ?? 0) - (cells[1]?.left ?? 0)) > next.size
  )
    return false;
  return !cells.some((cell) => startsSmall(cell.text) && cell.text.length > 20 && covered(cell, next) > 1);
}

/** The index after the last row of the table that has its first row of several cells at `start`. */
function endOfTable(rows: readonly Row[], start: number): number {
  let model = rows[start] as Row;
  const amounts = hasAmounts(model) ? [model] : [];
  let end = start + 1;
  for (let index = end; index < rows.length; index++) {
    const [above, row, next] = [rows[index - 1] as Row, rows[index] as Row, rows[index + 1]];
    const drop = dropBetween(above, row);
    // The last cell of a row may run on below the others.
    const [first] = row.cells;
    const isLastCell =
      row.cells.length === 1 &&
      (first?.left ?? 0) > (rows[start]?.cells[0]?.right ?? 0) &&
      above.cells.some(({ order, leadsDown }) => leadsDown && order + 1 === first?.order);
    const isInCell = row.cells.length === 1 ? isLastCell || (row.tied && !runsAcross(row, model)) : false;
    if (drop > ROW_GAP || (!isInCell && !(row.tied && drop < SET_APART) && opensTable(row, above, amounts))) break;
    if (isInCell) end = index + 1;
    else if (row.cells.length > 1) {
      // A heading that stands apart starts another table, unless figures go on under it.
      if (index - end > 2 && !hasAmounts(row)) break;
      const isHeader = isAllBold(row) && !hasAmounts(row) && !model.cells.some(({ style }) => style.bold);
      if (isHeader && ((index > end && end - start > 1) || drop > 2 * TIGHT)) break;
      model = row;
      if (hasAmounts(row)) amounts.push(row);
      end = index + 1;
    } else if (runsAcross(row, model) && (model.cells[0]?.left ?? 0) < (row.cells[0]?.left ?? 0) + 4 * row.size) {
      const isLongLabel =
        amounts.length > 0 && next && hasAmounts(next) && covered(row.cells[0] as Phrase, model) < model.cells.length;
      if (!isLongLabel) break;
    } else if (
      index === end &&
      drop < TIGHT &&
      sharedWidth(
        extentOf(row.cells),
        extentOf(rows.slice(Math.max(start, index - 8), index).flatMap(({ cells }) => cells)),
      ) > 0
    )
      end++;
    else if (index - end > 4) break;
  }
  return end;
}

/** The index of the table's first row: the upper lines of a header may each have only one cell. */
function startOfTable(rows: readonly Row[], start: number, earliest: number): number {
  const model = rows[start] as Row;
  let first = start;
  while (first > earliest && start - first < 4) {
    const [row, below] = [rows[first - 1] as Row, rows[first] as Row];
    const drop = dropBetween(row, below);
    const { left } = extentOf(rows.slice(start, start + 8).flatMap(({ cells }) => cells));
    const cell = row.cells[0] as Phrase;
    const isOverCell =
      model.cells.length > 2 ||
      model.cells.some((other) => sharedWidth(cell, other) > 0.6 * Math.min(widthOf(cell), widthOf(other))) ||
      rows.slice(start + 1, start + 4).some(({ cells }) => cells.length > 2);
    const isOverValues = cell.left > left + 4 * row.size && !runsAcross(row, model) && isOverCell;
    const isInCell = below.tied && drop < SET_APART && !runsAcross(row, model) && !hasAmounts(model);
    if (!isInCell && drop > 0.9 && (drop > SET_APART || !isOverValues || row.size > 1.15 * model.size)) break;
    first--;
  }
  return first;
}

/** A form in boxes has a row of small captions, and under each its value or nothing. */
function captionedValues(rows: readonly Row[], index: number): string[] | undefined {
  const [above, captions, values, next] = [rows[index - 1], rows[index] as Row, rows[index + 1], rows[index + 2]];
  if (!values || captions.cells.length < 2 || dropBetween(captions, values) > 2.6) return undefined;
  const [caption, value] = [captions.cells[0] as Phrase, values.cells[0] as Phrase];
  const isLarger = values.size > 1.1 * captions.size;
  const isSetApart = isLarger || (value.style.font !== caption.style.font && !caption.style.bold && !value.style.bold);
  const isDrawnApart = Math.abs(value.order - caption.order) > captions.cells.length + 1;
  if (!(isSetApart || (isDrawnApart && values.cells.every(({ text }) => isFigure(text))))) return undefined;
  if (
    values.cells.length < 2 &&
    !isDrawnApart &&
    (value.style.bold || value.order !== (captions.cells.findLast(({ left }) => left < value.right)?.order ?? 0) + 1)
  )
    return undefined;
  // A table's header may have lines above it, and has more than one row below.
  const isAlike = (row: Row | undefined, model: Row) =>
    row &&
    Math.abs(dropBetween(model, row)) < ROW_GAP &&
    row.size === model.size &&
    row.cells[0]?.style.font === model.cells[0]?.style.font;
  if (isAlike(next, values) && next && (isSetApart || hasAmounts(next))) return undefined;
  if (
    above &&
    isAlike(above, captions) &&
    above.cells.length > 1 &&
    !hasAmounts(above) &&
    dropBetween(above, captions) < 2
  )
    return undefined;
  if (
    !captions.cells.every(
      ({ text, style }) =>
        !startsSmall(text) &&
        !/\p{L}{4}\.$/u.test(text) &&
        /\p{L}{2}/u.test(text) &&
        text.length < 60 &&
        isSameStyle(style, caption.style),
    )
  )
    return undefined;
  const texts = captions.cells.map(({ text }) => text);
  const used = new Set<number>();
  for (const cell of values.cells) {
    const place = captions.cells.findLastIndex(({ left }) => left < cell.left + 1.5 * values.size);
    const isInBox = cell.right < (captions.cells[place + 1]?.left ?? Infinity);
    if (place < 0 || !isInBox || used.has(place) || cell.style.font !== value.style.font) return undefined;
    used.add(place);
    texts[place] = `${texts[place]?.replace(/:$/, '')}: ${cell.text}`;
  }
  return texts;
}

/** Bars cost tokens, so a table gets them only if its rows would be ambiguous as plain words. */
function needsBars({ rows, isWrapped }: Grid): boolean {
  const width = rows[0]?.length ?? 0;
  if (width < 3) return isWrapped && rows.length > 1;
  const hasHole = (texts: string[], index: number) =>
    texts.slice(1).some(Boolean) && texts.slice(index === 0 ? 1 : 0).includes('');
  const hasPhrase = (texts: string[]) => texts.slice(1).some((text) => text.includes(' ') && !isFigure(text));
  return rows.length > 1 && (isWrapped || rows.some(hasHole) || rows.some(hasPhrase));
}

function writeTable(rows: readonly Row[], rules: Rules): Written {
  const grid = rows.length > 1 ? gridOf(rows, rules) : undefined;
  if (grid) {
    const write = needsBars(grid) ? markdownRow : (texts: string[]) => texts.filter(Boolean).join(' ');
    const isHeading = (texts: string[]) => !texts.slice(1).some(Boolean);
    return {
      texts: [...grid.titles, ...grid.rows.map((texts) => (isHeading(texts) ? (texts[0] ?? '') : write(texts)))],
      unsure: grid.unsure,
    };
  }
  const counts = rows.filter(hasAmounts).map(({ cells }) => cells.length);
  const unsure = counts.length >= 3 && new Set(counts).size > 1 && Math.max(...counts) >= 3;
  const hasProse =
    isRunningText(rows.map(({ cells }) => cells[0] as Phrase)) ||
    isRunningText(rows.map(({ cells }) => cells.at(-1) as Phrase));
  if (counts.length >= rows.length / 3 && !hasProse) return { texts: rows.map((row) => lineOf(row).text), unsure };
  // Without columns to go by, the order of drawing is the best guess at which lines belong together.
  const drawn = rows
    .flatMap((row) => row.cells.map((cell) => ({ cell, row })))
    .sort((a, b) => a.cell.order - b.cell.order);
  const text = drawn.map(({ cell, row }, index) => (drawn[index - 1]?.row === row ? ' ' : '\n') + cell.text).join('');
  return { texts: [text.slice(1)], unsure };
}

/** Where a table is drawn cell by cell, the drawing goes back up after each cell of several lines. */
function tieRows(rows: readonly Row[]): void {
  const drawn: { cell: Phrase; index: number }[] = [];
  for (let index = 0; index < rows.length; index++)
    for (const cell of (rows[index] as Row).cells) drawn.push({ cell, index });
  drawn.sort((a, b) => a.cell.order - b.cell.order);
  let before = drawn[0];
  for (const next of drawn) {
    if (before && next.index < before.index && next.cell.left >= before.cell.right - 1) {
      for (const row of rows.slice(next.index + 1, before.index + 1)) row.tied = true;
    }
    before = next;
  }
}

/** The text of a region, line by line. */
export function writeRows(given: readonly Row[], rules: Rules): Written {
  const isPlain = ({ cells }: Row, index: number) =>
    cells.length === 1 && (cells[0]?.order ?? 0) >= (given[index - 1]?.cells[0]?.order ?? 0);
  if (given.every(isPlain)) return { texts: given.map((row) => lineOf(row).text), unsure: false };

  tieRows(given);
  const rows: Row[] = [];
  for (let index = 0; index < given.length; index++) {
    const row = given[index] as Row;
    const pairs = row.cells.length > 1 && captionedValues(given, index);
    if (pairs) index++;
    rows.push(
      pairs
        ? { ...row, cells: [{ ...(row.cells[0] as Phrase), ...extentOf(row.cells), text: pairs.join('\n') }] }
        : row,
    );
  }

  const written: Required<Written> = { texts: [], unsure: false, tables: [] };
  let done = 0;
  const writeLinesUpTo = (end: number) => {
    while (done < end) {
      // The lines of two texts that stand side by side, and are not level, would alternate.
      const from = done++;
      while (done < end && rows[done]?.tied) done++;
      const lines = rows.slice(from, done).map(lineOf);
      for (const { text } of lines.sort((a, b) => a.order - b.order)) written.texts.push(text);
    }
  };
  for (let index = 0; index < rows.length; index++) {
    if (!startsTable(rows[index] as Row, rows[index + 1])) continue;
    const end = endOfTable(rows, index);
    writeLinesUpTo(startOfTable(rows, index, done));
    const table = rows.slice(done, end);
    const parting = tablesSideBySide(table, rules);
    const parts = parting?.sides?.map((side) => writeRows(side, rules));
    if (parting && !parts) written.unsure = true;
    for (const { texts, unsure, tables = [] } of parts ?? [{ ...writeTable(table, rules), tables: [table] }]) {
      // Without an empty line, the second table's header would read as a row of the first.
      if (parts && texts !== parts[0]?.texts) written.texts.push('');
      written.tables.push(...tables);
      for (const text of texts) written.texts.push(text);
      written.unsure ||= unsure;
    }
    done = end;
    index = end - 1;
  }
  writeLinesUpTo(rows.length);
  return written;
}
