// Draws the images of a page side by side as one picture, so that a page counts once against the limits on images.
import { LIMITS } from '../limits.ts';
import { range, sumOf } from '../numbers.ts';
import { encodePicture, LONGEST_SIDE } from './image.ts';
import type { ImageSource } from './page-images.ts';
import type { PageImage, Picture } from './types.ts';

const GAP = 12;
const BETWEEN_IMAGES = '#808080';
/** An image that is transparent may be drawn in black or in white, and both show on this. */
const BEHIND_IMAGES = '#c8c8c8';

interface Size {
  width: number;
  height: number;
}

/** Three bytes a pixel. */
interface Tile extends Size {
  pixels: Buffer;
}

const loadSharp = async () => (await import('sharp')).default;

/** The image as the document shows it: upright and cropped, with the size that it has once it is turned. */
export async function openImage(bytes: Uint8Array, { crop = [], turn = 0 }: Pick<PageImage, 'crop' | 'turn'> = {}) {
  const [left = 0, top = 0, right = 0, bottom = 0] = crop;
  const image = (await loadSharp())(bytes, { failOn: 'error', limitInputPixels: LIMITS.pixels, autoOrient: true });
  const { format, autoOrient: whole } = await image.metadata();
  const corner = { left: Math.floor(left * whole.width), top: Math.floor(top * whole.height) };
  const width = Math.max(1, Math.floor((1 - right) * whole.width) - corner.left);
  const height = Math.max(1, Math.floor((1 - bottom) * whole.height) - corner.top);
  if (width < whole.width || height < whole.height) image.extract({ ...corner, width, height });
  const size = turn % 180 ? { width: height, height: width } : { width, height };
  return { image: image.flatten({ background: BEHIND_IMAGES }), ...size, turn, isPhoto: format === 'jpeg' };
}

/** The grid in which the images shrink least. Of two that are as good, the one with fewer columns. */
function gridFor(sizes: readonly Size[]): Size & { columns: number } {
  const side = (count: number) => Math.floor((LONGEST_SIDE + GAP) / count) - GAP;
  const grids = range(1, sizes.length).map((columns) => {
    const [width, height] = [side(columns), side(Math.ceil(sizes.length / columns))];
    const scale = sumOf(sizes, (size) => Math.log(Math.min(1, width / size.width, height / size.height)));
    return { columns, width, height, scale };
  });
  return grids.reduce((best, grid) => (grid.scale > best.scale ? grid : best));
}

/** A crossed box holds the place of an image that cannot be drawn, so that the others keep their order. */
const CROSSED_BOX = Buffer.from(
  '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><path d="M0 0L90 90M90 0L0 90" stroke="red"/></svg>',
);

async function tileOf({ image, turn }: Awaited<ReturnType<typeof openImage>>, cell: Size): Promise<Tile> {
  // sharp keeps the order of cropping and turning only if the resizing comes between them.
  const [width, height] = turn % 180 ? [cell.height, cell.width] : [cell.width, cell.height];
  const fitted = image.resize(width, height, { fit: 'inside', withoutEnlargement: true });
  if (turn) fitted.rotate(turn);
  const { data, info } = await fitted.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height };
}

/** The images in rows from the top left, or nothing if none of them can be drawn. */
export async function drawImages(images: readonly PageImage[], source: ImageSource): Promise<Picture | undefined> {
  const opened = [];
  for (const image of images) {
    const bytes = await source(image.name);
    opened.push(bytes && (await openImage(bytes, image).catch(() => undefined)));
  }
  if (!opened.some(Boolean)) return undefined;
  const grid = gridFor(opened.map((image) => image ?? { width: 1, height: 1 }));
  const drawn = [];
  for (const image of opened) drawn.push(image && (await tileOf(image, grid).catch(() => undefined)));
  if (!drawn.some(Boolean)) return undefined;
  const tiles = await Promise.all(drawn.map(async (tile) => tile ?? tileOf(await openImage(CROSSED_BOX), grid)));

  const layers = [];
  const size = { width: 0, height: -GAP };
  while (tiles.length > 0) {
    const top = size.height + GAP;
    let left = 0;
    for (const { pixels, width, height } of tiles.splice(0, grid.columns)) {
      layers.push({ input: pixels, raw: { width, height, channels: 3 as const }, left, top });
      size.width = Math.max(size.width, left + width);
      size.height = Math.max(size.height, top + height);
      left += width + GAP;
    }
  }
  const sheet = (await loadSharp())({ create: { ...size, channels: 3, background: BETWEEN_IMAGES } });
  return encodePicture(
    sheet.composite(layers).removeAlpha(),
    opened.every((image) => image?.isPhoto),
  );
}
