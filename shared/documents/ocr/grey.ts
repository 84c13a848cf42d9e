// The picture that OCR works on, and what is done to it before Tesseract sees it.
import type { Sharp } from 'sharp';
import { sumOf } from '../../numbers.ts';
import type { Box } from '../pdf/types.ts';

/** One byte a pixel. */
export interface Grey {
  pixels: Uint8Array;
  width: number;
  height: number;
}

export const WHITE = 255;
/** Anything darker is print, and anything lighter is paper or a shaded row. */
export const INK = 170;
const MARGIN = 8;

export async function greyOf(image: Sharp): Promise<Grey> {
  const flat = image.flatten({ background: 'white' }).toColourspace('b-w');
  const { data, info } = await flat.raw().toBuffer({ resolveWithObject: true });
  return { pixels: data, width: info.width, height: info.height };
}

export async function sharpOf({ pixels, width, height }: Grey): Promise<Sharp> {
  return (await import('sharp')).default(pixels, { raw: { width, height, channels: 1 } });
}

export const blank = (width: number, height: number): Grey => ({
  pixels: new Uint8Array(width * height).fill(WHITE),
  width,
  height,
});

function shareDarkerThan({ pixels }: Grey, grey: number): number {
  let dark = 0;
  for (let at = 0; at < pixels.length; at++) if ((pixels[at] ?? WHITE) < grey) dark++;
  return dark / pixels.length;
}

/** A page with more ink than this share has pictures or a dark ground. */
export const PAPER = { grey: 200, inkShare: 0.15 };

export const isOnPaper = (page: Grey) => shareDarkerThan(page, PAPER.grey) <= PAPER.inkShare;

/** In whole pixels, with a margin, and inside the picture. */
export function within({ width, height }: Grey, box: Box, margin = 0): Box {
  const clamp = (value: number, most: number) => Math.min(most, Math.max(0, Math.round(value)));
  return {
    left: clamp(box.left - margin, width),
    top: clamp(box.top - margin, height),
    right: clamp(box.right + margin, width),
    bottom: clamp(box.bottom + margin, height),
  };
}

export function hasInk(page: Grey, box: Box): boolean {
  const { left, top, right, bottom } = within(page, box);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) if ((page.pixels[y * page.width + x] as number) < INK) return true;
  }
  return false;
}

export function copy(from: Grey, { left, top, right, bottom }: Box, to: Grey, x: number, y: number): void {
  for (let row = top; row < bottom; row++) {
    to.pixels.set(
      from.pixels.subarray(row * from.width + left, row * from.width + right),
      (y + row - top) * to.width + x,
    );
  }
}

export function erase({ pixels, width }: Grey, { left, top, right, bottom }: Box): void {
  for (let row = top; row < bottom; row++) pixels.fill(WHITE, row * width + left, row * width + right);
}

/** These lines of a page, one below the other. Each keeps its distance from the left edge. */
export function stripOf(page: Grey, lines: readonly Box[]): { strip: Grey; bottoms: number[] } {
  const boxes = lines.map((line) => within(page, line, MARGIN / 2));
  const strip = blank(
    page.width,
    sumOf(boxes, ({ top, bottom }) => bottom - top + 2 * MARGIN),
  );
  let y = 0;
  const bottoms = boxes.map((box) => {
    copy(page, box, strip, box.left, y + MARGIN);
    y += box.bottom - box.top + 2 * MARGIN;
    return y;
  });
  return { strip, bottoms };
}

/** In pixels of a picture that is about 1,000 wide, and in levels of grey. */
const PRINT = { stretch: 96, step: 48, edges: 8, sameGround: 30, groundShare: 0.45, stretches: 12 };

/** Print is sharp strokes on one even ground. Foliage has the edges but no ground, and a sky the ground alone. */
function looksPrinted(row: Uint8Array, leastEdges: number): boolean {
  let [edges, direction, lightest, darkest] = [0, 0, 0, WHITE];
  for (let x = 0; x < row.length - 2; x++) {
    const grey = row[x] ?? 0;
    const step = (row[x + 2] ?? 0) - grey;
    if (Math.abs(step) > PRINT.step && Math.sign(step) !== direction) {
      direction = Math.sign(step);
      edges++;
    }
    lightest = Math.max(lightest, grey);
    darkest = Math.min(darkest, grey);
  }
  if (edges < leastEdges) return false;
  const near = (ground: number) => row.filter((grey) => Math.abs(grey - ground) <= PRINT.sameGround).length;
  return Math.max(near(lightest), near(darkest)) >= PRINT.groundShare * row.length;
}

/** A guess in a few milliseconds, which spares Tesseract its seconds on a photograph or a logo. */
export function mayHoldText({ pixels, width, height }: Grey, leastEdges = PRINT.edges): boolean {
  let printed = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += PRINT.stretch) {
      const row = pixels.subarray(y * width + x, y * width + Math.min(width, x + PRINT.stretch));
      if (looksPrinted(row, leastEdges) && ++printed >= PRINT.stretches) return true;
    }
  }
  return false;
}

/** In pixels of a page that is 2,400 long: longer than any letter's stroke, and thinner than a filled bar. */
const RULE = { length: 110, thickness: 7 };

/** Tesseract takes the cells of a ruled table for pictures, and skips them. */
export function withoutRules({ pixels, width, height }: Grey): Grey {
  const isInk = (at: number) => (pixels[at] ?? WHITE) < INK;
  /** Flags each pixel of a long run of ink. `along` and `across` are the steps to the next pixel and the next row. */
  const runsOf = (rows: number, length: number, along: number, across: number) => {
    const flags = new Uint8Array(pixels.length);
    for (let row = 0; row < rows; row++) {
      const isInkAt = (index: number) => index >= 0 && index < length && isInk(row * across + index * along);
      // A long run cannot lie between two of these steps.
      for (let end = 0; end < length; end += RULE.length) {
        if (!isInkAt(end)) continue;
        let start = end;
        while (isInkAt(start - 1)) start--;
        while (isInkAt(end)) end++;
        if (end - start >= RULE.length) while (start < end) flags[row * across + start++ * along] = 1;
      }
    }
    return { flags, across };
  };
  const [level, upright] = [runsOf(height, width, 1, width), runsOf(width, height, width, 1)];
  const cleaned = Uint8Array.from(pixels);
  for (const [{ flags, across }, other] of [
    [level, upright],
    [upright, level],
  ] as const) {
    // Ink that goes on to one side is a filled bar or a letter, and stays, unless it is a rule that crosses.
    const goesOn = (at: number, side: number) => {
      const far = at + side * RULE.thickness * across;
      return isInk(at + side * 3 * across) && isInk(far) && (flags[far] === 1 || other.flags[far] === 0);
    };
    for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at + 1)) {
      if (goesOn(at, 1) || goesOn(at, -1)) continue;
      for (let side = -2; side <= 2; side++) cleaned[at + side * across] = WHITE;
    }
  }
  return { pixels: cleaned, width, height };
}
