// Slides have no running text to measure headings against. Each simply has a title.
import { groupBy } from '../../collections.ts';
import type { Section } from '../../types.ts';
import type { PageReading } from '../types.ts';
import { type Heading, isEverywhere } from './headings.ts';

const SLIDE_CHARACTERS = 1200;
const TITLE_ZONE = 0.6;

export function isDeck(pages: readonly PageReading[]): boolean {
  return pages.filter(({ landscape, text }) => landscape && text.length < SLIDE_CHARACTERS).length > 0.7 * pages.length;
}

/** The largest and highest line of each slide that is not part of the template. A title that goes on counts once. */
export function slideTitles(candidates: readonly Heading[], slideCount: number): Section[] {
  const high = candidates.filter(({ position }) => position < TITLE_ZONE);
  const template = new Set(
    [...groupBy(high, ({ key }) => key).values()].filter((same) => isEverywhere(same, slideCount)).flat(),
  );
  const weight = ({ style, position }: Heading) => style.size * (1 - position);
  const slides = groupBy(
    high.filter((heading) => !template.has(heading)),
    ({ page }) => String(page),
  );
  return [...slides.values()]
    .map((slide) => slide.reduce((best, heading) => (weight(heading) > weight(best) ? heading : best)))
    .filter(({ title }, index, titles) => title !== titles[index - 1]?.title)
    .map(({ title, page }) => ({ title, page, level: 1 }));
}
