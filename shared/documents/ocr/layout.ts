// Tesseract's lines in the shape of a PDF's own, so that the same rules find rows, headings and page numbers.
import { median } from '../collections.ts';
import { cleanLine, LINE_END_HYPHEN } from '../pdf/clean-text.ts';
import type { Layout, Line, Stretch } from '../pdf/types.ts';
import type { OcrLine } from './engine.ts';
import { lineText, wordText } from './text.ts';

/** Every scan is scaled so that its usual line has this size. */
const BODY_SIZE = 10;
/** Measured heights scatter, so sizes are rounded to steps of this ratio. */
const SIZE_STEP = 1.4;

/** A line's words. One that runs from right to left is left whole, in the order in which Tesseract read it. */
function cellsOf({ words }: OcrLine, scale: number): Stretch[] | undefined {
  if ((words[0]?.left ?? 0) > (words.at(-1)?.left ?? 0)) return undefined;
  const cells: Stretch[] = [];
  for (const word of words) {
    const last = cells.at(-1);
    const isClose = last && word.left * scale - last.right < BODY_SIZE;
    if (word.joined && isClose) Object.assign(last, { text: last.text + wordText(word), right: word.right * scale });
    else cells.push({ text: wordText(word), left: word.left * scale, right: word.right * scale });
  }
  return cells;
}

export function layoutOf(found: readonly OcrLine[], width: number, height: number): Layout {
  const heightOf = ({ rowHeight }: OcrLine) => Math.max(1, rowHeight);
  // The lower median: of a title and one line of text, the text is the usual one.
  const usual = -median(found.map((line) => -heightOf(line))) || BODY_SIZE;
  const scale = BODY_SIZE / usual;
  const lines = found.map((line): Line => {
    const steps = Math.round(Math.log(heightOf(line) / usual) / Math.log(SIZE_STEP));
    return {
      text: cleanLine(lineText(line)).replace(/(?<=\p{L})-$/u, LINE_END_HYPHEN),
      left: line.left * scale,
      right: line.right * scale,
      cells: cellsOf(line, scale),
      baseline: line.baseline * scale,
      style: { size: BODY_SIZE * SIZE_STEP ** steps, font: '', bold: false, italic: false, color: 0 },
    };
  });
  return { width: width * scale, height: height * scale, lines, marks: [] };
}
