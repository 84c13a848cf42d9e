// Small pictures that stand for a word, as in a manual: "Touch [Icon] to play".
import { heightOf, widthOf } from './boxes.ts';
import type { MarkedWords } from './markup.ts';
import type { Mark, Word } from './types.ts';

/** In points. Anything smaller is a rule or a spacer. */
const SIDE = { least: 6, most: 36 };
/** In points: how far the words on either side may be. */
const GAP = 8;

/** A word in the place of each small image that has text close by on both sides. */
export function iconsAmong(marks: readonly Mark[], words: MarkedWords): Word[] {
  const isSmall = (side: number) => side > SIDE.least && side < SIDE.most;
  return marks.flatMap((mark) => {
    if (mark.kind !== 'image' || !isSmall(widthOf(mark)) || !isSmall(heightOf(mark))) return [];
    const { left, right } = mark;
    const near = words.runsWithin({ ...mark, left: left - GAP, right: right + GAP });
    const before = near.find((run) => run.right < left + 1);
    if (!before || !near.some((run) => run.left > right - 1 && Math.abs(run.baseline - before.baseline) < 1)) return [];
    return { text: '[Icon]', left, right, baseline: before.baseline, style: before.style, turned: false, joint: '\n' };
  });
}
