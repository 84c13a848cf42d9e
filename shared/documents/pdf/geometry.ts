import { floatOut, type Handle, intOut, OUT, pdfium } from './pdfium.ts';
import type { Box } from './types.ts';

/** PDF's own six numbers: x' = ax + cy + e, and y' = bx + dy + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const matrixOut = (): Matrix => [floatOut(0), floatOut(1), floatOut(2), floatOut(3), floatOut(4), floatOut(5)];

export const xOf = (m: Matrix, x: number, y: number): number => m[0] * x + m[2] * y + m[4];
export const yOf = (m: Matrix, x: number, y: number): number => m[1] * x + m[3] * y + m[5];

/** `inner` first, then `outer`. */
export function compose(inner: Matrix, outer: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    xOf(outer, inner[4], inner[5]),
    yOf(outer, inner[4], inner[5]),
  ];
}

/** The box around two opposite corners that a call has written out. */
export function boxOut(matrix: Matrix): Box {
  const x1 = xOf(matrix, floatOut(0), floatOut(1));
  const y1 = yOf(matrix, floatOut(0), floatOut(1));
  const x2 = xOf(matrix, floatOut(2), floatOut(3));
  const y2 = yOf(matrix, floatOut(2), floatOut(3));
  return { left: Math.min(x1, x2), top: Math.min(y1, y2), right: Math.max(x1, x2), bottom: Math.max(y1, y2) };
}

/** A page as it is shown: cropped, rotated, and with y downward. */
export interface View {
  width: number;
  height: number;
  matrix: Matrix;
}

export function viewOf(page: Handle): View {
  const [width, height] = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  // PDFium answers in whole pixels, so the points that it is asked for lie far apart.
  const FAR = 1000;
  const shown = (x: number, y: number) => {
    pdfium.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, OUT, OUT + 4);
    return [intOut(0), intOut(1)] as const;
  };
  const [[e, f], [xx, xy], [yx, yy]] = [shown(0, 0), shown(FAR, 0), shown(0, FAR)];
  return { width, height, matrix: [(xx - e) / FAR, (xy - f) / FAR, (yx - e) / FAR, (yy - f) / FAR, e, f] };
}
