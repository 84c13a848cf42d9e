import { DogearError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { range } from '../../numbers.ts';
import type { Section } from '../types.ts';
import { cleanLine } from './clean-text.ts';
import { type Handle, pdfium, stringOf, withKeptDocument } from './pdfium.ts';
import type { Catalog } from './types.ts';

const MAX_BOOKMARKS = 20_000;
const MAX_LEVEL = 8;
const MAX_TITLE = 200;
const MAX_LABEL = 24;

function bookmarksOf(document: Handle): Section[] {
  const sections: Section[] = [];
  // Damaged files link their bookmarks in circles.
  const seen = new Set<Handle>();
  const visit = (parent: Handle, level: number) => {
    let bookmark = pdfium.FPDFBookmark_GetFirstChild(document, parent);
    while (bookmark && !seen.has(bookmark) && seen.size < MAX_BOOKMARKS) {
      seen.add(bookmark);
      const title = cleanLine(stringOf((buffer, length) => pdfium.FPDFBookmark_GetTitle(bookmark, buffer, length)));
      const page = pdfium.FPDFDest_GetDestPageIndex(document, pdfium.FPDFBookmark_GetDest(document, bookmark)) + 1;
      if (title && page > 0) sections.push({ title: title.slice(0, MAX_TITLE).toWellFormed(), page, level });
      if (level < MAX_LEVEL) visit(bookmark, level + 1);
      bookmark = pdfium.FPDFBookmark_GetNextSibling(document, bookmark);
    }
  };
  visit(0, 1);
  return sections;
}

function labelOf(document: Handle, page: number): string {
  const label = cleanLine(stringOf((buffer, length) => pdfium.FPDF_GetPageLabel(document, page - 1, buffer, length)));
  return label.length > MAX_LABEL ? '' : label;
}

/** Opens the file, but none of its pages, so that a refusal is quick. */
export function readCatalog(pdf: Uint8Array): Catalog {
  return withKeptDocument(pdf, (document) => {
    const pageCount = pdfium.FPDF_GetPageCount(document);
    if (pageCount === 0) throw new DogearError('broken_file', 'The PDF is damaged or has no pages. Export it again.');
    if (pageCount > LIMITS.pages) {
      const [found, limit] = [pageCount, LIMITS.pages].map((count) => count.toLocaleString('en'));
      throw new DogearError('file_too_large', `The PDF has ${found} pages, and the limit is ${limit}. Split it.`);
    }
    return {
      pageCount,
      encrypted: pdfium.FPDF_GetSecurityHandlerRevision(document) >= 0,
      bookmarks: bookmarksOf(document).filter(({ page }) => page <= pageCount),
      labels: range(1, pageCount).map((page) => labelOf(document, page)),
    };
  });
}
