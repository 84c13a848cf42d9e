// After a wide gap Tesseract can read ".75" as "75" or "-75", and be sure of it. The picture still shows the point.
import { range } from '../../numbers.ts';
import type { OcrLine, OcrWord } from './engine.ts';
import { type Grey, hasInk } from './grey.ts';

/** In heights of the figure: how far before it a point may start, how wide that is at least, and how high it reaches. */
const POINT = { reach: 0.5, width: 0.08, height: 0.3 };
/** Out of 100, and low enough for a figure to be marked. */
const DOUBTED = 80;

function startsWithPoint(page: Grey, { left, top, bottom }: OcrWord, earliest: number): boolean {
  const height = bottom - top;
  const reach = Math.round(POINT.reach * height);
  const middle = bottom - POINT.height * height;
  const columns = range(Math.max(earliest, left - reach), left + reach).map((x) => {
    const column = { left: x, right: x + 1, top, bottom };
    return hasInk(page, { ...column, bottom: middle }) ? '|' : hasInk(page, column) ? '.' : ' ';
  });
  const [, point = ''] = /^ *(\.+) /.exec(columns.join('')) ?? [];
  return point.length >= POINT.width * height;
}

/** Gives each figure the point that stands before it in the picture. That could be a speck, so the figure is in doubt. */
export const withLostPoints = (page: Grey, lines: readonly OcrLine[]): OcrLine[] =>
  lines.map((line) => ({
    ...line,
    words: line.words.map((word, index) => {
      const isLost = /^-?\d/.test(word.text) && startsWithPoint(page, word, line.words[index - 1]?.right ?? 0);
      return isLost
        ? { ...word, text: word.text.replace(/^-?/, '.'), confidence: Math.min(word.confidence, DOUBTED) }
        : word;
    }),
  }));
