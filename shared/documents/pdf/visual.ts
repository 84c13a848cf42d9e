// Which pages show something that their text does not say.
import { sumOf } from '../../numbers.ts';
import type { Page } from '../types.ts';
import type { Figures, Patch } from './types.ts';

/** The shares of a page that images, or drawn shapes, must cover to be more than logos and icons. */
const PICTURE = 0.03;
const DRAWING = 0.01;
const SCAN = 0.6;
/** So many shapes are a figure however small each is: a scatter plot, or letters drawn as outlines. */
const MANY_SHAPES = 60;
/** What is drawn alike on this many pages is decoration. */
const RECURRING = 3;
/** In characters. Less is a page number, not the page's text. */
const STRAY_TEXT = 20;
/** A scan may carry a few lines of real text, such as a court's stamp or a scanner's footer. */
export const STAMP_TEXT = 200;

const cover = (patches: readonly Patch[]) => sumOf(patches, ({ share }) => share);

export function judgePages(pages: readonly Figures[]): Pick<Page, 'visual' | 'awaitsOcr'>[] {
  const uses = new Map<string, number>();
  for (const { images, shapes } of pages) {
    for (const key of new Set([...images, ...shapes].map((patch) => patch.key)))
      uses.set(key, (uses.get(key) ?? 0) + 1);
  }
  const own = (patches: readonly Patch[]) => patches.filter(({ key }) => (uses.get(key) ?? 0) < RECURRING);

  return pages.map(({ images, shapes, hasChart, unsure, characters, garbled }) => {
    const [pictured, drawn] = [cover(own(images)), own(shapes)];
    const isDrawing = cover(drawn) > DRAWING || drawn.length > MANY_SHAPES;
    const isUnread =
      garbled ||
      (characters < STRAY_TEXT && (cover(images) > PICTURE || isDrawing)) ||
      (characters < STAMP_TEXT && (pictured > SCAN || drawn.length > STAMP_TEXT));
    if (isUnread) return { visual: true, awaitsOcr: true };
    return hasChart || unsure || pictured > PICTURE || isDrawing ? { visual: true } : {};
  });
}
