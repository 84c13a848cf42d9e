import { boxOut, compose, type Matrix, matrixOut, type View } from './geometry.ts';
import { type Handle, intOut, OUT, pdfium } from './pdfium.ts';
import type { Mark } from './types.ts';

const [PATH, IMAGE, FORM] = [2, 3, 5];
const RECTANGLE_SEGMENTS = 5;
/** In points. Anything thinner is a rule. */
const THICK = 3;

/** The images and drawings of a page, those inside reusable groups too. */
export function marksOf(page: Handle, view: View): Mark[] {
  const marks: Mark[] = [];
  const isFilled = (path: Handle) => pdfium.FPDFPath_GetDrawMode(path, OUT, OUT + 4) && intOut(0) !== 0;

  const visit = (object: Handle, matrix: Matrix) => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type === FORM) {
      pdfium.FPDFPageObj_GetMatrix(object, OUT);
      const inner = compose(matrixOut(), matrix);
      const count = pdfium.FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visit(pdfium.FPDFFormObj_GetObject(object, index), inner);
    }
    if (type !== PATH && type !== IMAGE) return;
    pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
    const box = boxOut(matrix);
    if (type === IMAGE) marks.push({ kind: 'image', ...box });
    else if (Math.min(box.right - box.left, box.bottom - box.top) < THICK) return;
    else if (pdfium.FPDFPath_CountSegments(object) > RECTANGLE_SEGMENTS + 1) marks.push({ kind: 'shape', ...box });
    else if (isFilled(object)) marks.push({ kind: 'block', ...box });
  };

  const count = pdfium.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(pdfium.FPDFPage_GetObject(page, index), view.matrix);
  return marks;
}
