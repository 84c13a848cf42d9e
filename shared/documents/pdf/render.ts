import { DogearError } from '../../errors.ts';
import type { Picture } from '../types.ts';
import { assertPagesExist, bytesAt, type Handle, pdfium, withDocument, withPage } from './pdfium.ts';
import type { Box } from './types.ts';

/** Small print is legible at this size, and Bedrock does not scale it down again. */
const PICTURE_PIXELS = 1280;
const DRAW_ANNOTATIONS = 0x01;
const RGB_ORDER = 0x10;
const WHITE = 0xffffffff;

/** Upright, with four bytes a pixel: red, green, blue and one unused. */
export interface Bitmap {
  pixels: Buffer;
  width: number;
  height: number;
}

function paint(width: number, height: number, render: (bitmap: Handle) => void): Bitmap {
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 0);
  pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  render(bitmap);
  const pixels = Buffer.from(bytesAt(pdfium.FPDFBitmap_GetBuffer(bitmap), width * height * 4));
  pdfium.FPDFBitmap_Destroy(bitmap);
  return { pixels, width, height };
}

function draw(page: Handle, longSide: number): Bitmap {
  if (!page) throw new DogearError('broken_file', 'This page of the PDF is damaged and cannot be drawn.');
  const [pageWidth, pageHeight] = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  const scaled = (side: number) => Math.max(1, Math.round((side * longSide) / Math.max(pageWidth, pageHeight)));
  const [width, height] = [scaled(pageWidth), scaled(pageHeight)];
  return paint(width, height, (bitmap) =>
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, DRAW_ANNOTATIONS | RGB_ORDER),
  );
}

/** A part of the page without its annotations, at one pixel a point. */
export function drawArea(page: Handle, { left, top, right, bottom }: Box): Bitmap {
  const [width, height] = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  return paint(Math.ceil(right - left) + 1, Math.ceil(bottom - top) + 1, (bitmap) =>
    pdfium.FPDF_RenderPageBitmap(bitmap, page, -Math.round(left), -Math.round(top), width, height, 0, RGB_ORDER),
  );
}

export function drawPages(pdf: Uint8Array, pages: readonly number[], longSide: number): Bitmap[] {
  return withDocument(pdf, (document) => {
    assertPagesExist(document, pages);
    return pages.map((number) => withPage(document, number, (page) => draw(page, longSide)));
  });
}

export async function imageOf({ pixels, width, height }: Bitmap) {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp(pixels, { raw: { width, height, channels: 4 } }).removeAlpha();
}

export function picturesOf(pdf: Uint8Array, pages: readonly number[]): Promise<Picture[]> {
  const encode = async (bitmap: Bitmap): Promise<Picture> => {
    const bytes = await (await imageOf(bitmap)).jpeg({ quality: 72 }).toBuffer();
    return { format: 'jpeg', bytes, width: bitmap.width, height: bitmap.height };
  };
  return Promise.all(drawPages(pdf, pages, PICTURE_PIXELS).map(encode));
}
