// What one page can tell of its figures. Which of its marks are decoration shows only across the document.
import { areaOf, overlapOf } from './boxes.ts';
import { isFigureCaption } from './captions.ts';
import { isGarbled } from './clean-text.ts';
import type { Box, Figures, Layout, Line, Mark, Patch } from './types.ts';

const MIN_BARS = 3;
/** Bounds the work on a page of countless marks. */
const MAX_MARKS = 300;

/** Panels, banners and highlighting have words running across them. */
function isBehindText(box: Box, lines: readonly Line[]): boolean {
  const startsInside = ({ left, baseline }: Line) =>
    baseline > box.top && baseline < box.bottom + 1 && left > box.left - 2 && left < box.right;
  const spans = ({ left, right }: Line) => right - left > 0.3 * (box.right - box.left);
  return lines.some((line) => startsInside(line) && spans(line) && /\p{L}{3}/u.test(line.text));
}

/** Bars are equally thick, stand on one axis and differ in length. */
function hasBars(blocks: readonly Box[]): boolean {
  const lengths = new Map<string, Set<number>>();
  const note = (axis: string, thickness: number, length: number) => {
    const key = `${axis} ${Math.round(thickness)}`;
    lengths.set(key, (lengths.get(key) ?? new Set<number>()).add(Math.round(length / 2)));
  };
  for (const { left, top, right, bottom } of blocks) {
    note(`bottom ${Math.round(bottom)}`, right - left, bottom - top);
    note(`left ${Math.round(left)}`, bottom - top, right - left);
  }
  return [...lengths.values()].some(({ size }) => size >= MIN_BARS);
}

export function figuresOf({ width, height, lines, marks, unmapped }: Layout): Figures {
  const page = { left: 0, top: 0, right: width, bottom: height };
  const largest = (kind: Mark['kind']) =>
    marks
      .filter((mark) => mark.kind === kind)
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MAX_MARKS);
  const inFront = (kind: Mark['kind']) => largest(kind).filter((box) => !isBehindText(box, lines));
  const patchOf = (mark: Mark): Patch => ({
    key: [mark.bytes ?? mark.left, mark.top, mark.right - mark.left, mark.bottom].map(Math.round).join(),
    share: areaOf(overlapOf(mark, page)) / areaOf(page),
  });
  // A diagram is often nothing but boxes with words in them. A figure with no marks at all is a listing.
  const isCaptioned = marks.length > 0 && lines.some(({ text }) => isFigureCaption(text));
  const text = lines.map((line) => line.text).join('\n');
  return {
    images: largest('image').map(patchOf),
    shapes: inFront('shape').map(patchOf),
    hasChart: isCaptioned || hasBars(inFront('block')),
    characters: text.length,
    garbled: unmapped || isGarbled(text),
  };
}
