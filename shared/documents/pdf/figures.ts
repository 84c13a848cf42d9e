// Which pages show something that their text does not say.
import { sumOf } from '../../numbers.ts';
import { areaOf, overlapOf } from './boxes.ts';
import type { Box, Figures, Layout, Line, Mark, Patch } from './types.ts';

/** The share of a page that images, or drawn shapes, must cover to be more than logos and icons. */
const PICTURE = 0.03;
const DRAWING = 0.01;
/** So many shapes are a figure however small each is: a scatter plot, or letters drawn as outlines. */
const MANY_SHAPES = 60;
const MIN_BARS = 3;
/** What is drawn alike on this many pages is decoration. */
const RECURRING = 3;
/** Bounds the work on a page of countless marks, which is visual anyway. */
const MAX_MARKS = 300;

/** Fewer characters than this are a page number, not the page's text. */
const STRAY_TEXT = 20;
/** A scan may carry a few lines of real text, such as a court's stamp or a scanner's footer. */
const STAMP_TEXT = 200;
const SCAN = 0.6;

/** Panels, banners and highlighting have words running across them. */
function isBehindText(box: Box, lines: readonly Line[]): boolean {
  const width = box.right - box.left;
  return lines.some(
    ({ text, left, right, baseline }) =>
      baseline > box.top &&
      baseline < box.bottom + 1 &&
      left > box.left - 2 &&
      left < box.right &&
      right - left > 0.3 * width &&
      /\p{L}{3}/u.test(text),
  );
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

/** A font that does not say what its characters are reads as private codes and stray symbols. */
export function isGarbled(lines: readonly Line[]): boolean {
  const length = sumOf(lines, ({ text }) => text.length);
  const noise = sumOf(lines, ({ text }) => text.match(/[\ue000-\uf8ff\ufffd!"#&*<>?@\\^`{}~]/g)?.length ?? 0);
  return length > STRAY_TEXT && noise > 0.25 * length;
}

export function figuresOf({ width, height, lines, marks }: Layout): Figures {
  const page = { left: 0, top: 0, right: width, bottom: height };
  const shareOf = (box: Box) => areaOf(overlapOf(box, page)) / areaOf(page);
  const ofKind = (kind: Mark['kind']) => marks.filter((mark) => mark.kind === kind);
  const inFront = (boxes: Mark[]) => boxes.slice(0, MAX_MARKS).filter((box) => !isBehindText(box, lines));
  const patchOf = (mark: Mark) => ({
    key:
      mark.bytes === undefined
        ? [mark.left, mark.top, mark.right, mark.bottom].map(Math.round).join()
        : `${mark.bytes} ${Math.round(mark.top)}`,
    share: shareOf(mark),
  });
  const [images, shapes] = [ofKind('image'), ofKind('shape')];

  const characters = sumOf(lines, ({ text }) => text.length);
  const covered = sumOf(images, shareOf);
  return {
    images: images
      .toSorted((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MAX_MARKS)
      .map(patchOf),
    shapes: inFront(shapes).map(patchOf),
    hasChart: hasBars(inFront(ofKind('block'))),
    unread:
      (characters < STRAY_TEXT && (covered > PICTURE || shapes.length > STRAY_TEXT)) ||
      (characters < STAMP_TEXT && (covered > SCAN || shapes.length > STAMP_TEXT)) ||
      isGarbled(lines),
  };
}

export function visualPages(pages: readonly Figures[]): boolean[] {
  const uses = new Map<string, number>();
  for (const { images, shapes } of pages) {
    for (const key of new Set([...images, ...shapes].map((patch) => patch.key)))
      uses.set(key, (uses.get(key) ?? 0) + 1);
  }
  const own = (patches: Patch[]) => patches.filter(({ key }) => (uses.get(key) ?? 0) < RECURRING);
  const cover = (patches: Patch[]) => sumOf(patches, ({ share }) => share);
  return pages.map(({ images, shapes, hasChart, unread }) => {
    const drawn = own(shapes);
    return unread || hasChart || cover(own(images)) > PICTURE || cover(drawn) > DRAWING || drawn.length > MANY_SHAPES;
  });
}
