// Charts and diagrams that are drawn with nothing but rectangles and straight lines, as tables and panels are too.
import { groupBy } from '../collections.ts';
import { isBlank, lightnessOf, saturationOf } from '../colours.ts';
import {
  areaOf,
  boxAround,
  contains,
  heightOf,
  holds,
  levelOf,
  middleOf,
  sharedHeight,
  sharedWidth,
  widthOf,
} from './boxes.ts';
import type { Box, Line, Mark } from './types.ts';

const MIN_BARS = 3;
/** Out of 255. Anything lighter may be a table's shading. */
const PALE = 205;
const PALE_GREY = 170;
/** In points: how far short of a box a connector may end. */
const REACH = 7;
/** In points. */
const SMALLEST_PIE = 50;
/** Bounds the work on a page of countless marks. */
const MOST_BOXES = 60;

const transposed = ({ kind, fill, outlined, left, top, right, bottom }: Mark): Mark => ({
  kind,
  fill,
  outlined,
  left: top,
  top: left,
  right: bottom,
  bottom: right,
});
const abut = (a: Box, b: Box) =>
  sharedWidth(a, b) > -2.5 && sharedHeight(a, b) > -2.5 && !contains(a, b, 2) && !contains(b, a, 2);
const isDark = ({ kind, fill = 0 }: Mark) =>
  kind === 'block' && lightnessOf(fill) < (saturationOf(fill) > 20 ? PALE : PALE_GREY);
const distinct = (values: readonly number[], step: number) =>
  new Set(values.map((value) => Math.round(value / step))).size;

/** Of upright bars. They are equally thick, stand side by side and differ in length. */
function barsAmong(marks: readonly Mark[]): Mark[][] {
  return [...groupBy(marks, (mark) => Math.round(widthOf(mark))).values()].flatMap((alike) => {
    if (alike.length < MIN_BARS || distinct(alike.map(heightOf), 2) < MIN_BARS) return [];
    // Bars rise from an axis or hang from it. Those of a waterfall or a schedule float.
    const axes = groupBy(
      alike.flatMap((bar) => [bar.top, bar.bottom].map((end) => ({ bar, end }))),
      ({ end }) => Math.round(end),
    );
    const standing = [...axes.values()].map((ends) => ends.map(({ bar }) => bar));
    const floating = alike.filter(isDark);
    const isSchedule = distinct(floating.map(levelOf), 4) > MIN_BARS && distinct(floating.map(middleOf), 4) > MIN_BARS;
    return isSchedule ? [...standing, floating] : standing;
  });
}

/** Two bars alone could be decoration, unless they rise from the line of an axis. */
function hasPairOnAxis(marks: readonly Mark[], rules: readonly Box[]): boolean {
  const bars = marks.filter((mark) => isDark(mark) && widthOf(mark) > 8 && heightOf(mark) > 8);
  return [...groupBy(bars, (bar) => `${Math.round(widthOf(bar))} ${Math.round(bar.bottom)}`).values()].some((pair) => {
    const { left, right, top, bottom } = boxAround(pair);
    const isAxis = (rule: Box) =>
      Math.abs(levelOf(rule) - bottom) < 1.5 && rule.left < left - 2 && rule.right > right + 2;
    return pair.length === 2 && distinct(pair.map(heightOf), 4) === 2 && bottom - top > 30 && rules.some(isAxis);
  });
}

export function hasBars(marks: readonly Mark[], rules: readonly Box[], phrases: readonly Line[]): boolean {
  const isBar = ({ kind, fill, outlined }: Mark) =>
    kind !== 'shape' && (kind === 'image' || outlined || !isBlank(fill));
  // The cells of a shaded row are drawn one after the other, each where the last one ends.
  const isNextTo = (a: Mark, b: Mark | undefined) =>
    b?.fill === a.fill && b?.top === a.top && b.bottom === a.bottom && Math.abs(sharedWidth(a, b)) < 1;
  const rectangles = marks.filter(
    (mark, index) => isBar(mark) && !isNextTo(mark, marks[index - 1]) && !isNextTo(mark, marks[index + 1]),
  );
  if (rectangles.length < 2) return false;
  if (hasPairOnAxis(rectangles, rules)) return true;
  const isChart = (bars: Mark[], back: (bar: Mark) => Mark) => {
    if (
      bars.length < MIN_BARS ||
      distinct(bars.map(heightOf), 2) < MIN_BARS ||
      distinct(bars.map(middleOf), 2) < MIN_BARS
    )
      return false;
    const shown = bars.slice(0, MOST_BOXES).map(back);
    const areDark = bars.every(isDark);
    // Cells, banners and highlighting have words running across them.
    const isBehindText = (bar: Box) =>
      phrases.some(
        (phrase) =>
          holds(bar, phrase) && (!areDark || (/\p{L}{3}/u.test(phrase.text) && widthOf(phrase) > 0.5 * widthOf(bar))),
      );
    const clear = shown.filter((bar) => !isBehindText(bar));
    if (areDark) return clear.length >= MIN_BARS && clear.length > shown.length / 2;
    // Pale or outlined rectangles may be empty cells, or the fields of a form. Bars stand apart, and have a scale or values.
    const sorted = bars.toSorted((a, b) => a.left - b.left);
    const standApart = sorted.some((bar, index) => index > 0 && bar.left - (sorted[index - 1]?.right ?? 0) > 1.5);
    const isNear = (phrase: Line) =>
      shown.some(
        (bar) => sharedWidth(bar, phrase) > -60 && phrase.baseline > bar.top - 20 && phrase.baseline < bar.bottom + 40,
      );
    const isUpright = shown.filter((bar) => heightOf(bar) > widthOf(bar)).length >= 2 && shown[0] === bars[0];
    const figures = phrases.filter((phrase) => /^\W?\d[\d.,]* ?\S{0,3}$/.test(phrase.text) && isNear(phrase));
    const isAlone = (bar: Mark) => !rectangles.some((other) => other.fill === bar.fill && abut(bar, other));
    const hasWords = (bar: Box) => phrases.some((phrase) => holds(bar, phrase) && /\p{L}{3}/u.test(phrase.text));
    const isColoured = bars.every(({ fill = 0, outlined }) => saturationOf(fill) > 20 && !outlined);
    const isScaled = isUpright || figures.length >= MIN_BARS || (isColoured && clear.length === shown.length);
    return standApart && isScaled && !shown.some(hasWords) && shown.filter(isAlone).length >= MIN_BARS;
  };
  return (
    barsAmong(rectangles).some((bars) => isChart(bars, (bar) => bar)) ||
    barsAmong(rectangles.map(transposed)).some((bars) => isChart(bars, transposed))
  );
}

/** A pie's slices have words on them, as panels do. But they differ in colour, and together they fill a square. */
export function hasPie(marks: readonly Mark[], phrases: readonly Line[]): boolean {
  const slices = marks.filter(({ kind, fill }) => kind === 'shape' && !isBlank(fill)).slice(0, MOST_BOXES);
  return slices.some((slice) => {
    const touching = slices.filter((other) => sharedWidth(slice, other) > -1 && sharedHeight(slice, other) > -1);
    const pie = boxAround(touching);
    const [x, y] = [middleOf(pie), levelOf(pie)];
    // The box of a curve takes in its control points, and so is a little too large.
    const slack = widthOf(pie) / 10;
    const meetInMiddle = touching.every((other) => contains(other, { left: x, right: x, top: y, bottom: y }, slack));
    // A panel's shadow is as large as the panel, and an emblem lies well inside it.
    const isSlice = areaOf(slice) < 0.7 * areaOf(pie) && !contains(pie, slice, -slack);
    return (
      meetInMiddle &&
      isSlice &&
      touching.some(({ fill }) => fill !== slice.fill) &&
      widthOf(pie) > SMALLEST_PIE &&
      Math.abs(widthOf(pie) - heightOf(pie)) < slack &&
      phrases.some((phrase) => holds(pie, phrase))
    );
  });
}

/** Whether a straight line leaves the box, away from its corners. */
function leaves(box: Box, line: Box): boolean {
  const [gap, offCentre, side] =
    heightOf(line) > widthOf(line)
      ? [-sharedHeight(box, line), middleOf(line) - middleOf(box), widthOf(box)]
      : [-sharedWidth(box, line), levelOf(line) - levelOf(box), heightOf(box)];
  return gap > -3 && gap < REACH && Math.abs(offCentre) < side / 2 - 5;
}

/** Boxes with words in them, which stand apart from each other and are joined by lines or arrows. */
export function hasLinkedBoxes(
  marks: readonly Mark[],
  rules: readonly Box[],
  phrases: readonly Line[],
  pageWidth: number,
): boolean {
  const isBox = (mark: Mark) =>
    mark.kind !== 'image' &&
    (mark.outlined || !isBlank(mark.fill)) &&
    widthOf(mark) > 24 &&
    widthOf(mark) < 0.6 * pageWidth &&
    heightOf(mark) > 13;
  const all = marks.filter(isBox);
  if (all.length < 2 || all.length > 2 * MOST_BOXES) return false;
  const apart = all.filter(
    (box, index) =>
      !all.some((other, at) => abut(box, other) || (at < index && contains(box, other, 2) && contains(other, box, 2))),
  );
  const boxes = apart.filter((box) => phrases.some((phrase) => holds(box, phrase)));
  if (boxes.length < 2) return false;

  const shapes = marks.filter((mark) => mark.kind === 'shape' && !boxes.includes(mark));
  const arrows = phrases
    .filter(({ text }) => /^(?:[←-⇿➔-➾▶►▼]|[-=]+>)$/.test(text))
    .map(({ left, right, baseline, style }) => ({
      left: left - 2 * REACH,
      right: right + 2 * REACH,
      top: baseline - style.size,
      bottom: baseline,
    }));
  const touchesAtEnd = (box: Box, shape: Box) =>
    !contains(box, shape, 3) &&
    !contains(shape, box, 3) &&
    sharedWidth(box, shape) > -REACH &&
    sharedHeight(box, shape) > -REACH;
  const isLinked = (box: Box) => {
    // The lines of a table run on past the corners of a shaded cell.
    const isCell = rules.some(
      (rule) =>
        heightOf(rule) > heightOf(box) + 8 &&
        widthOf(rule) < 3 &&
        Math.min(Math.abs(rule.left - box.left), Math.abs(rule.right - box.right)) < 2 &&
        rule.top < box.bottom &&
        rule.bottom > box.top,
    );
    return (
      !isCell &&
      (rules.some((rule) => leaves(box, rule)) || [...shapes, ...arrows].some((shape) => touchesAtEnd(box, shape)))
    );
  };
  return boxes.slice(0, MOST_BOXES).filter(isLinked).length >= 2;
}
