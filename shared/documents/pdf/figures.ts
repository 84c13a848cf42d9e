// What one page can tell of its figures. Which of its marks are decoration shows only across the document.

import { isBlank } from '../colours.ts';
import { areaOf, overlapOf } from './boxes.ts';
import { isFigureCaption } from './captions.ts';
import { hasBars, hasLinkedBoxes, hasPie } from './charts.ts';
import { isGarbled } from './clean-text.ts';
import type { Box, Figures, Layout, Line, Mark, Patch } from './types.ts';

/** Bounds the work on a page of countless marks. */
const MAX_MARKS = 300;
/** A character that its font does not name, where it touches a number and may be a unit, a sign or a digit. */
const UNNAMED_SIGN = /[\ue000-\uf8ff\ufffd](?:(?<=\d ?.)|\d)/;

/** Panels, banners and highlighting have words running across them. */
function isBehindText(box: Box, lines: readonly Line[]): boolean {
  const startsInside = ({ left, baseline }: Line) =>
    baseline > box.top && baseline < box.bottom + 1 && left > box.left - 2 && left < box.right;
  const spans = ({ left, right }: Line) => right - left > 0.3 * (box.right - box.left);
  return lines.some((line) => startsInside(line) && spans(line) && /\p{L}{3}/u.test(line.text));
}

export function figuresOf(
  { width, height, lines, marks, rules = [], unmapped, unsure }: Layout,
  text: string,
): Figures {
  const page = { left: 0, top: 0, right: width, bottom: height };
  const largest = (kind: Mark['kind']) =>
    marks
      .filter((mark) => mark.kind === kind)
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MAX_MARKS);
  const patchOf = (mark: Mark): Patch => ({
    key: [mark.bytes ?? mark.left, mark.top, mark.right - mark.left, mark.bottom].map(Math.round).join(),
    share: areaOf(overlapOf(mark, page)) / areaOf(page),
  });
  // A diagram is often nothing but boxes with words in them. A figure with no marks at all is a listing.
  const isCaptioned =
    marks.some(({ kind, fill }) => kind === 'image' || kind === 'shape' || !isBlank(fill)) &&
    lines.some(({ text }) => isFigureCaption(text));
  return {
    images: largest('image').map(patchOf),
    shapes: largest('shape')
      .filter((box) => !isBehindText(box, lines))
      .map(patchOf),
    hasChart:
      isCaptioned || hasBars(marks, rules, lines) || hasPie(marks, lines) || hasLinkedBoxes(marks, rules, lines, width),
    unsure: Boolean(unsure) || UNNAMED_SIGN.test(text),
    characters: text.length,
    garbled: unmapped || isGarbled(text),
  };
}
