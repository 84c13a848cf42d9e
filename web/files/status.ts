import type { Upload } from '../../client/index.ts';
import { isImage, notableEncoding } from '../../shared/documents/types.ts';
import { counted, formatBytes } from '../format.ts';

export interface FileStatus {
  state: 'working' | 'ready' | 'failed' | 'gone';
  text: string;
  /** How far the work has come, from 0 to 1, where that is known. */
  share?: number;
}

export const WAITING: FileStatus = { state: 'working', text: 'Waiting…' };

export function statusOf(upload: Upload | undefined, isOverdue = false): FileStatus {
  if (!upload) return { state: 'gone', text: 'Deleted' };
  if (isOverdue) return { state: 'failed', text: 'The upload has not arrived. Attach the file again.' };
  const { status, error, format, size, pages = 0, pagesAwaitingOcr = 0, unit = 'page' } = upload;
  const { pagesOcrFailed = 0 } = upload;
  const encoding = notableEncoding(upload.encoding);
  if (error) return { state: 'failed', text: error.message };
  if (status !== 'ready') return status === 'pending' ? WAITING : { state: 'working', text: 'Parsing…' };
  if (pagesAwaitingOcr > 0) {
    return {
      state: 'working',
      text: `OCR: ${counted(pagesAwaitingOcr, 'page')} to go`,
      share: 1 - pagesAwaitingOcr / pages,
    };
  }
  const facts = [
    isImage(format) || unit === 'part' ? format?.toUpperCase() : counted(pages, unit),
    pagesOcrFailed > 0 ? `OCR could not read ${pagesOcrFailed}` : formatBytes(size),
    ...(encoding ? [`read as ${encoding}`] : []),
  ];
  return { state: 'ready', text: facts.join(' · ') };
}
