// Tesseract's lines in the shape of a PDF's own, so that the same rules find rows, headings and page numbers.
import { median } from '../collections.ts';
import { cleanLine, LINE_END_HYPHEN } from '../pdf/clean-text.ts';
import type { Layout, Line } from '../pdf/types.ts';
import type { OcrLine } from './engine.ts';

/** Out of 100. Below this, a line is Tesseract's reading of a photograph or of a chart's strokes. */
const MIN_CONFIDENCE = 35;
/** Every scan is scaled so that its usual line has this size. */
const BODY_SIZE = 10;
/** Measured heights scatter, so sizes are rounded to steps of this ratio. */
const SIZE_STEP = 1.4;

export function layoutOf(found: readonly OcrLine[], width: number, height: number): Layout {
  const legible = found.filter(({ confidence, text }) => confidence >= MIN_CONFIDENCE && /[\p{L}\p{N}]/u.test(text));
  const heightOf = ({ rowAttributes }: OcrLine) => Math.max(1, rowAttributes.rowHeight);
  // The lower median: of a title and one line of text, the text is the usual one.
  const usual = -median(legible.map((line) => -heightOf(line))) || BODY_SIZE;
  const scale = BODY_SIZE / usual;
  const lines = legible.map((line): Line => {
    const steps = Math.round(Math.log(heightOf(line) / usual) / Math.log(SIZE_STEP));
    return {
      text: cleanLine(line.text).replace(/(?<=\p{L})-$/u, LINE_END_HYPHEN),
      left: line.bbox.x0 * scale,
      right: line.bbox.x1 * scale,
      cells: line.words.map(({ text, bbox }) => ({ text, left: bbox.x0 * scale, right: bbox.x1 * scale })),
      baseline: line.baseline.y0 * scale,
      style: { size: BODY_SIZE * SIZE_STEP ** steps, font: '', bold: false, italic: false, color: 0 },
    };
  });
  return { width: width * scale, height: height * scale, lines, marks: [] };
}
