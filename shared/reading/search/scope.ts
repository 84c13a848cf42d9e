import pMap from 'p-map';
import { type PageFlag, pagesFlagged } from '../../documents/outline.ts';
import { isImage } from '../../documents/types.ts';
import { sumOf } from '../../numbers.ts';
import { counted } from '../answer.ts';
import { selectPages } from '../page-selection.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { Shelf, ShelfEntry } from '../types.ts';
import { type OpenUpload, openEntry, openUpload } from '../uploads.ts';

/** What a search covers, and what the model should know that it could not. */
export interface Scope {
  uploads: OpenUpload[];
  covers(page: number): boolean;
  notices: string[];
}

const OPENED_AT_ONCE = 8;

/** A search holds all its pages at once, and a conversation may have a million. */
export const MOST_PAGES_SEARCHED = 20_000;

/** The newest of these that one search can hold, in their order. */
export function withinOneSearch<Entry extends Pick<ShelfEntry, 'pages'>>(entries: readonly Entry[]): Entry[] {
  let room = MOST_PAGES_SEARCHED;
  const taken = entries.toReversed().filter(({ pages = 0 }) => {
    const fits = pages <= room;
    if (fits) room -= pages;
    return fits;
  });
  return taken.reverse();
}

/** The newest uploads that one search can hold, and a notice of the others. */
export async function openSearchable(entries: readonly ShelfEntry[], shelf: Shelf): Promise<Omit<Scope, 'covers'>> {
  const searchable = entries.filter(({ status, format }) => status === 'ready' && !isImage(format));
  const taken = withinOneSearch(searchable);
  const leftOut = searchable.length - taken.length;
  const uploads = await pMap(taken, (entry) => openEntry(entry, shelf), { concurrency: OPENED_AT_ONCE });
  const tooMany = `Not searched: ${counted(leftOut, 'older or very long upload')}, as one search covers ${MOST_PAGES_SEARCHED} pages.`;
  const notices = leftOut ? [`${tooMany} Search each by its upload_id; a call with {} lists them.`] : [];
  return { uploads, notices: [...notices, ...ocrNotices(uploads)] };
}

export function ocrNotices(uploads: readonly OpenUpload[]): string[] {
  const notice = (flag: PageFlag, why: string) => {
    const count = sumOf(uploads, ({ document }) => pagesFlagged(document.pages, flag).length);
    return count ? [`Left out: ${counted(count, 'scanned page')} ${why}, which can be read as pictures.`] : [];
  };
  return [...notice('awaitsOcr', 'awaiting OCR'), ...notice('ocrFailed', 'that OCR could not read')];
}

export async function scopeOf({ upload_id, pages, page_range }: ReadInput, shelf: Shelf): Promise<Scope> {
  if (upload_id === undefined && !pages && !page_range && shelf.entries.length > 1) {
    const { uploads, notices } = await openSearchable(shelf.entries, shelf);
    const unready = shelf.entries.filter(({ status }) => status === 'pending' || status === 'processing').length;
    const waiting = unready ? [`Not searched: ${counted(unready, 'upload')} not ready yet.`] : [];
    return { uploads, covers: () => true, notices: [...waiting, ...notices] };
  }
  const upload = await openUpload(upload_id, shelf);
  const covered = new Set(selectPages(upload, { pages, page_range }).numbers);
  const notices = isImage(upload.document.format)
    ? ['An image has no text to search. Give its upload_id alone to see it.']
    : [];
  return {
    uploads: [upload],
    covers: (page) => covered.has(page),
    notices: [...notices, ...ocrNotices([upload])],
  };
}
