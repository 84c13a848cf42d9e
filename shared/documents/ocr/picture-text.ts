// OCR of the pictures on a page that has text of its own: a pasted table, a screenshot, a chart.
import { sumOf } from '../../numbers.ts';
import { imageSourceOf } from '../formats.ts';
import { openImage } from '../image-sheet.ts';
import { areaOf, boxAround } from '../pdf/boxes.ts';
import { LINE_END_HYPHEN } from '../pdf/clean-text.ts';
import { drawingsOf } from '../pdf/drawings.ts';
import { viewOf } from '../pdf/geometry.ts';
import { readingOf } from '../pdf/page-reading.ts';
import { withDocument, withPage } from '../pdf/pdfium.ts';
import { drawPages, imageOf } from '../pdf/render.ts';
import type { Box } from '../pdf/types.ts';
import { wordsOf } from '../pdf/words.ts';
import { wordsIn } from './engine.ts';
import { blank, copy, erase, type Grey, greyOf, mayHoldText, within, withoutRules } from './grey.ts';
import { onWhite } from './ground.ts';
import { inOwnLanguage, isInOwnScript, readIn } from './language-trial.ts';
import { layoutOf } from './layout.ts';
import { withoutLeaders } from './leaders.ts';
import type { OcrRequest, OcrResult, PictureText } from './progress.ts';
import { PAGE_PIXELS } from './recognize-pages.ts';
import { isDoubtful, isText, legibleLines } from './text.ts';

/** On the long side, for the guess whether there is any text. */
const GLANCE_PIXELS = 1100;
/** A screenshot's letters are too small for Tesseract as they are. */
const MOST_ENLARGEMENT = 2.5;
/** Shares of a page. Less than the first is a logo or an icon, unless it is one strip of a larger picture. */
const SMALLEST = { image: 0.03, strip: 0.003 };
/** An image with so many of the page's words on it is a background, or a scan that has its text already. */
const WORDS_ON_BACKGROUND = 40;

/** A picture that can be had at any size, as its long side in pixels. */
interface Candidate {
  image?: number;
  draw(longSide: number): Promise<Grey>;
}

const holds = (outer: Box, { left, top }: Box) =>
  left >= outer.left && left < outer.right && top >= outer.top && top < outer.bottom;
const scaled = ({ left, top, right, bottom }: Box, x: number, y: number): Box => ({
  left: left * x,
  top: top * y,
  right: right * x,
  bottom: bottom * y,
});

/** All the images of a PDF's page as one picture, without the page's own text. Boxes are in shares of the page. */
function imagesOnPage(pdf: Uint8Array, number: number): Candidate[] {
  const placed = withDocument(pdf, (document) =>
    withPage(document, number, (page) => {
      if (!page) return [];
      const view = viewOf(page);
      const images = drawingsOf(page, view).marks.filter(({ kind }) => kind === 'image');
      return images.map((image) => scaled(image, 1 / view.width, 1 / view.height));
    }),
  ).filter((box) => areaOf(box) >= SMALLEST.strip);
  if (sumOf(placed, areaOf) < SMALLEST.image) return [];
  const words = wordsOf(pdf, number);
  const boxes = placed.filter((box) => words.filter((word) => holds(box, word)).length < WORDS_ON_BACKGROUND);
  if (sumOf(boxes, areaOf) < SMALLEST.image) return [];

  async function draw(longSide: number): Promise<Grey> {
    const [bitmap] = drawPages(pdf, [number], longSide);
    const page = bitmap ? await greyOf(await imageOf(bitmap)) : blank(1, 1);
    const inPixels = (box: Box, margin = 0) => within(page, scaled(box, page.width, page.height), margin);
    for (const word of words) erase(page, inPixels(word, 1));
    const all = inPixels(boxAround(boxes));
    const picture = blank(Math.max(1, all.right - all.left), Math.max(1, all.bottom - all.top));
    for (const box of boxes.map((share) => inPixels(share)))
      copy(page, box, picture, box.left - all.left, box.top - all.top);
    return picture;
  }
  return [{ draw }];
}

async function candidatesIn(
  file: Uint8Array,
  { format }: OcrRequest,
): Promise<(page: OcrRequest['pages'][number]) => Promise<Candidate[]>> {
  if (format === 'pdf') return async ({ number }) => imagesOnPage(file, number);
  const source = await imageSourceOf(format, file);
  return async ({ images }) => {
    const candidates: Candidate[] = [];
    for (const { number, name, ...shown } of images) {
      const bytes = await source(name);
      // What cannot be drawn has been marked as such on the page's picture.
      const opened = bytes && (await openImage(bytes, shown).catch(() => undefined));
      if (!opened) continue;
      const draw = (longSide: number) => {
        const side = Math.min(longSide, Math.round(MOST_ENLARGEMENT * Math.max(opened.width, opened.height)));
        return greyOf(opened.image.clone().resize(side, side, { fit: 'inside' }).rotate(opened.turn));
      };
      candidates.push({ image: number, draw });
    }
    return candidates;
  };
}

export async function readPictures(file: Uint8Array, request: OcrRequest): Promise<OcrResult<PictureText[]>[]> {
  const candidatesOn = await candidatesIn(file, request);
  const results: OcrResult<PictureText[]>[] = [];
  let { language } = request;
  let hasTriedInVain = false;
  for (const page of request.pages) {
    const found: PictureText[] = [];
    for (const { image, draw } of await candidatesOn(page)) {
      if (!mayHoldText(await draw(GLANCE_PIXELS))) continue;
      const picture = withoutLeaders(withoutRules(await onWhite(await draw(PAGE_PIXELS))));
      let reading = await readIn(picture, language);
      // Labels and tables seldom look like prose, so a trial for each picture would cost more than the reading.
      const words = wordsIn(reading.lines);
      if (!isInOwnScript(language, words) || (!hasTriedInVain && words.some(isDoubtful))) {
        reading = await inOwnLanguage(picture, reading);
        hasTriedInVain = reading.language === language;
      }
      language = reading.language;
      const { kept, notices } = legibleLines(reading.lines.filter(isText));
      const { text } = readingOf(layoutOf(kept, picture.width, picture.height));
      if (text) found.push({ image, text: text.replaceAll(LINE_END_HYPHEN, '-'), notices });
    }
    results.push({ found, language });
  }
  return results;
}
