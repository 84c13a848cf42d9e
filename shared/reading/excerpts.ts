import { pageElement } from '../documents/page-markup.ts';
import { hitElement } from './search/hit.ts';
import { rankPages } from './search/rank.ts';
import { ocrNotices, openSearchable } from './search/scope.ts';
import { isTelling, tokensOf } from './search/terms.ts';
import type { Excerpts, PagesByUpload, Shelf } from './types.ts';

export interface ExcerptRequest {
  message: string;
  /** The uploads that the prompt holds only as digests. */
  uploadIds: readonly string[];
  shelf: Shelf;
  /** The pages that are whole in the prompt already. */
  shownPages: PagesByUpload;
}

const HITS = 8;
const HIT_CHARACTERS = 100;

export async function findExcerpts({
  message,
  uploadIds,
  shelf,
  shownPages,
}: ExcerptRequest): Promise<Excerpts | undefined> {
  if (!tokensOf(message).some(isTelling)) return undefined;
  const uploads = await openSearchable(
    shelf.entries.filter(({ uploadId }) => uploadIds.includes(uploadId)),
    shelf,
  );
  const ranking = rankPages(message, uploads).slice(0, HITS + 1);
  const fresh = ranking.filter(({ upload, page }) => !shownPages[upload.uploadId]?.includes(page));
  if (!fresh.length) return undefined;
  const pages: PagesByUpload = {};
  const elements = fresh.map((match) => {
    const { uploadId, document } = match.upload;
    const page = document.pages[match.page - 1];
    if (match !== ranking[0] || !page || page.text.length > 8000)
      return hitElement(match.upload, match.page, match.locate(), HIT_CHARACTERS);
    pages[uploadId] = [match.page];
    return pageElement(uploadId, match.page, page);
  });
  const text = ['Excerpts that may bear on this message, best first:', ...elements, ...ocrNotices(uploads)].join('\n');
  return { text, sources: [...new Set(fresh.map(({ upload }) => upload.uploadId))], pages };
}
