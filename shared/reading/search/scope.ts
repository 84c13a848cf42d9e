import pMap from 'p-map';
import { isImage } from '../../documents/types.ts';
import { sumOf } from '../../numbers.ts';
import { counted } from '../answer.ts';
import { spanOf } from '../page-span.ts';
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

export function openSearchable(entries: readonly ShelfEntry[], shelf: Shelf): Promise<OpenUpload[]> {
  const searchable = entries.filter(({ status, format }) => status === 'ready' && !isImage(format));
  return pMap(searchable, (entry) => openEntry(entry, shelf), { concurrency: OPENED_AT_ONCE });
}

export function ocrNotices(uploads: readonly OpenUpload[]): string[] {
  const waiting = sumOf(uploads, ({ document }) => document.pages.filter((page) => page.awaitsOcr).length);
  return waiting ? [`Left out: ${counted(waiting, 'scanned page')} awaiting OCR, which can be read as pictures.`] : [];
}

export async function scopeOf({ upload_id, page_range }: ReadInput, shelf: Shelf): Promise<Scope> {
  if (upload_id === undefined && !page_range && shelf.entries.length > 1) {
    const uploads = await openSearchable(shelf.entries, shelf);
    const unready = shelf.entries.filter(({ status }) => status === 'pending' || status === 'processing').length;
    const notices = unready ? [`Not searched: ${counted(unready, 'upload')} not ready yet.`] : [];
    return { uploads, covers: () => true, notices: [...notices, ...ocrNotices(uploads)] };
  }
  const upload = await openUpload(upload_id, shelf);
  const { first, last } = spanOf(upload, page_range);
  const notices = isImage(upload.document.format)
    ? ['An image has no text to search. Give its upload_id alone to see it.']
    : [];
  return {
    uploads: [upload],
    covers: (page) => page >= first && page <= last,
    notices: [...notices, ...ocrNotices([upload])],
  };
}
