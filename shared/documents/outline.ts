import { spread } from '../numbers.ts';
import { clip } from './blocks.ts';
import type { Page, Section } from './types.ts';

/** Short enough for an outline, though a contract may set a whole clause in a heading style. */
export const outlineTitle = (text: string) => clip(text, 50);

/** Whole levels from the top while they fit, then an even spread of the next, so that the outline spans the document. */
export function topSections(sections: readonly Section[], count: number): Section[] {
  if (sections.length <= count) return [...sections];
  const kept = new Set<Section>();
  for (const level of [...new Set(sections.map((section) => section.level))].sort((a, b) => a - b)) {
    const peers = sections.filter((section) => section.level === level);
    for (const section of spread(peers, count - kept.size)) kept.add(section);
  }
  return sections.filter((section) => kept.has(section));
}

/** A page by its number, which counts from 1. */
export const pageOf = ({ pages }: { pages: readonly Page[] }, number: number): Page =>
  pages[number - 1] ?? { text: '' };

export type PageFlag = 'visual' | 'awaitsOcr' | 'byOcr' | 'ocrFailed';

/** The numbers of the pages that have this flag. */
export const pagesFlagged = (pages: readonly Page[], flag: PageFlag): number[] =>
  pages.flatMap((page, index) => (page[flag] ? [index + 1] : []));
