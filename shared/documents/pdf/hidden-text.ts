// Text that is in the file and not to be seen: white on white, under a black bar, or painted over and replaced.

import { lightnessOf, WHITE } from '../colours.ts';
import { areaOf, boxAround, heightOf, holds, isLevelWith, overlapOf, widthOf } from './boxes.ts';
import type { Drawings } from './drawings.ts';
import type { Glyphs } from './glyphs.ts';
import type { MarkedWords } from './markup.ts';
import { type Handle, pdfium } from './pdfium.ts';
import { drawArea } from './render.ts';
import type { Box, Word } from './types.ts';

/** The way in which a scan's text layer is drawn. The scan shows its words. */
const INVISIBLE = 3;
/** Out of 255. Colours that differ by less cannot be told apart. */
const CONTRAST = 12;
/** These bound the work on a huge page, and on one of countless marks, which is visual anyway. */
const MOST_PIXELS = 4e6;
const MOST_MARKS = 2000;
const LARGE_IMAGE = 20_000;

const boxOf = ({ left, right, baseline, style }: Word): Box => ({
  left,
  right,
  top: baseline - 0.7 * style.size,
  bottom: baseline,
});

/** The words that are white where nothing lies behind them, black on black, or under a block that is drawn later. */
function suspectsAmong(runs: readonly Word[], { marks, texts }: Drawings, glyphs: Glyphs, index: MarkedWords): Word[] {
  const suspects = new Set<Word>();
  for (const run of runs) {
    if (run.style.color !== WHITE || run.turned) continue;
    const grounds = marks.filter(
      (mark) => (mark.kind === 'image' || (mark.fill ?? WHITE) !== WHITE) && isLevelWith(mark, run),
    );
    for (const word of index.wordsOf(run)) if (!grounds.some((mark) => holds(mark, word))) suspects.add(word);
  }
  for (const mark of marks) {
    const { kind, fill = WHITE, textsBefore = 0 } = mark;
    const isBlack = lightnessOf(fill) < CONTRAST;
    if (kind !== 'block' || (textsBefore === 0 && !isBlack)) continue;
    for (const run of index.runsWithin(mark)) {
      const isBlackedOut = isBlack && lightnessOf(run.style.color) < CONTRAST && heightOf(mark) < 3 * run.style.size;
      // The text on a block is mostly drawn right after it, so the search starts there.
      const isUnder = ({ start }: Word) => start !== undefined && !texts.includes(glyphs.objectAt(start), textsBefore);
      if (!isBlackedOut && !isUnder(run)) continue;
      for (const word of index.wordsOf(run))
        if (holds(mark, word) && (isBlackedOut || isUnder(word))) suspects.add(word);
    }
  }
  return [...suspects];
}

/** Clipping, blending and patterns can all belie a suspicion, so the page is drawn with and without those words. */
export function hiddenAmong(
  page: Handle,
  words: readonly Word[],
  drawings: Drawings,
  glyphs: Glyphs,
  index: MarkedWords,
): Set<Word> {
  if (drawings.marks.length > MOST_MARKS) return new Set();
  const objectOf = ({ start }: Word) => (start === undefined ? 0 : glyphs.objectAt(start));
  const suspects = suspectsAmong(words, drawings, glyphs, index).filter(
    (word) => objectOf(word) && pdfium.FPDFTextObj_GetTextRenderMode(objectOf(word)) !== INVISIBLE,
  );
  if (suspects.length === 0) return new Set();
  const area = boxAround(suspects.map(boxOf));
  // A large image is slow to draw, and makes its page visual.
  const isPictured = drawings.marks.some(
    (mark) => mark.kind === 'image' && areaOf(mark) > LARGE_IMAGE && areaOf(overlapOf(mark, area)) > 0,
  );
  if (isPictured || areaOf(area) > MOST_PIXELS) return new Set();

  const shown = drawArea(page, area);
  for (const word of suspects) pdfium.FPDFPageObj_SetIsActive(objectOf(word), 0);
  const without = drawArea(page, area);
  for (const word of suspects) pdfium.FPDFPageObj_SetIsActive(objectOf(word), 1);

  const isSeen = (word: Word) => {
    const { left, top, right, bottom } = boxOf(word);
    for (let y = Math.round(top - area.top); y < bottom - area.top; y++) {
      const [from, to] = [left + 1, right - 1].map((x) => 4 * (y * shown.width + Math.round(x - area.left)));
      for (let at = from ?? 0; at < (to ?? 0); at++) {
        if (Math.abs((shown.pixels[at] ?? 0) - (without.pixels[at] ?? 0)) > CONTRAST) return true;
      }
    }
    return false;
  };
  return new Set(suspects.filter((word) => widthOf(word) > 3 && !isSeen(word)));
}
