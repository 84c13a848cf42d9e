// Divides a page into the regions that are read one after the other, each of them row by row.
//
// A gap that runs down the page lies either between columns of text, which are read one after the other, or between
// the columns of a table, which are read across. The words on its two sides and the order of drawing tell which.
import { extentOf, middleOf, type Rules, sharedWidth } from './boxes.ts';
import { rowsOf } from './rows.ts';
import type { Phrase, Row } from './types.ts';
import { isBullet, isFigure, isListMark, isRunningText, isWordy } from './wording.ts';

/** These bound the work on a page of countless labels. */
const MOST_GAPS = 16;
const MOST_DEPTH = 10;
/** In lines. No cell of a table is this tall beside another. */
const TALLER_THAN_CELLS = 15;
const PARAGRAPH = 5;
/** In font sizes. */
const NEXT_ROW = 3;
/** The share of a page's height at its top and its bottom in which headers and footers stand. */
const MARGIN = 0.12;
const RUNNING_PARTS = 8;

/** Rows that a gap runs through, from the first to the last index. */
interface Span {
  first: number;
  last: number;
  /** Each line is drawn across the gap before the next. */
  byLines: boolean;
}

function phrasesIn(rows: readonly Row[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (const { cells } of rows) for (const cell of cells) phrases.push(cell);
  return phrases;
}

const inDrawingOrder = (phrases: readonly Phrase[]) => phrases.toSorted((a, b) => a.order - b.order);
const jumpsUp = (from: Phrase, to: Phrase) =>
  from.baseline - to.baseline > 0.7 * Math.max(from.style.size, to.style.size);

/** Where a gap between columns may be: beside lines that are drawn one below the other, or between two lines of words. */
function likelyGaps(rows: readonly Row[], drawn: readonly Phrase[]): number[] {
  const votes = new Map<number, { x: number; count: number }>();
  const vote = (x: number, count: number) => {
    const key = Math.round(x / 3);
    votes.set(key, { x: votes.get(key)?.x ?? x, count: count + (votes.get(key)?.count ?? 0) });
  };
  // A short way back up, next to a row of many cells, only leads to the top of the next cell.
  const isInTable = (from: Phrase, to: Phrase) => {
    const reach = NEXT_ROW * to.style.size;
    return (
      from.baseline - to.baseline < PARAGRAPH * to.style.size &&
      rows.some(
        ({ baseline, cells }) => cells.length > 3 && baseline > to.baseline - reach && baseline < from.baseline + reach,
      )
    );
  };
  let hasColumns = false;
  for (let index = 1; index < drawn.length; index++) {
    const before = drawn[index - 1] as Phrase;
    const phrase = drawn[index] as Phrase;
    hasColumns ||= jumpsUp(before, phrase) && !isInTable(before, phrase);
    const isBeside =
      before.right < phrase.left && Math.abs(phrase.baseline - before.baseline) < 1.5 * phrase.style.size;
    if (isBeside && isWordy(phrase) && isWordy(before)) vote(phrase.left - 1, 1);
  }
  const whole = extentOf(drawn);
  const extent = { left: Infinity, right: -Infinity };
  for (let index = 0, from = 0; hasColumns && index < drawn.length; index++) {
    const phrase = drawn[index] as Phrase;
    const next = drawn[index + 1];
    extent.left = Math.min(extent.left, phrase.left);
    extent.right = Math.max(extent.right, phrase.right);
    const drop = next ? (next.baseline - phrase.baseline) / next.style.size : 0;
    if (next && !jumpsUp(phrase, next) && drop < NEXT_ROW && (drop < 0.5 || sharedWidth(extent, next) > 0)) continue;
    if (extent.left > whole.left + 20) vote(extent.left - 1, index + 1 - from);
    if (extent.right < whole.right - 20) vote(extent.right + 1, index + 1 - from);
    from = index + 1;
    extent.left = Infinity;
    extent.right = -Infinity;
  }
  return [...votes.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_GAPS)
    .map(({ x }) => x);
}

/** The smallest spans that do not cut through lines which are drawn one after the other on one side of the gap. */
function spansAt(
  x: number,
  rows: readonly Row[],
  drawn: readonly Phrase[],
  rowOf: ReadonlyMap<Phrase, number>,
): Span[] {
  const isCrossed = rows.map(({ cells }) => cells.some(({ left, right }) => left < x && right > x));
  const reach = rows.map((_, index) => index);
  let before: Phrase | undefined;
  for (const phrase of drawn) {
    const to = rowOf.get(phrase) ?? 0;
    const from = before && before.left < x === phrase.left < x ? (rowOf.get(before) ?? 0) : to;
    if (to > (reach[from] ?? 0)) reach[from] = to;
    before = phrase;
  }
  // A few short lines leave a gap within a column. It shows by the longer line next to them, which has a neighbour too.
  const goesOnAcross = (outer: Row | undefined, inner: Row | undefined) => {
    const crossing =
      outer &&
      outer.cells.filter(({ text }) => !isListMark(text)).length > 1 &&
      outer.cells.find(({ left, right }) => left < x && right > x);
    return (
      crossing &&
      inner?.cells.some(
        (cell) => Math.abs(cell.order - crossing.order) === 1 && Math.abs(cell.left - crossing.left) < 2,
      )
    );
  };
  const spans: Span[] = [];
  for (let first = 0; first < rows.length; first++) {
    if (isCrossed[first]) continue;
    let [last, end] = [first, reach[first] ?? 0];
    while (last < end && !isCrossed[last + 1]) end = Math.max(end, reach[++last] ?? 0);
    if (!goesOnAcross(rows[first - 1], rows[first]) && !goesOnAcross(rows[last + 1], rows[last]))
      spans.push({ first, last, byLines: first === last });
    first = last;
  }
  return spans;
}

/** The rows' phrases on one side of the gap, for each row that has any. */
function sideOf(rows: readonly Row[], isOnSide: (phrase: Phrase) => boolean): Phrase[][] {
  return rows.map(({ cells }) => cells.filter(isOnSide)).filter((cells) => cells.length > 0);
}

/** Those of the lines that are beside the others, not above or below them all. */
function beside(lines: Phrase[][], others: Phrase[][]): Phrase[][] {
  const [top, bottom] = [others[0]?.[0], others.at(-1)?.[0]];
  if (!top || !bottom) return [];
  const reach = 2 * top.style.size;
  return lines.filter(
    ([first]) => first && first.baseline > top.baseline - reach && first.baseline < bottom.baseline + reach,
  );
}

const ends = (lines: Phrase[][]) => lines.map((cells) => cells.at(-1) as Phrase);
const starts = (lines: Phrase[][]) =>
  lines.map((cells) => (cells[1] && isListMark(cells[0]?.text ?? '') ? cells[1] : (cells[0] as Phrase)));
const shareOf = <Item>(items: readonly Item[], test: (item: Item) => unknown) =>
  items.filter(test).length / (items.length || 1);

/** Whether the two sides of a gap are read one after the other. `amongRows` says that a table's rows may adjoin them. */
function areColumns(rows: readonly Row[], x: number, amongRows: boolean, isRuled: boolean): boolean {
  const [left, right] = [sideOf(rows, (phrase) => phrase.left < x), sideOf(rows, (phrase) => phrase.left >= x)];
  const fewer = Math.min(left.length, right.length);
  if (fewer === 0 || (amongRows && fewer < PARAGRAPH)) return false;
  const [nearLeft, nearRight] = [beside(left, right), beside(right, left)];
  if (nearLeft.length === 0 || nearRight.length === 0) return false;
  if (shareOf(left, (cells) => cells.length === 1 && isListMark(cells[0]?.text ?? '')) > 0.7) return false;
  const level = (left.length + right.length - rows.length) / fewer;
  const [leftRuns, rightRuns] = [isRunningText(ends(nearLeft)), isRunningText(starts(nearRight))];
  if (amongRows) {
    if (fewer >= (isRuled ? 2 : 1) * TALLER_THAN_CELLS && (leftRuns || rightRuns)) return true;
    return !isRuled && ((leftRuns && rightRuns) || (level < 0.5 && fewer > PARAGRAPH));
  }
  if (leftRuns && rightRuns) return true;
  // A label beside its paragraph, or an amount at the end of one, is drawn where it is read.
  if (fewer === 1 && level === 1) {
    const row = rows.find(({ cells }) => cells.some((cell) => cell.left < x) && cells.some((cell) => cell.left >= x));
    const at = row?.cells.findIndex((cell) => cell.left >= x) ?? 0;
    if (row?.cells[at]?.order === (row?.cells[at - 1]?.order ?? 0) + 1) return false;
  }
  if (level < 0.75) return true;
  // Amounts that stand each at the end of an entry are no chart's axis, however wordy the entries are.
  const areAmounts = shareOf(starts(right), ({ text }) => isFigure(text)) > 0.7 && right.length < 0.8 * nearLeft.length;
  if (leftRuns || rightRuns) return !areAmounts;
  const areLists = [left, right].every(
    (side) => shareOf(side, ([first]) => isListMark(first?.text.split(' ')[0] ?? '')) > 0.3,
  );
  const areTables =
    shareOf(left, (cells) => cells.length > 1 && isFigure(cells.at(-1)?.text ?? '')) > 0.5 &&
    shareOf(right, (cells) => cells.length > 1 && /\p{L}{2}/u.test(cells[0]?.text ?? '')) > 0.5;
  const areIndexes = [left, right].every(
    (side) => shareOf(side, (cells) => /\p{L}.* \d+$/u.test(cells.at(-1)?.text ?? '')) > 0.5,
  );
  return areLists || areTables || areIndexes || (fewer >= TALLER_THAN_CELLS && level < 0.95);
}

/** Whether another row of a table is drawn just before or after these rows: one with a cell that lines up with theirs. */
function isAmongCells(rows: readonly Row[], x: number, drawn: readonly Phrase[]): boolean {
  const [top, bottom] = [rows[0] as Row, rows.at(-1) as Row];
  const own = inDrawingOrder(phrasesIn(rows));
  const { left } = extentOf(own.filter((phrase) => phrase.left >= x));
  const [from, to] = [drawn.indexOf(own[0] as Phrase), drawn.indexOf(own.at(-1) as Phrase)];
  const reach = 2 * NEXT_ROW * top.size;
  const [before, after] = [drawn[from - 1], drawn[to + 1]];
  if (before && before.left >= left - 2 && before.baseline < top.baseline && before.baseline > top.baseline - reach)
    return true;
  if (!after || after.left >= x || after.baseline < bottom.baseline || after.baseline > bottom.baseline + reach)
    return false;
  return drawn
    .slice(to + 2, to + 2 + TALLER_THAN_CELLS)
    .some((other) => Math.abs(other.left - left) < 2 && Math.abs(other.baseline - after.baseline) < top.size);
}

/** An upright rule runs down near the gap, and a level one crosses it. */
function isInGrid(rows: readonly Row[], x: number, rules: Rules): boolean {
  const [first, last] = [rows[0] as Row, rows.at(-1) as Row];
  const middle = (first.baseline + last.baseline) / 2 - first.size / 3;
  const upright = rules.upright.find(
    ({ left, top, bottom }) => Math.abs(left - x) < NEXT_ROW * first.size && top < middle && bottom > middle,
  );
  if (!upright) return false;
  const near = rules.level.between(first.baseline - NEXT_ROW * first.size, last.baseline + NEXT_ROW * last.size);
  const covering = (at: number) => near.filter(({ left, right }) => left < at && right > at);
  return covering(upright.left - 5).some(
    (one) =>
      one.top > upright.top - 2 &&
      one.top < upright.bottom + 2 &&
      covering(upright.right + 5).some((other) => Math.abs(one.top - other.top) < 1),
  );
}

/** The spans at this gap that hold two columns. */
function columnsAt(
  x: number,
  rows: readonly Row[],
  drawn: readonly Phrase[],
  spans: readonly Span[],
  rules: Rules,
): Span[] {
  const rowsIn = ({ first, last }: Span) => rows.slice(first, last + 1);
  const isRuledUnder = (index: number) => {
    const [above, below] = [rows[index], rows[index + 1]];
    return Boolean(
      above &&
        below &&
        rules.level.between(above.baseline, below.baseline).some(({ left, right }) => left < x + 10 && right > x - 10),
    );
  };
  const adjoin = (above: Span | undefined, below: Span | undefined) => {
    const [last, first] = [above && rows[above.last], below && rows[below.first]];
    return Boolean(
      last &&
        first &&
        above?.last === (below?.first ?? 0) - 1 &&
        first.baseline - last.baseline < (isRuledUnder(above?.last ?? 0) ? 2 : 1) * NEXT_ROW * first.size,
    );
  };
  const hasBothSides = (span: Span | undefined) =>
    span &&
    rowsIn(span).some(({ cells }) => (cells[0]?.left ?? x) < x) &&
    rowsIn(span).some(({ cells }) => (cells.at(-1)?.left ?? 0) >= x);

  const found: Span[] = [];
  for (let index = 0; index < spans.length; index++) {
    const span = spans[index] as Span;
    if (!hasBothSides(span) || (span.last - span.first < 2 * TALLER_THAN_CELLS && isInGrid(rowsIn(span), x, rules)))
      continue;
    if (!span.byLines) {
      const [above, below] = [spans[index - 1], spans[index + 1]];
      const isAtWideRow = [span.first - 1, span.last + 1].some((at, end) => {
        const [row, own] = [rows[at], rows[end ? span.last : span.first]];
        const isWide =
          row &&
          (row.cells.length > 2 ||
            (row.cells.length === 2 && !isListMark(row.cells[0]?.text ?? '') && span.last - span.first < PARAGRAPH));
        return isWide && own && Math.abs(row.baseline - own.baseline) < NEXT_ROW * row.size;
      });
      const amongRows =
        isAtWideRow ||
        isAmongCells(rowsIn(span), x, drawn) ||
        Boolean((adjoin(above, span) && hasBothSides(above)) || (adjoin(span, below) && hasBothSides(below)));
      if (areColumns(rowsIn(span), x, amongRows, isRuledUnder(span.first - 1) || isRuledUnder(span.last)))
        found.push(span);
    }
    if (!span.byLines) continue;
    // Lines that are drawn across the gap are a table's, unless both sides are running text.
    const run = { ...span };
    for (let next = spans[index + 1]; next && adjoin(run, next) && !isRuledUnder(run.last); next = spans[index + 1]) {
      if (
        next.last - next.first > 2 &&
        hasBothSides(next) &&
        sideOf(rowsIn(next), ({ left }) => left >= x).length > 2 &&
        sideOf(rowsIn(next), ({ left }) => left < x).length > 2
      )
        break;
      run.last = next.last;
      index++;
    }
    if (run.last - run.first < 2) continue;
    const [left, right] = [sideOf(rowsIn(run), ({ left }) => left < x), sideOf(rowsIn(run), ({ left }) => left >= x)];
    const isAllText = (side: Phrase[][]) =>
      shareOf(
        side.flat().filter(({ text }) => !isBullet(text)),
        isWordy,
      ) > 0.6;
    if (
      Math.min(left.length, right.length) >= 3 &&
      isAllText(left) &&
      isAllText(right) &&
      isRunningText(ends(left)) &&
      isRunningText(starts(right))
    ) {
      found.push(run);
    }
  }
  return found;
}

/** Each line is alone in its row, and was drawn after the one above. Most pages are like this. */
const isOneColumn = (rows: readonly Row[]) =>
  rows.every(
    ({ cells }, index) =>
      cells.length === 1 && (index === 0 || isNextBelow(rows[index - 1]?.cells[0] as Phrase, cells[0] as Phrase)),
  );

const isNextBelow = (above: Phrase, below: Phrase) =>
  below.order > above.order && (below.left < above.right || below.baseline - above.baseline > above.style.size);

function divide(rows: Row[], rules: Rules, depth: number): Row[][] {
  if (rows.length < 2 || depth > MOST_DEPTH || isOneColumn(rows)) return [rows];
  const drawn = inDrawingOrder(phrasesIn(rows));
  const gaps = likelyGaps(rows, drawn);
  if (gaps.length === 0) return [rows];
  const rowOf = new Map<Phrase, number>();
  for (const [index, { cells }] of rows.entries()) for (const cell of cells) rowOf.set(cell, index);

  let best: (Span & { x: number }) | undefined;
  for (const x of gaps) {
    for (const span of columnsAt(x, rows, drawn, spansAt(x, rows, drawn, rowOf), rules)) {
      if (!best || span.last - span.first > best.last - best.first) best = { ...span, x };
    }
    if (best && best.last - best.first === rows.length - 1) break;
  }
  if (!best) return [rows];
  const { x } = best;
  let { first, last } = best;
  // A heading over the second column, or the end of the first, may be drawn apart from its column.
  const isNear = (index: number) =>
    (rows[index + 1]?.baseline ?? Infinity) - (rows[index]?.baseline ?? -Infinity) <
    NEXT_ROW * (rows[index]?.size ?? 0);
  const start = extentOf(phrasesIn(rows.slice(first, last + 1)).filter(({ left }) => left >= x)).left;
  const startsSecond = (cell: Phrase | undefined) => cell && cell.left >= x && cell.left < start + 2 * cell.style.size;
  while (isNear(first - 1) && startsSecond(rows[first - 1]?.cells[0])) first--;
  while (
    isNear(last) &&
    rows[last]?.cells.every(({ right }) => right < x) &&
    rows[last + 1]?.cells.every(({ right }) => right < x)
  )
    last++;
  const within = phrasesIn(rows.slice(first, last + 1));
  const sides = [within.filter(({ left }) => left < x), within.filter(({ left }) => left >= x)].map(rowsOf);
  return [rows.slice(0, first), ...sides, rows.slice(last + 1)].flatMap((part) => divide(part, rules, depth + 1));
}

/** A header and a footer are set apart first, since they belong to neither column. */
export function regionsOf(phrases: readonly Phrase[], height: number, rules: Rules): Row[][] {
  const rows = rowsOf(phrases);
  // A header is drawn first or last, which the heading at the top of a second column is not.
  const orders = phrases.map(({ order }) => order).sort((a, b) => a - b);
  const isDrawnApart = (row: Row | undefined) =>
    row?.cells.every(
      ({ order }) => order <= (orders[RUNNING_PARTS] ?? Infinity) || order >= (orders.at(-RUNNING_PARTS) ?? 0),
    );
  const isApart = (index: number) => {
    const [above, below] = [rows[index - 1], rows[index]];
    return above && below && below.baseline - above.baseline > 2.2 * Math.min(above.size, below.size);
  };
  // A heading that opens the second column may be drawn first, but that column's text then follows under it.
  const opensColumn = (index: number) => {
    const [above, below] = [rows[index - 1]?.cells, rows[index]?.cells];
    const [heading, next] = [above?.[0], below?.[0]];
    const isDrawnNext = next?.order === (above?.at(-1)?.order ?? 0) + 1;
    return heading && isDrawnNext && Math.min(heading.left, next.left) > middleOf(extentOf(phrases));
  };
  const start =
    [1, 2].find(
      (index) =>
        (rows[index - 1]?.baseline ?? height) < (MARGIN / 1.5) * height &&
        isApart(index) &&
        isDrawnApart(rows[index - 1]) &&
        !opensColumn(index),
    ) ?? 0;
  const end =
    [rows.length - 1, rows.length - 2].find(
      (index) => index >= start && (rows[index]?.baseline ?? 0) > (1 - MARGIN) * height && isApart(index),
    ) ?? rows.length;
  const body = divide(rows.slice(start, end), rules, 0);
  return (body.length === 1 ? [rows] : [rows.slice(0, start), ...body, rows.slice(end)]).filter(
    (region) => region.length > 0,
  );
}
