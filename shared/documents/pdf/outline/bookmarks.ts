import type { Section } from '../../types.ts';
import type { Catalog } from '../types.ts';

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
