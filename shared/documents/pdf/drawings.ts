// All that a page draws besides its text.

import { WHITE } from '../colours.ts';
import { heightOf, widthOf } from './boxes.ts';
import { boxOut, compose, type Matrix, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { colorOut, floatOut, type Handle, intOut, OUT, pdfium } from './pdfium.ts';
import type { Box, Mark } from './types.ts';

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const MOVE_TO = 2;
/** In points. Anything thinner is a rule, and anything shorter is a speck. */
const THICK = 3;

const { FPDFPage_GetObject, FPDFPageObj_GetType } = pdfium;

export interface Drawings {
  /** In the order of drawing. */
  marks: Mark[];
  rules: Box[];
  /** The boxes of straight lines that slant, alone or as a cross. */
  slashes: Box[];
  /** The text objects, in the order of drawing. */
  texts: Handle[];
}

const isThick = (box: Box) => widthOf(box) >= THICK && heightOf(box) >= THICK;

function markOf(
  kind: Mark['kind'],
  box: Box,
  fill: number | undefined,
  outlined: boolean,
  textsBefore: number,
  bytes?: number,
): Mark {
  return {
    kind,
    left: box.left,
    top: box.top,
    right: box.right,
    bottom: box.bottom,
    fill,
    outlined,
    textsBefore,
    bytes,
  };
}

function matrixOf(object: Handle, outer: Matrix): Matrix {
  pdfium.FPDFPageObj_GetMatrix(object, OUT);
  return compose(matrixOut(), outer);
}

/** A piece of a path, and the lines that it is made of. */
interface Piece extends Box {
  sides: Box[];
}

/** The pieces of a path that is all right angles, like a grid or a series of bars. Nothing if it slants. */
function piecesOf(path: Handle, matrix: Matrix): Piece[] | undefined {
  const pieces: Piece[] = [];
  const count = pdfium.FPDFPath_CountSegments(path);
  let lastX = 0;
  let lastY = 0;
  for (let index = 0; index < count; index++) {
    const segment = pdfium.FPDFPath_GetPathSegment(path, index);
    pdfium.FPDFPathSegment_GetPoint(segment, OUT, OUT + 4);
    const x = xOf(matrix, floatOut(0), floatOut(1));
    const y = yOf(matrix, floatOut(0), floatOut(1));
    const piece = pieces.at(-1);
    if (!piece || pdfium.FPDFPathSegment_GetType(segment) === MOVE_TO) {
      pieces.push({ left: x, top: y, right: x, bottom: y, sides: [] });
    } else {
      if (Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) > 1) return undefined;
      const left = Math.min(x, lastX);
      const top = Math.min(y, lastY);
      piece.sides.push({ left, top, right: Math.max(x, lastX), bottom: Math.max(y, lastY) });
      piece.left = Math.min(piece.left, x);
      piece.top = Math.min(piece.top, y);
      piece.right = Math.max(piece.right, x);
      piece.bottom = Math.max(piece.bottom, y);
    }
    lastX = x;
    lastY = y;
  }
  return pieces;
}

function addRule(rule: Box, { rules }: Drawings): void {
  if (widthOf(rule) >= THICK || heightOf(rule) >= THICK) rules.push(rule);
}

/** A line that is drawn with a broad pen is a bar. */
function addStroke(path: Handle, matrix: Matrix, { left, top, right, bottom }: Box, drawings: Drawings): void {
  pdfium.FPDFPageObj_GetStrokeWidth(path, OUT);
  const half = (floatOut(0) * Math.hypot(matrix[0], matrix[1])) / 2;
  if (2 * half < THICK) {
    addRule({ left, top, right, bottom }, drawings);
    return;
  }
  const [dx, dy] = right - left >= bottom - top ? [0, half] : [half, 0];
  pdfium.FPDFPageObj_GetStrokeColor(path, OUT, OUT + 4, OUT + 8, OUT + 12);
  const box = { left: left - dx, top: top - dy, right: right + dx, bottom: bottom + dy };
  if (isThick(box)) drawings.marks.push(markOf('block', box, colorOut(), false, 0));
  else addRule(box, drawings);
}

function isSlash(path: Handle): boolean {
  const count = pdfium.FPDFPath_CountSegments(path);
  return (
    count === 2 || (count === 4 && pdfium.FPDFPathSegment_GetType(pdfium.FPDFPath_GetPathSegment(path, 2)) === MOVE_TO)
  );
}

function addPath(path: Handle, box: Box, outer: Matrix, drawings: Drawings): void {
  pdfium.FPDFPath_GetDrawMode(path, OUT, OUT + 4);
  const isFilled = intOut(0) !== 0;
  const outlined = intOut(1) !== 0;
  let fill: number | undefined;
  if (isFilled) {
    pdfium.FPDFPageObj_GetFillColor(path, OUT, OUT + 4, OUT + 8, OUT + 12);
    if (intOut(3) > 0) fill = colorOut();
  }
  if (fill === undefined && !outlined) return;
  if (!isThick(box)) {
    if (outlined || fill !== WHITE) addRule(box, drawings);
    return;
  }
  const matrix = matrixOf(path, outer);
  const pieces = piecesOf(path, matrix);
  if (!pieces) drawings.marks.push(markOf('shape', box, fill, outlined, 0));
  if (!pieces && fill === undefined && isSlash(path)) drawings.slashes.push(box);
  for (const piece of pieces ?? []) {
    const { sides } = piece;
    if (!isThick(piece)) {
      if (outlined) addStroke(path, matrix, piece, drawings);
      else if (fill !== WHITE)
        addRule({ left: piece.left, top: piece.top, right: piece.right, bottom: piece.bottom }, drawings);
      continue;
    }
    const kind = fill === undefined ? 'frame' : 'block';
    if (fill !== undefined || sides.length >= 4)
      drawings.marks.push(markOf(kind, piece, fill, outlined, drawings.texts.length));
    if (outlined) for (const side of sides) addRule(side, drawings);
  }
}

/** Those inside reusable groups too. */
export function drawingsOf(page: Handle, view: View): Drawings {
  const drawings: Drawings = { marks: [], rules: [], slashes: [], texts: [] };

  const visit = (object: Handle, matrix: Matrix) => {
    const type = FPDFPageObj_GetType(object);
    if (type === TEXT) {
      drawings.texts.push(object);
      return;
    }
    if (type === FORM) {
      const [inner, count] = [matrixOf(object, matrix), pdfium.FPDFFormObj_CountObjects(object)];
      for (let index = 0; index < count; index++) visit(pdfium.FPDFFormObj_GetObject(object, index), inner);
      return;
    }
    pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
    const box = boxOut(matrix);
    if (type === PATH) addPath(object, box, matrix, drawings);
    else if (type === IMAGE) {
      drawings.marks.push(markOf('image', box, undefined, false, 0, pdfium.FPDFImageObj_GetImageDataRaw(object, 0, 0)));
    }
  };

  const count = pdfium.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(FPDFPage_GetObject(page, index), view.matrix);
  return drawings;
}
