import { boxAround } from './boxes.ts';
import { boxOut, compose, type Matrix, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { floatOut, type Handle, intOut, OUT, pdfium } from './pdfium.ts';
import type { Box, Mark } from './types.ts';

const [PATH, IMAGE, FORM] = [2, 3, 5];
const MOVE_TO = 2;
/** In points. Anything thinner is a rule. */
const THICK = 3;
/** Out of 255. Anything lighter is a background or a table's shading. */
const PALE = 205;

const isThick = (box: Box) => Math.min(box.right - box.left, box.bottom - box.top) >= THICK;

function isSolid(path: Handle): boolean {
  if (!pdfium.FPDFPath_GetDrawMode(path, OUT, OUT + 4) || intOut(0) === 0) return false;
  pdfium.FPDFPageObj_GetFillColor(path, OUT, OUT + 4, OUT + 8, OUT + 12);
  return 0.3 * intOut(0) + 0.6 * intOut(1) + 0.1 * intOut(2) < PALE;
}

function matrixOf(object: Handle, outer: Matrix): Matrix {
  pdfium.FPDFPageObj_GetMatrix(object, OUT);
  return compose(matrixOut(), outer);
}

/** The box of each piece of a path that is all right angles, like a grid or a series of bars. Nothing if it slants. */
function rectanglesOf(path: Handle, matrix: Matrix): Box[] | undefined {
  const pieces: Box[][] = [];
  const count = pdfium.FPDFPath_CountSegments(path);
  for (let index = 0; index < count; index++) {
    const segment = pdfium.FPDFPath_GetPathSegment(path, index);
    pdfium.FPDFPathSegment_GetPoint(segment, OUT, OUT + 4);
    const [x, y] = [xOf(matrix, floatOut(0), floatOut(1)), yOf(matrix, floatOut(0), floatOut(1))];
    if (pdfium.FPDFPathSegment_GetType(segment) === MOVE_TO) pieces.push([]);
    const last = pieces.at(-1)?.at(-1);
    if (last && Math.min(Math.abs(x - last.left), Math.abs(y - last.top)) > 1) return undefined;
    pieces.at(-1)?.push({ left: x, top: y, right: x, bottom: y });
  }
  return pieces.map(boxAround);
}

/** The images and drawings of a page, those inside reusable groups too. Rules and shading are left out. */
export function marksOf(page: Handle, view: View): Mark[] {
  const marks: Mark[] = [];

  const visit = (object: Handle, matrix: Matrix) => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type === FORM) {
      const [inner, count] = [matrixOf(object, matrix), pdfium.FPDFFormObj_CountObjects(object)];
      for (let index = 0; index < count; index++) visit(pdfium.FPDFFormObj_GetObject(object, index), inner);
    }
    if (type !== PATH && type !== IMAGE) return;
    pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
    const box = boxOut(matrix);
    if (type === IMAGE) marks.push({ kind: 'image', ...box, bytes: pdfium.FPDFImageObj_GetImageDataRaw(object, 0, 0) });
    else if (isThick(box)) {
      const rectangles = rectanglesOf(object, matrixOf(object, matrix));
      if (!rectangles) marks.push({ kind: 'shape', ...box });
      else if (isSolid(object)) for (const block of rectangles.filter(isThick)) marks.push({ kind: 'block', ...block });
    }
  };

  const count = pdfium.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(pdfium.FPDFPage_GetObject(page, index), view.matrix);
  return marks;
}
