import { sumOf } from '../../numbers.ts';
import { readingOf } from '../pdf/page-reading.ts';
import { type Bitmap, drawPages, imageOf } from '../pdf/render.ts';
import type { PageReading } from '../pdf/types.ts';
import { type OcrLine, readLines } from './engine.ts';
import { layoutOf } from './layout.ts';
import { NOTICES } from './progress.ts';

/** On the long side: about 220 dots an inch, which a footnote needs. */
const PIXELS = 2400;
/** Confidences, out of 100. */
const SURE = 70;
/** On average. Below this, Tesseract is spelling another script or a handwriting in Latin letters. */
const LEGIBLE = 55;
/** A page with this many characters, hardly any of them sure, is text that is not upright. */
const SOME_TEXT = 100;

const charactersIn = (lines: readonly OcrLine[], confidence = 0) =>
  sumOf(lines, (line) => (line.confidence >= confidence ? line.text.length : 0));

/** Tesseract reads text that runs downward, but gives its place on the page as it lies. */
const isLevel = ({ bbox }: OcrLine) => bbox.x1 - bbox.x0 >= bbox.y1 - bbox.y0;

async function readTurned(bitmap: Bitmap, degrees: number) {
  const image = (await imageOf(bitmap)).rotate(degrees).toColourspace('b-w').png({ compressionLevel: 0 });
  const { data, info } = await image.toBuffer({ resolveWithObject: true });
  const lines = await readLines(data);
  const sure = charactersIn(lines.filter(isLevel), SURE);
  return { lines, sure, isUpright: charactersIn(lines) < SOME_TEXT || sure > charactersIn(lines) / 5, ...info };
}

/** What OCR made of a page. Guesses are left out where they prevail, since a figure among them would be believed. */
export function readingOfLines(lines: readonly OcrLine[], width: number, height: number): PageReading {
  const characters = charactersIn(lines);
  const isLegible = sumOf(lines, ({ confidence, text }) => confidence * text.length) >= LEGIBLE * characters;
  const kept = isLegible ? lines : lines.filter(({ confidence }) => confidence >= SURE);
  return readingOf(layoutOf(kept, width, height), isLegible || characters < SOME_TEXT ? [] : [NOTICES.illegible]);
}

/** Sheets get fed in sideways and upside down, so a page that reads badly is tried the other ways round. */
async function recognize(bitmap: Bitmap): Promise<PageReading> {
  let best = await readTurned(bitmap, 0);
  for (const degrees of [180, 270, 90]) {
    if (best.isUpright) break;
    const turned = await readTurned(bitmap, degrees);
    if (turned.sure > 2 * best.sure) best = turned;
  }
  return readingOfLines(best.lines, best.width, best.height);
}

export async function recognizePages(pdf: Uint8Array, pages: readonly number[]): Promise<PageReading[]> {
  const readings: PageReading[] = [];
  for (const bitmap of drawPages(pdf, pages, PIXELS)) readings.push(await recognize(bitmap));
  return readings;
}
