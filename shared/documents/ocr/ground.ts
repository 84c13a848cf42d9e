// Tesseract parts ink from paper at one grey for the whole page, and so loses print on a dark or tinted panel.
import { type Grey, greyOf, isOnPaper, sharpOf, WHITE } from './grey.ts';

/** The ground changes slowly, so it is found on a copy that is this many times smaller. */
const SHRINK = 4;
/** In pixels of that copy. It is so much wider than a letter's stroke that most of it is ground. */
const SQUARE = 21;
/** Contrast is stretched no further than this range of greys allows, because specks would become print. */
const LEAST_RANGE = 100;

const resized = async (from: Grey, width: number, height: number) =>
  greyOf((await sharpOf(from)).resize(Math.ceil(width), Math.ceil(height), { fit: 'fill', kernel: 'nearest' }));

async function groundOf(page: Grey): Promise<Grey> {
  const small = await resized(page, page.width / SHRINK, page.height / SHRINK);
  // Sharp refuses a square that is larger than the picture.
  const square = Math.min(SQUARE, small.width, small.height);
  return resized(await greyOf((await sharpOf(small)).median(square)), page.width, page.height);
}

/** Each pixel becomes as dark as it is unlike its ground, whether it is lighter or darker. */
export async function onWhite(page: Grey): Promise<Grey> {
  if (isOnPaper(page)) return page;
  const grounds = (await groundOf(page)).pixels;
  const pixels = page.pixels.map((grey, at) => {
    const ground = grounds[at] as number;
    const range = Math.max(LEAST_RANGE, grey > ground ? WHITE - ground : ground);
    return WHITE - (WHITE * Math.abs(grey - ground)) / range;
  });
  return { ...page, pixels };
}
