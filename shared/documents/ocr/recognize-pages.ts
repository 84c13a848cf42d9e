// OCR of pages that have no text of their own.
import { imageSourceOf } from '../formats.ts';
import { readingOf } from '../pdf/page-reading.ts';
import { drawPages, imageOf } from '../pdf/render.ts';
import type { PageReading } from '../pdf/types.ts';
import { charactersIn, type OcrLine, readLines, wordsIn } from './engine.ts';
import { erase, type Grey, greyOf, isOnPaper, mayHoldText, PAPER, sharpOf, within, withoutRules } from './grey.ts';
import { onWhite } from './ground.ts';
import { inOwnLanguage, type Reading, readIn } from './language-trial.ts';
import { isLatin } from './languages.ts';
import { layoutOf } from './layout.ts';
import { withoutLeaders } from './leaders.ts';
import { withLostPoints } from './lost-points.ts';
import type { OcrRequest, OcrResult } from './progress.ts';
import { isText, legibleLines, SOME_TEXT } from './text.ts';

/** On the long side: about 220 dots an inch, which a footnote needs. */
export const PAGE_PIXELS = 2400;
/** A word's confidence, out of 100. */
const VERY_SURE = 85;
const WORD_MARGIN = 4;
/** A column of page numbers has only two strokes in a row. */
const EDGES_OF_A_FIGURE = 4;

/** Tesseract reads text that runs downward, but gives its place on the page as it lies. */
const isLevel = ({ left, top, right, bottom }: OcrLine) => right - left >= bottom - top;

const sureCharacters = ({ lines }: Reading) =>
  charactersIn(wordsIn(lines.filter(isLevel)).filter(({ confidence }) => confidence >= VERY_SURE));

/** A page is not upright if little of its text is sure, or if it looks printed and gives nothing. */
function isUpright(reading: Reading, looksPrinted: boolean): boolean {
  const [characters, sure] = [charactersIn(wordsIn(reading.lines)), sureCharacters(reading)];
  // Latin letters that stand on their heads can pass for Thai, so another script needs more proof.
  if (!isLatin(reading.language) && characters > 0) return sure > 0.75 * characters;
  return characters < SOME_TEXT ? sure > 0 || !looksPrinted : sure > characters / 3;
}

const showsPrint = async (page: Grey, leastEdges?: number) =>
  mayHoldText(await greyOf((await sharpOf(page)).resize(Math.ceil(page.width / 2))), leastEdges);

/** Tesseract can take whole columns of a table for noise, so the print that no word covers is read apart. */
async function missedLines(page: Grey, { lines, language }: Reading): Promise<OcrLine[]> {
  if (lines.length === 0) return [];
  // With so little ink left, Tesseract would take a shaded row for ink, so light greys become white.
  const rest = await greyOf((await sharpOf(page)).linear(255 / PAPER.grey));
  for (const word of wordsIn(lines)) erase(rest, within(page, word, WORD_MARGIN));
  return (await showsPrint(rest, EDGES_OF_A_FIGURE)) ? (await readLines(rest, language, 'block')).filter(isText) : [];
}

/** What OCR made of a page. */
export function readingOfLines(lines: readonly OcrLine[], width: number, height: number): PageReading {
  const { kept, notices } = legibleLines(lines);
  return readingOf(layoutOf(kept, width, height), notices);
}

async function recognize(original: Grey, language: string): Promise<OcrResult<PageReading>> {
  const scan = await onWhite(original);
  const looksPrinted = await showsPrint(scan);
  const readTurned = async (degrees: number) => {
    const page = withoutLeaders(withoutRules(degrees ? await greyOf((await sharpOf(scan)).rotate(degrees)) : scan));
    const first = await readIn(page, language);
    // What Tesseract finds in a photograph is in no language.
    return { page, ...(looksPrinted ? await inOwnLanguage(page, first) : first) };
  };
  // Sheets get fed in sideways and upside down, so a page that reads badly is tried the other ways round.
  let best = await readTurned(0);
  for (const degrees of [180, 270, 90]) {
    if (isUpright(best, looksPrinted)) break;
    const turned = await readTurned(degrees);
    if (sureCharacters(turned) > 1.5 * sureCharacters(best)) best = turned;
  }
  const { page } = best;
  // Among pictures and panels, what OCR passed over is mostly noise.
  const missed = isOnPaper(original) ? await missedLines(page, best) : [];
  const lines = withLostPoints(page, [...best.lines, ...missed]);
  return { found: readingOfLines(lines, page.width, page.height), language: best.language };
}

/** A page of a PDF is drawn. In any other file, a scanned page is its one image. */
async function scansOf(
  file: Uint8Array,
  { format }: OcrRequest,
): Promise<(page: OcrRequest['pages'][number]) => Promise<Grey>> {
  if (format === 'pdf') {
    return async ({ number }) => {
      const [bitmap] = drawPages(file, [number], PAGE_PIXELS);
      if (!bitmap) throw new Error('The page was not drawn.');
      return greyOf(await imageOf(bitmap));
    };
  }
  const [source, { default: sharp }] = await Promise.all([imageSourceOf(format, file), import('sharp')]);
  return async ({ images }) =>
    greyOf(sharp(await source(images[0]?.name ?? '')).resize(PAGE_PIXELS, PAGE_PIXELS, { fit: 'inside' }));
}

export async function recognizePages(file: Uint8Array, request: OcrRequest): Promise<OcrResult<PageReading>[]> {
  const scanOf = await scansOf(file, request);
  const results: OcrResult<PageReading>[] = [];
  for (const page of request.pages) {
    results.push(await recognize(await scanOf(page), results.at(-1)?.language ?? request.language));
  }
  return results;
}
