import { element } from '../../text/markup.ts';
import { preview, type Span, snippetAround } from '../snippet.ts';
import type { OpenUpload } from '../uploads.ts';
import { foldedText, searchTextOf, shownSpan } from './fold.ts';

const SECTION_CHARACTERS = 40;

/** A match, with about `characters` of the text around it and the section that it stands in. */
export function hitElement({ uploadId, document }: OpenUpload, page: number, match: Span, characters: number): string {
  const content = searchTextOf(document)[page - 1] ?? foldedText('');
  const { text } = content;
  const span = shownSpan(content, match);
  const snippet = snippetAround(text, span, characters);
  const title = document.sections.findLast(
    (section) => section.page < page || (section.page === page && text.indexOf(section.title) <= span.start),
  )?.title;
  return element('hit', { upload_id: uploadId, page, section: title && preview(title, SECTION_CHARACTERS) }, snippet);
}
