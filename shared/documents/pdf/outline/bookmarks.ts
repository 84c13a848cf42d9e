import type { Section } from '../../types.ts';
import type { Candidate, Catalog, PageReading } from '../types.ts';
import { numberingOf, titleKey } from './numbering.ts';

/** What scanners, mergers and word processors leave behind: "Page 3", "scan001.tif", "_Toc1234". */
const LEFTOVER =
  /^(?:(?:page|slide|sheet|scan|image|img|bookmark|ole_link|untitled|blank page)[ _-]?)?[\d _-]*$|^_|\.(?:pdf|docx?|tiff?|jpe?g|png)$/i;
const SLIDE_PREFIX = /^slide \d+: /i;
const PAGES_PER_BOOKMARK = 30;

/** The bookmarks that name something, in reading order, and whether they are enough to find one's way by. */
export function usefulBookmarks({ bookmarks, pageCount }: Catalog): { sections: Section[]; suffice: boolean } {
  const sections = bookmarks
    .filter(({ title }) => !LEFTOVER.test(title))
    .map((section) => ({ ...section, title: section.title.replace(SLIDE_PREFIX, '') }))
    .sort((a, b) => a.page - b.page);
  const pages = new Set(sections.map(({ page }) => page)).size;
  return {
    sections,
    suffice: sections.length >= 2 && pages >= Math.max(Math.min(2, pageCount), pageCount / PAGES_PER_BOOKMARK),
  };
}

/** Bookmarks often leave out the number that the page prints before a heading, and by which people ask for it. */
export function withPrintedNumbers(sections: readonly Section[], pages: readonly PageReading[]): Section[] {
  const used = new Set<Candidate>();
  return sections.map((section) => {
    const key = titleKey(section.title);
    const printed = pages[section.page - 1]?.candidates.find(
      (heading) => !used.has(heading) && numberingOf(heading.title)?.rest && titleKey(heading.title) === key,
    );
    if (!printed || numberingOf(section.title)) return section;
    used.add(printed);
    const number = printed.title.slice(0, -(numberingOf(printed.title)?.rest.length ?? 0));
    return { ...section, title: number + section.title };
  });
}
