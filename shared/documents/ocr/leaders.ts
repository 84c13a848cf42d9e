// Tesseract spells out the dots that lead from a label to its figure, and is then so unsure that the whole row is lost.
import type { Box } from '../pdf/types.ts';
import { erase, type Grey, hasInk, INK, within } from './grey.ts';

/** In pixels of a page that is 2,400 long. A dot has blank paper at `clear` above and below any of its rows. */
const DOT = { widest: 8, clear: 7, farthest: 32 };
/** An ellipsis has fewer. */
const FEWEST_DOTS = 6;
/** Times the usual distance between two dots. */
const OUT_OF_STEP = 1.5;

/** Ink that reaches the edge of its box is part of something larger, such as the top of a zero. */
const isDot = (page: Grey, box: Box) =>
  !hasInk(page, { ...box, bottom: box.top + 1 }) &&
  !hasInk(page, { ...box, top: box.bottom - 1 }) &&
  !hasInk(page, { ...box, right: box.left + 1 }) &&
  !hasInk(page, { ...box, left: box.right - 1 });

/** The runs of dots in one row of pixels that have no other ink between them. */
function leadersIn(page: Grey, y: number): Box[][] {
  const row = page.pixels.subarray(y * page.width, (y + 1) * page.width);
  const runs: Box[][] = [];
  let previous: Box | undefined;
  for (let x = 0; x < row.length; x++) {
    const start = x;
    while (x < row.length && (row[x] as number) < INK) x++;
    if (x === start) continue;
    const box = { left: start - 2, right: x + 2, top: y - DOT.clear, bottom: y + DOT.clear + 1 };
    const dot = x - start <= DOT.widest && isDot(page, box) ? box : undefined;
    if (dot && previous && dot.left - previous.left <= DOT.farthest) runs.at(-1)?.push(dot);
    else if (dot) runs.push([dot]);
    previous = dot;
  }
  return runs.filter((run) => run.length >= FEWEST_DOTS);
}

/**
 * A last dot that touches a figure is the point of ".25" if it is out of step with the others. Otherwise it may be either,
 * and two are left, since one would make a fraction of a whole number.
 */
function dotsKept(dots: readonly Box[]): number {
  const [first = 0, second = 0, last = 0] = dots.slice(-3).map(({ left }) => left);
  return last - second > OUT_OF_STEP * (second - first) ? 1 : 2;
}

export function withoutLeaders(page: Grey): Grey {
  const cleaned = { ...page, pixels: Uint8Array.from(page.pixels) };
  // A 7 has no ink beside its point, so the look goes up to the top of a figure.
  const touchesText = (dot?: Box) =>
    dot && hasInk(page, { ...dot, top: dot.top - 2 * DOT.clear, left: dot.right, right: dot.right + DOT.widest / 2 });
  for (let y = 0; y < page.height; y += 2) {
    for (const dots of leadersIn(page, y)) {
      const kept = touchesText(dots.at(-1)) ? dotsKept(dots) : 0;
      for (const dot of dots.slice(0, dots.length - kept)) erase(cleaned, within(page, dot));
    }
  }
  return cleaned;
}
