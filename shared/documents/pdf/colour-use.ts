// Whether colour sets some of a page's words or cells apart from others of their kind. Design does not.
import { groupBy } from '../collections.ts';
import { ADDRESS, HEADING } from '../colour-rules.ts';
import { type Colour, fillColour, inkColour, isSignal, lightnessOf } from '../colours.ts';
import { isTotalsLabel } from '../tables/totals-rows.ts';
import { ByHeight, heightOf, holds, isLevelWith, levelOf, type Rules, sharedWidth, waistOf, widthOf } from './boxes.ts';
import { hasAmounts } from './table-grid.ts';
import type { Box, Layout, Line, Mark, Row, Style, Word } from './types.ts';

export const COLOURS_NOT_KEPT =
  '[Not kept: colours that set some words or cells apart. The picture of this page shows them.]';

/** The share of a page's height, at its top and its bottom, that holds its header and footer. */
const MARGIN = 0.08;
/** In points. Anything higher is a panel. */
const HIGHEST_CELL = 80;
/** In points. A traffic light is no larger. */
const LARGEST_LIGHT = 30;
/** Bounds the work on a page of countless marks, which is visual anyway. */
const MOST_MARKS = 2000;
/** The colours of source code only follow its grammar. */
const CODE_FONT = /mono|monl|courier|consol|^(?:cm|sf)tt/i;
const WORDED = /[\p{L}\p{N}]/u;

/** Tells whether a run has its colour as a link, a citation or code. */
function designOf(runs: readonly Word[], linked: readonly Box[], rules: Rules): (run: Word) => boolean {
  // Citations keep the colour of links where a file has lost the links themselves.
  const inBrackets = runs.filter(
    ({ style }, index) => inkColour(style.color) === '🟦' && /[([][^\s)\]]*$/.test(runs[index - 1]?.text ?? ''),
  );
  const cited = inBrackets.length > 1 ? inBrackets[0]?.style.color : undefined;
  const links = new ByHeight(linked, levelOf);
  return (run) => {
    const { baseline, style, text } = run;
    if (style.color === cited || CODE_FONT.test(style.font) || ADDRESS.test(text)) return true;
    const touches = (box: Box) => sharedWidth(box, run) > widthOf(run) / 3;
    if (links.between(baseline - 2 * style.size, baseline + style.size).some(touches)) return true;
    const isUnderline = (rule: Box) => touches(rule) && widthOf(rule) < widthOf(run) + 20 * style.size;
    return (
      inkColour(style.color) === '🟦' && rules.level.between(baseline, baseline + style.size / 3).some(isUnderline)
    );
  };
}

/** Whether words have another colour than words in the same type, and are no link, heading or running header. */
export function hasTellingInks(runs: readonly Word[], linked: readonly Box[], rules: Rules, height: number): boolean {
  const isInBody = ({ baseline, turned, text }: Word) =>
    !turned && Math.abs(baseline / height - 0.5) < 0.5 - MARGIN && WORDED.test(text);
  const inked = runs.filter((run) => run.style.color !== 0 && inkColour(run.style.color) && isInBody(run));
  if (inked.length === 0) return false;
  const isDesigned = designOf(runs, linked, rules);
  const known = new Map<string, boolean>();
  const hasUnlike = ({ font, size, color }: Style) => {
    const key = [font, size, color].join();
    const isUnlike = (run: Word) => {
      if (run.style.size !== size || run.style.color === color || run.style.font !== font) return false;
      const ink = inkColour(run.style.color);
      // White letters stand on a header's fill.
      return ink !== inkColour(color) && isInBody(run) && (ink ? !isDesigned(run) : lightnessOf(run.style.color) < 128);
    };
    if (!known.has(key)) known.set(key, runs.some(isUnlike));
    return known.get(key);
  };
  let index = 0;
  return inked.some((run) => {
    const { style, baseline, text } = run;
    index = runs.indexOf(run, index);
    const before = runs[index - 1];
    const isInLine =
      before?.style.size === style.size &&
      Math.abs(before.baseline - baseline) < 1 &&
      !inkColour(before.style.color) &&
      WORDED.test(before.text);
    const isLight = isSignal(inkColour(style.color));
    const standsOut =
      (isInLine && isLight) || (!style.bold && (isInLine || isLight || !HEADING.test(text)) && hasUnlike(style));
    return standsOut && !isDesigned(run);
  });
}

/** Whether one of the table's cells or rows is filled unlike the others. */
function hasOddFill(table: readonly Row[], fillAt: (cell: Line) => Colour | undefined): boolean {
  const start = Math.max(1, table.findIndex(hasAmounts));
  const isOfAmounts = table.filter(hasAmounts).length > table.length / 3;
  const rows = table
    .slice(start)
    .filter((row) => !isOfAmounts || hasAmounts(row))
    .filter(({ cells }) => cells.length > 1 && !cells[0]?.style.bold && !isTotalsLabel(cells[0]?.text ?? ''))
    .map(({ cells }) => ({ cells, fills: cells.map(fillAt) }));
  const isOddCell = rows.some(({ cells, fills }) =>
    cells.some((cell, column) => {
      if (!fills[column] || fills[column] === fills[0]) return false;
      const differs = ({ cells: others, fills: theirs }: (typeof rows)[number]) =>
        theirs[0] === fills[0] &&
        others.some((other, at) => at > 0 && sharedWidth(cell, other) > 0 && theirs[at] !== fills[column]);
      return rows.some(differs);
    }),
  );
  if (isOddCell) return true;
  // Stripes go on through the rows that are left out here, so they are told by their number.
  const bands = table.slice(start).map(({ cells }) => fillAt(cells[0] as Line));
  return [...new Set(rows.map(({ fills }) => (fills[0] === fills.at(-1) ? fills[0] : undefined)))].some((colour) => {
    const own = bands.filter((band) => band === colour).length;
    return (
      colour &&
      own < bands.length &&
      (isSignal(colour) ? own < 3 || own < 0.35 * bands.length : own < 0.25 * bands.length)
    );
  });
}

/** Whether cells or dots without words stand one above the other, in the colours of a traffic light. */
function hasLights(filled: readonly Mark[], lines: readonly Line[]): boolean {
  const lights = filled.filter((mark) => heightOf(mark) < LARGEST_LIGHT && isSignal(fillColour(mark.fill)));
  if (lights.length < 2) return false;
  const texts = new ByHeight(lines, waistOf);
  const bare = lights.filter((mark) => {
    const level = texts.between(mark.top, mark.bottom);
    return level.length > 0 && level.every((line) => sharedWidth(line, mark) <= 0 || !WORDED.test(line.text));
  });
  const columns = groupBy(bare, (mark) => `${Math.round(mark.left)} ${Math.round(mark.right)}`);
  return [...columns.values()].some((column) => new Set(column.map(({ fill }) => fillColour(fill))).size > 1);
}

export function hasTellingFills({ marks, lines }: Layout, tables: readonly Row[][]): boolean {
  const filled = marks.filter((mark) => mark.fill !== undefined && heightOf(mark) < HIGHEST_CELL);
  if (filled.length > MOST_MARKS || !filled.some(({ fill }) => fillColour(fill))) return false;
  const levelWith = new Map<number, Mark[]>();
  const fillAt = (cell: Line) => {
    const level = levelWith.get(cell.baseline) ?? filled.filter((mark) => isLevelWith(mark, cell));
    levelWith.set(cell.baseline, level);
    // What a marker pen covers has its mark.
    return cell.text.includes('==') ? undefined : fillColour(level.findLast((mark) => holds(mark, cell))?.fill);
  };
  return tables.some((table) => hasOddFill(table, fillAt)) || hasLights(filled, lines);
}
