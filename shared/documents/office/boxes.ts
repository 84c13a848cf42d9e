// Places in a drawing, in inches from its top left.

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const areaOf = ({ left, top, right, bottom }: Box) => (right - left) * (bottom - top);

export const centreOf = ({ left, top, right, bottom }: Box): Point => ({
  x: (left + right) / 2,
  y: (top + bottom) / 2,
});

/** Zero for a point inside the box. */
export const distanceTo = (box: Box, { x, y }: Point) =>
  Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));

export const overlaps = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Shapes are placed by hand, so one counts as inside a larger one if its middle is. */
export const holds = (outer: Box, inner: Box) =>
  distanceTo(outer, centreOf(inner)) === 0 && areaOf(inner) <= areaOf(outer);
