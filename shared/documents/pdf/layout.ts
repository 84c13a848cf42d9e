import { viewOf } from './geometry.ts';
import { marksOf } from './marks.ts';
import { type Handle, pdfium } from './pdfium.ts';
import { linesOf } from './text-lines.ts';
import type { Layout } from './types.ts';

const SAMPLES = 9;

/** By how many quarters, clockwise, the page must be turned for nearly all of its text to be upright. */
function uprightRotation(textPage: Handle): number | undefined {
  const count = pdfium.FPDFText_CountChars(textPage);
  const votes = [0, 0, 0, 0];
  for (let sample = 0; sample < SAMPLES && count > 0; sample++) {
    const angle = pdfium.FPDFText_GetCharAngle(textPage, Math.floor(((sample + 0.5) * count) / SAMPLES));
    const quarters = (4 - Math.round(angle / (Math.PI / 2))) % 4;
    votes[quarters] = (votes[quarters] ?? 0) + 1;
  }
  const winner = votes.findIndex((share) => share > SAMPLES * 0.6);
  return winner < 0 ? undefined : winner;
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
  const lines = linesOf(textPage, view);
  pdfium.FPDFText_ClosePage(textPage);
  return { width: view.width, height: view.height, lines, marks: marksOf(page, view) };
}
