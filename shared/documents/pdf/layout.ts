import { range } from '../../numbers.ts';
import { viewOf } from './geometry.ts';
import { marksOf } from './marks.ts';
import { type Handle, pdfium } from './pdfium.ts';
import { linesOf } from './text-lines.ts';
import type { Layout } from './types.ts';

/** Indices of characters, evenly spaced over the page. */
function samplesOf(textPage: Handle, samples: number): number[] {
  const count = pdfium.FPDFText_CountChars(textPage);
  return count > 0 ? range(0, samples - 1).map((sample) => Math.floor(((sample + 0.5) * count) / samples)) : [];
}

const most = <T>(items: readonly T[], test: (item: T) => boolean) => items.filter(test).length > 0.6 * items.length;

/** By how many quarters, clockwise, the page must be turned for most of its text to be upright. */
function uprightRotation(textPage: Handle): number | undefined {
  const quartersAt = (index: number) =>
    (4 - Math.round(pdfium.FPDFText_GetCharAngle(textPage, index) / (Math.PI / 2))) % 4;
  const votes = samplesOf(textPage, 9).map(quartersAt);
  return range(0, 3).find((quarters) => most(votes, (vote) => vote === quarters));
}

/** Where a font does not say what its glyphs are, PDFium takes their codes for characters. Only old fonts get lucky. */
function isUnmapped(textPage: Handle): boolean {
  const drawn = samplesOf(textPage, 60).filter((index) => !pdfium.FPDFText_IsGenerated(textPage, index));
  const looksLikeProse = (index: number) =>
    /[a-z ]/.test(String.fromCharCode(pdfium.FPDFText_GetUnicode(textPage, index)));
  return (
    most(drawn, (index) => pdfium.FPDFText_HasUnicodeMapError(textPage, index) === 1) && !most(drawn, looksLikeProse)
  );
}

/** A page whose text lies on its side is turned first, in memory: PDFium finds lines and spaces by what is level. */
function loadUprightText(page: Handle): Handle {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const rotation = uprightRotation(textPage);
  if (rotation === undefined || rotation === pdfium.FPDFPage_GetRotation(page)) return textPage;
  pdfium.FPDFText_ClosePage(textPage);
  pdfium.FPDFPage_SetRotation(page, rotation);
  return pdfium.FPDFText_LoadPage(page);
}

export function layoutOf(page: Handle): Layout {
  const textPage = loadUprightText(page);
  const view = viewOf(page);
  const [lines, unmapped] = [linesOf(textPage, view), isUnmapped(textPage)];
  pdfium.FPDFText_ClosePage(textPage);
  return { width: view.width, height: view.height, lines, unmapped, marks: marksOf(page, view) };
}
