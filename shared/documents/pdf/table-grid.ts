// From the printed lines of a table to its rows and columns: one header, and each wrapped cell whole.
import { sumOf } from '../../numbers.ts';
import { type Extent, extentOf, middleOf, type Rules, sharedWidth, widthOf } from './boxes.ts';
import { headerOf, isRuledBetween, placesOf } from './table-header.ts';
import type { Phrase, Row } from './types.ts';
import { endsOpen, isFigure, isRunningText, isWordy, isYear, joinLines, startsSmall } from './wording.ts';

const MOST_CELLS = 5000;
const MOST_COLUMNS = 60;
const MOST_HEADER_LINES = 12;
/** The labels of a chart also stand apart, but fill less of the grid that they would make. */
const LEAST_FILLED = 0.4;
/** In font sizes, from one baseline to the next. Cells that are centred in their row are half a line apart. */
const HALF_LINE = 0.85;
const LEADING = 1.6;

export interface Grid {
  /** Lines of the header that hold for the whole table. */
  titles: string[];
  rows: string[][];
  /** Some cell has several lines. */
  isWrapped: boolean;
  unsure: boolean;
}

/** The lines in each column of a row. */
type Cells = Phrase[][];

/** It has figures after its first cell, and not only the years of a header. */
export const hasAmounts = ({ cells }: Row): boolean =>
  cells.some(({ text }, index) => index > 0 && isFigure(text) && !isYear(text));

/**
 * Cells that overlap are one column, unless that would give a row two cells in it. Narrow ones come first, so that a
 * cell which spans several columns finds them there.
 */
function columnsOf(rows: readonly Row[]): Extent[] {
  const cells = rows.flatMap(({ cells }, row) =>
    cells.map(({ left, right }) => ({ left, right, rows: 1n << BigInt(row) })),
  );
  let columns: typeof cells = [];
  for (const cell of cells.sort((a, b) => widthOf(a) - widthOf(b))) {
    const parts = columns.filter((column) => sharedWidth(column, cell) > 0);
    let taken = cell.rows;
    let isSpanning = false;
    for (const part of parts) {
      isSpanning ||= (taken & part.rows) !== 0n;
      taken |= part.rows;
    }
    if (isSpanning) continue;
    const [first] = parts;
    if (parts.length > 1) columns = columns.filter((column) => column === first || !parts.includes(column));
    if (first) Object.assign(first, extentOf([cell, ...parts]), { rows: taken });
    else columns.push(cell);
  }
  return columns.sort((a, b) => a.left - b.left).map(({ left, right }) => ({ left, right }));
}

/** A line in the middle of a tall, bold header may hold a number among its many words, as in "Section / 104 / Orders". */
function isInsideHeader(row: Row, next: Row | undefined): boolean {
  const isMostlyWords = ({ cells }: Row) =>
    cells.length > 3 &&
    cells.every(({ style }) => style.bold) &&
    cells.filter(({ text }) => isFigure(text)).length < cells.length / 3;
  return next !== undefined && isMostlyWords(row) && isMostlyWords(next);
}

/** How many of the rows are the header: those down to the first that names the first column, and its further lines. */
function headerLength(rows: readonly Row[], rules: Rules): number {
  const firstAmounts = rows.findIndex((row, index) => hasAmounts(row) && !isInsideHeader(row, rows[index + 1]));
  // The first row's wrapped cells may start above its figures.
  const rowStart = rows.findLastIndex(({ tied }, index) => index <= firstAmounts && !tied);
  const limit =
    firstAmounts < 0
      ? rows.length - 1
      : rowStart > 0 && firstAmounts - rowStart < 4 && !rows[rowStart]?.cells.every(({ style }) => style.bold)
        ? rowStart
        : firstAmounts;
  const body = rows.slice(limit).filter(({ cells }) => cells.length > 1);
  const labels = extentOf((body.length > 0 ? body : rows).map(({ cells }) => cells[0] as Phrase));
  const left = Math.min(...rows.map(({ cells }) => cells[0]?.left ?? 0));
  const isLabel = (cell: Phrase) =>
    cell.left < Math.max(left + 2 * cell.style.size, Math.min(middleOf(labels), left + 12 * cell.style.size));
  let length = 0;
  let corner: Phrase | undefined;
  for (const [index, row] of rows.slice(0, Math.min(limit, MOST_HEADER_LINES)).entries()) {
    if (
      row.cells.some(
        (cell) =>
          cell.text.length > 45 &&
          !cell.style.bold &&
          cell.left > left + 2 * row.size &&
          (firstAmounts < 0 || cell.left > labels.right),
      )
    )
      break;
    const [above, first] = [rows[index - 1], row.cells[0] as Phrase];
    const label = isLabel(first) ? first : undefined;
    const upper = above?.cells.find((cell) => sharedWidth(cell, first) > 0);
    if (
      corner?.style.bold &&
      upper?.style.bold &&
      !first.style.bold &&
      firstAmounts !== index + 1 &&
      isRuledBetween(upper, first, rules)
    )
      break;
    if (above && corner) {
      const drop = (row.baseline - above.baseline) / row.size;
      const isSameCell =
        !label ||
        label.order === corner.order + 1 ||
        (label.style.bold && corner.style.bold) ||
        startsSmall(label.text) ||
        label.text.startsWith('(');
      const isCutOff =
        drop > LEADING ||
        (corner.style.bold && !row.cells.some(({ style }) => style.bold)) ||
        (label && isRuledBetween(corner, label, rules));
      if (
        drop > HALF_LINE &&
        length > 0 &&
        (firstAmounts < 0 ? !corner.style.bold || isCutOff : label && (!isSameCell || isCutOff))
      )
        break;
    }
    corner = label ?? corner;
    const isSecondLine = label && index === length && above && row.baseline - above.baseline < HALF_LINE * row.size;
    if (!label || row.cells.length > 1 || isSecondLine) length = index + 1;
  }
  return length;
}

/** Each line's cells by column. Nothing, where two share a column or a figure spans two: the columns are in doubt. */
function linesByColumn(rows: readonly Row[], columns: readonly Extent[]): Cells[] | undefined {
  const lines: Cells[] = [];
  for (const { cells } of rows) {
    const line: Cells = columns.map(() => []);
    for (const cell of cells) {
      const [
        place = Math.max(
          0,
          columns.findLastIndex(({ left }) => left < cell.left),
        ),
        another,
      ] = placesOf(cell, columns);
      const isCentredTitle = cells.length === 1 && another !== undefined && cell.left > (columns[place]?.left ?? 0) + 2;
      if (isCentredTitle && !isFigure(cell.text)) {
        line[0] = [cell];
        continue;
      }
      const before = line[place]?.[0];
      if (another !== undefined && isFigure(cell.text)) return undefined;
      if (before && isFigure(before.text) && isFigure(cell.text)) return undefined;
      line[place] = [before ? { ...before, text: `${before.text} ${cell.text}`, right: cell.right } : cell];
    }
    lines.push(line);
  }
  return lines;
}

const firstOf = (cells: Cells) => cells.find(({ length }) => length > 0)?.[0] as Phrase;

function append(row: Cells, more: Cells): void {
  for (const [place, lines] of more.entries()) row[place]?.push(...lines);
}

/** The runs of lines that `goesOn` holds together. */
function runsOf(lines: readonly Cells[], goesOn: (index: number) => unknown): Cells[][] {
  const runs: Cells[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0 && goesOn(index)) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** No row has figures on two of its lines, unless they stand among words. */
function canBeOneRow(run: readonly Cells[]): boolean {
  const isEntry = ([label, ...values]: Cells) =>
    label?.[0] && !startsSmall(label[0].text) && values.some(([value]) => value && isFigure(value.text));
  if (run.filter(isEntry).length > 1) return false;
  return (run[0] ?? []).every((_, place) => {
    const texts = run.flatMap((line) => line[place]?.[0]?.text ?? []);
    const figures = texts.filter(isFigure).length;
    return figures < 2 || figures < texts.length / 2;
  });
}

/** Joins the lines that a box around them, or the order of drawing, shows to be one row. Says whether all are settled. */
function certainRows(
  lines: readonly Cells[],
  printed: readonly Row[],
  rules: Rules,
): { rows: Cells[]; areWhole: boolean } {
  const isRuledOff = lines.map((line, index) => {
    const [above, first] = [printed[index - 1], firstOf(line)];
    const between = above ? rules.level.between(above.baseline, first.baseline - first.style.size / 2) : [];
    return between.some(
      (rule) =>
        sharedWidth(rule, first) > 0 &&
        (rule.left < first.left - 1 || rule.right > first.right + 3) &&
        !above?.cells.some((cell) => rule.left > cell.left - 1 && rule.right < cell.right + 3),
    );
  });
  const boxes = runsOf(lines, (index) => !isRuledOff[index]);
  const hasUprights = printed.some(
    ({ cells: [first, second] }) => first && second && rules.isUprightBetween(first, second),
  );
  const areWhole = hasUprights && boxes.length > 1 && boxes.every(canBeOneRow);
  const runs = areWhole ? boxes : runsOf(lines, (index) => printed[index]?.tied && !isRuledOff[index]);
  // A table that is drawn column by column is all one run too.
  const isByColumns = (run: Cells[]) =>
    run.filter((line) => line.filter(({ length }) => length > 0).length > 1).length >
      0.8 * printed.filter(({ cells }) => cells.length > 1).length &&
    !(run[0] ?? []).some((_, place) => isRunningText(run.flatMap((line) => line[place] ?? [])));
  const rows = runs.flatMap((run) => {
    if (run.length === 1 || !canBeOneRow(run) || (!areWhole && isByColumns(run))) return run;
    const [row = [], ...more] = run;
    for (const line of more) append(row, line);
    return [row];
  });
  return { rows, areWhole };
}

/** Joins each part to the row above it where it only continues that row's cells. */
function likelyRows(parts: readonly Cells[], columns: readonly Extent[], rules: Rules): Cells[] {
  const labels = parts.flatMap(([first = []]) => first);
  const firstValue = parts
    .flatMap((part) => part.slice(1).flat())
    .reduce((least, { order }) => Math.min(least, order), Infinity);
  const isDrawnByColumns =
    labels.length > 2 && labels.filter(({ order }) => order < firstValue).length > 0.9 * labels.length;
  const isDrawnNext = (above: Phrase, below: Phrase) =>
    !isDrawnByColumns && above.leadsDown && below.order - above.order <= 2 && below.order > above.order;

  /** Whether the words, or the order of drawing and a full line, show that the line goes on from the cell above. */
  const wraps = (cell: Phrase[], line: Phrase, place: number) => {
    const [first, above] = [cell[0] as Phrase, cell.at(-1) as Phrase];
    if (above.text.endsWith(':') || above.style.bold !== line.style.bold) return false;
    if (endsOpen(above.text) || (startsSmall(line.text) && !startsSmall(first.text))) return true;
    // The items under a group's heading are indented, and have more room above them than a further line has.
    if (line.left > above.left + 2 && line.baseline - above.baseline > 1.3 * line.style.size) return false;
    const wordWidth = (widthOf(line) * (`${line.text} `.indexOf(' ') + 1)) / line.text.length;
    const next = columns[place + 1]?.left ?? Infinity;
    const room = Math.max(columns[place]?.right ?? 0, above.left + 0.7 * (next - above.left));
    return isDrawnNext(above, line) && above.right + wordWidth > room;
  };

  const continues = (row: Cells, part: Cells) => {
    const shared = part.flatMap(([below], place) => {
      const cell = row[place] ?? [];
      const above = cell.at(-1);
      return below && above ? { below, above, cell, place } : [];
    });
    const isParted = ({ above, below, cell }: (typeof shared)[number]) =>
      (isFigure(below.text) && cell.every(({ text }) => isFigure(text))) || isRuledBetween(above, below, rules);
    if (shared.some(isParted)) return false;
    const [leftmost] = shared;
    const first = firstOf(part);
    // A cell that is not the first may hold several paragraphs.
    if (
      leftmost?.below === first &&
      leftmost.place > 0 &&
      (isDrawnNext(leftmost.above, first) ||
        (!isDrawnByColumns && first.order === leftmost.above.order + 2 && /^• /.test(first.text))) &&
      part.flat().length === part[leftmost.place]?.length
    )
      return true;
    if (shared.some(({ above, below }) => below.baseline - above.baseline > LEADING * below.style.size)) return false;
    const lowest = Math.max(...row.map((cell) => cell.at(-1)?.baseline ?? 0));
    const highest = Math.min(...part.map(([line]) => line?.baseline ?? Infinity));
    if (highest - lowest < HALF_LINE * first.style.size) return true;
    if (!leftmost) return false;
    if (leftmost.place === 0) return wraps(leftmost.cell, leftmost.below, 0);
    if (part[0]?.length) return false;
    // A line without a label is a row of its own only if it fills all the other columns.
    const isWhole = shared.length > 1 && shared.length >= columns.length - 1;
    return !isWhole || shared.some(({ cell, below, place }) => wraps(cell, below, place));
  };

  const rows: Cells[] = [];
  for (const part of parts) {
    const row = rows.at(-1);
    if (row && continues(row, part)) append(row, part);
    else rows.push(part);
  }
  return rows;
}

/** A label that is merged down has no rule under it where the cells beside it have. It is repeated in each of its rows. */
function repeatMergedLabels(rows: readonly Cells[], labels: Extent, rules: Rules): void {
  if (!rows.some(([label]) => label?.length === 0)) return;
  const sharesLabel = (index: number) => {
    const [above, below] = [rows[index - 1], rows[index]].map((row) => row?.slice(1).flat()[0]);
    const between = above && below ? rules.level.between(above.baseline, below.baseline - below.style.size / 2) : [];
    const starts = between.map(({ left }) => left);
    return (
      between.length > 0 &&
      Math.min(...starts) >= labels.right &&
      rules.isUprightBetween({ ...(below as Phrase), right: labels.right }, below as Phrase)
    );
  };
  for (const run of runsOf(rows, sharesLabel)) {
    const label = run.flatMap(([lines = []]) => lines);
    if (run.length > 1 && run.some(([lines]) => lines?.length === 0)) for (const row of run) row[0] = label;
  }
}

/** Running text that goes on from row to row stands beside a table, and is no part of it. */
function cutsSentences(rows: readonly Cells[]): boolean {
  const cuts = rows.filter((row, index) =>
    row.some(([below], place) => {
      const above = rows[index - 1]?.[place]?.at(-1);
      return above && below?.order === above.order + 1 && startsSmall(below.text) && isWordy(above) && isWordy(below);
    }),
  );
  return cuts.length > Math.max(1, rows.length / 5);
}

/** Nothing, where the rows make no grid. */
export function gridOf(rows: readonly Row[], rules: Rules): Grid | undefined {
  if (sumOf(rows, ({ cells }) => cells.length) > MOST_CELLS || rows.some(({ cells }) => cells.length > MOST_COLUMNS))
    return undefined;
  let length = headerLength(rows, rules);
  // A header does not end in the middle of a row.
  const isAllTied = rows.slice(length + 1).every(({ tied }) => tied);
  const [top, next] = [rows[length - 1], rows[length]];
  if (
    top &&
    next?.tied &&
    (!isAllTied || !rows.some(hasAmounts)) &&
    top.cells[0]?.style.bold === next.cells[0]?.style.bold &&
    !hasAmounts(next) &&
    !rows.some(hasAmounts)
  )
    length = 0;
  if (!rows.slice(length).some(({ cells }) => cells.length > 1)) length = 0;
  const [header, body] = [rows.slice(0, length), rows.slice(length)];
  const columns = columnsOf(body.filter(({ cells }) => cells.length > 1));
  if (columns.length > MOST_COLUMNS) return undefined;
  const { titles, names, unsure } = headerOf(header, columns, rules);
  const lines = linesByColumn(body, columns);
  if (!lines) return undefined;
  const { rows: parts, areWhole } = certainRows(lines, body, rules);
  const whole = areWhole ? parts : likelyRows(parts, columns, rules);
  if (cutsSentences(whole)) return undefined;
  if (columns[0]) repeatMergedLabels(whole, columns[0], rules);
  const texts = whole.map((cells) => cells.map((cell) => joinLines(cell.map(({ text }) => text))));
  const named = names.some(Boolean) ? [names, ...texts] : texts;
  // Values that do not line up, as on the bars of a chart, still go with their names if every row has one for each.
  const valuesIn = (row: string[]) => row.slice(1).filter(Boolean);
  const isComplete =
    valuesIn(names).length > 1 &&
    names.slice(1).includes('') &&
    new Set(texts.map((row) => row.map((text) => Number(!text)).join(''))).size > 2 &&
    texts.every((row) => [0, valuesIn(names).length].includes(valuesIn(row).length));
  const all = isComplete ? named.map((row) => [row[0] ?? '', ...valuesIn(row)]) : named;
  const filled = all.map((row) => row.filter(Boolean).length).filter((count) => count > 1);
  const isNamed = isComplete || (names.slice(1).every(Boolean) && columns.length > 2);
  if (
    !isNamed &&
    sumOf(filled, (count) => count) <= LEAST_FILLED * columns.length * filled.length + 1 &&
    columns.length > 3
  )
    return undefined;
  const isWrapped =
    whole.some((cells) => cells.slice(1).some(({ length }) => length > 1)) || header.length - titles.length > 1;
  return { titles, rows: all, isWrapped, unsure };
}
