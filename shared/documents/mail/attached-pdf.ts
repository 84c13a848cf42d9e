// An uploaded PDF's pages are shared out among processes. One that is attached to a mail is read where the mail is.
import { range } from '../../numbers.ts';
import type { ImageSource } from '../page-images.ts';
import { assemble } from '../pdf/assemble.ts';
import { readCatalog } from '../pdf/catalog.ts';
import { readPages } from '../pdf/read-pages.ts';
import { drawPages, imageOf } from '../pdf/render.ts';
import type { ParsedDocument } from '../types.ts';

/** On the long side. OCR reads these images too, and needs as many. */
const PIXELS = 2400;

export function pdfDocument(pdf: Uint8Array): ParsedDocument {
  const catalog = readCatalog(pdf);
  return assemble(catalog, readPages(pdf, range(1, catalog.pageCount)));
}

export const pdfImages =
  (pdf: Uint8Array): ImageSource =>
  async (page) => {
    const [bitmap] = drawPages(pdf, [Number(page)], PIXELS);
    return bitmap && (await imageOf(bitmap)).png({ compressionLevel: 1 }).toBuffer();
  };
