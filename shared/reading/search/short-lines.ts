import { oncePerObject } from '../../documents/collections.ts';
import { kindOf, LETTER, unitsOf } from './characters.ts';
import type { FoldedText } from './fold.ts';

/** A short line has fewer letters than this, whatever figures it has. A place counts if both its ends are within reach. */
const SHORT_LINE = { letters: 35, reach: 120 };

/** The places of a page that are on short lines, as the start and the end of each stretch, in their order. */
export const shortLinesOf = oncePerObject(({ folded }: FoldedText): number[] => {
  const bounds: number[] = [];
  const units = unitsOf(folded);
  for (let start = 0, end = 0; start < folded.length; start = end + 1) {
    end = folded.indexOf('\n', start);
    if (end < 0) end = folded.length;
    const from = Math.max(start, end - 1 - SHORT_LINE.reach);
    const to = Math.min(end, start + 1 + SHORT_LINE.reach);
    if (from >= to) continue;
    let letters = 0;
    for (let at = start; at < end && letters < SHORT_LINE.letters; at++)
      letters += Number(kindOf(units[at] ?? 0) === LETTER);
    if (letters > 0 && letters < SHORT_LINE.letters) bounds.push(from, to);
  }
  return bounds;
});
