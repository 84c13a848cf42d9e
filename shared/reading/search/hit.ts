import type { ParsedDocument } from '../../documents/types.ts';
import { element } from '../../text/markup.ts';
import { preview, quoteAround, type Span } from '../snippet.ts';
import type { OpenUpload } from '../uploads.ts';
import { foldedText, searchTextOf, shownSpan } from './fold.ts';

const SECTION_CHARACTERS = 40;

/** Above a page's first heading there is often a running header, which belongs to no earlier section. */
const HEADER_CHARACTERS = 150;

function sectionAt({ sections }: ParsedDocument, page: number, text: string, { end }: Span): string | undefined {
  const opening = sections.find((section) => section.page === page);
  return sections.findLast((section) => {
    if (section.page !== page) return section.page < page;
    const start = text.indexOf(section.title.replace(/…$/, ''));
    return section === opening ? start <= Math.max(end, HEADER_CHARACTERS) : start >= 0 && start < end;
  })?.title;
}

/** A match in its sentence or row, of at most about `characters`, with the section that it stands in. */
export function hitElement({ uploadId, document }: OpenUpload, page: number, match: Span, characters: number): string {
  const content = searchTextOf(document)[page - 1] ?? foldedText('');
  const span = shownSpan(content, match);
  const title = sectionAt(document, page, content.text, span);
  const attributes = { upload_id: uploadId, page, section: title && preview(title, SECTION_CHARACTERS) };
  return element('hit', attributes, quoteAround(content.text, span, characters));
}
