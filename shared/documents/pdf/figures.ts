import { sumOf } from '../../numbers.ts';
import type { Figures, Layout, Mark } from './types.ts';

export function figuresOf({ width, height, lines }: Layout, marks: readonly Mark[]): Figures {
  const images = marks
    .filter(({ kind }) => kind === 'image')
    .map((box) => ({ place: '', share: ((box.right - box.left) * (box.bottom - box.top)) / (width * height) }));
  const shapes = marks.filter(({ kind }) => kind === 'shape').length;
  const characters = sumOf(lines, ({ text }) => text.length);
  return { images, shapes, unread: characters < 20 && (shapes > 4 || sumOf(images, ({ share }) => share) > 0.04) };
}

export function visualPages(pages: readonly Figures[]): boolean[] {
  return pages.map(({ images, shapes, unread }) => unread || shapes > 4 || sumOf(images, ({ share }) => share) > 0.04);
}
