import { element } from '../../text/markup.ts';
import { preview, snippetAround } from '../snippet.ts';
import { searchTextOf } from './fold.ts';
import type { Match } from './rank.ts';

const SECTION_CHARACTERS = 50;

/** A heading that stands on the match's own page counts only if it stands before the match. */
function sectionOf({ upload, page, span }: Match, text: string): string | undefined {
  return upload.document.sections.findLast(
    (section) => section.page < page || (section.page === page && text.indexOf(section.title) <= span.start),
  )?.title;
}

export function hitElement(match: Match, characters: number): string {
  const { uploadId, document } = match.upload;
  const text = searchTextOf(document)[match.page - 1]?.text ?? '';
  const section = sectionOf(match, text);
  const attributes = {
    upload_id: uploadId,
    page: match.page,
    section: section && preview(section, SECTION_CHARACTERS),
  };
  return element('hit', attributes, snippetAround(text, match.span, characters));
}
