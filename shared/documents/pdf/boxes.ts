import { groupBy } from '../collections.ts';
import type { Box, Line, Stretch } from './types.ts';

export type Extent = Pick<Stretch, 'left' | 'right'>;

export const widthOf = ({ left, right }: Extent): number => right - left;
export const heightOf = ({ top, bottom }: Box): number => bottom - top;
export const middleOf = ({ left, right }: Extent): number => (left + right) / 2;
export const levelOf = ({ top, bottom }: Box): number => (top + bottom) / 2;

/** How much width the two share. Where they share none, the gap between them as a negative number. */
export const sharedWidth = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export const sharedHeight = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export function extentOf(parts: readonly Extent[]): Extent {
  const extent = { left: Infinity, right: -Infinity };
  for (const { left, right } of parts) {
    if (left < extent.left) extent.left = left;
    if (right > extent.right) extent.right = right;
  }
  return extent;
}

export const contains = (outer: Box, inner: Box, slack = 0): boolean =>
  inner.left >= outer.left - slack &&
  inner.right <= outer.right + slack &&
  inner.top >= outer.top - slack &&
  inner.bottom <= outer.bottom + slack;

/** The height of the middle of its small letters. */
export const waistOf = ({ baseline, style }: Line): number => baseline - 0.3 * style.size;

export const isLevelWith = (box: Box, text: Line): boolean => waistOf(text) > box.top && waistOf(text) < box.bottom;

/** Whether the middle of the text lies in the box. */
export const holds = (box: Box, text: Line): boolean =>
  isLevelWith(box, text) && middleOf(text) > box.left && middleOf(text) < box.right;

/** Finds things by their height on the page, without a look at all the others. */
export class ByHeight<Item> {
  readonly #items: Item[];
  readonly #heights: number[];

  constructor(items: readonly Item[], heightOfItem: (item: Item) => number) {
    this.#items = items.toSorted((a, b) => heightOfItem(a) - heightOfItem(b));
    this.#heights = this.#items.map(heightOfItem);
  }

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  between(top: number, bottom: number): Item[] {
    return this.#items.slice(this.#indexAt(top), this.#indexAt(bottom));
  }

  #indexAt(height: number): number {
    let [low, high] = [0, this.#heights.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#heights[middle] ?? 0) < height) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** A page's straight lines. */
export class Rules {
  readonly level: ByHeight<Box>;
  readonly upright: Box[];
  readonly #uprightAt: Map<number, Box[]>;

  constructor(rules: readonly Box[] = []) {
    this.level = new ByHeight(
      rules.filter((rule) => widthOf(rule) > heightOf(rule)),
      levelOf,
    );
    this.upright = rules.filter((rule) => widthOf(rule) <= heightOf(rule));
    this.#uprightAt = groupBy(this.upright, (rule) => Math.round(middleOf(rule)));
  }

  /** Whether a line parts two neighbours. */
  isUprightBetween(before: Line, after: Line): boolean {
    if (this.upright.length === 0) return false;
    const [from, to] = [Math.round(before.right - 0.5), Math.round(after.left + 0.5)];
    const y = waistOf(after);
    // A bar in a formula is no higher than its line.
    const parts = (rule: Box) => rule.top < y && rule.bottom > y && heightOf(rule) > after.style.size;
    if (to - from > 20) return this.upright.some((rule) => middleOf(rule) > from && middleOf(rule) < to && parts(rule));
    for (let x = from; x <= to; x++) if (this.#uprightAt.get(x)?.some(parts)) return true;
    return false;
  }
}

export const areaOf = ({ left, top, right, bottom }: Box): number =>
  Math.max(0, right - left) * Math.max(0, bottom - top);

export function boxAround(boxes: readonly Box[]): Box {
  return boxes.reduce((all, box) => ({
    left: Math.min(all.left, box.left),
    top: Math.min(all.top, box.top),
    right: Math.max(all.right, box.right),
    bottom: Math.max(all.bottom, box.bottom),
  }));
}

export function overlapOf(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}
