// A TIFF is what scanners and fax machines write, so it is read as a scan: page by page, with OCR.
import { LIMITS } from '../limits.ts';
import { range } from '../numbers.ts';
import type { ImageSource } from './page-images.ts';
import { tooManyPages, tooManyPixels } from './refusals.ts';
import type { Page, ParsedDocument } from './types.ts';

/** More than OCR or the model can use. */
const LONGEST_SIDE = 3600;
const FAX_WIDTH = 1728;

export async function tiffDocument(bytes: Uint8Array): Promise<ParsedDocument> {
  const { default: sharp } = await import('sharp');
  const { pages: count = 1, width, height } = await sharp(bytes, { limitInputPixels: false }).metadata();
  if (count > LIMITS.pages) throw tooManyPages();
  if (width * height > LIMITS.pixels) throw tooManyPixels();
  // A file that was cut short lacks its last page, and is better refused now than found blank later.
  await (await tiffImages(bytes))(String(count - 1));
  const pages = range(0, count - 1).map((index): Page => {
    return { text: '', visual: true, awaitsOcr: true, images: [{ number: index + 1, name: String(index) }] };
  });
  return { format: 'tiff', unit: 'page', pages, sections: [], captions: [], sheets: [] };
}

/** An image is named by its page, from 0. */
export async function tiffImages(bytes: Uint8Array): Promise<ImageSource> {
  const { default: sharp } = await import('sharp');
  return async (name) => {
    const page = sharp(bytes, {
      page: Number(name),
      failOn: 'error',
      limitInputPixels: LIMITS.pixels,
      autoOrient: true,
    });
    const { width, height } = await page.metadata();
    // A fax in standard quality has half as many rows to the inch as columns, and would look squashed.
    if (width === FAX_WIDTH && height < FAX_WIDTH * 0.8) page.resize(width, 2 * height, { fit: 'fill' });
    else page.resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true });
    return page.png({ compressionLevel: 1 }).toBuffer();
  };
}
