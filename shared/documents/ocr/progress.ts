// Which pages OCR still has to read, and what becomes of those that it cannot. No engine is loaded here.
import { pagesFlagged } from '../outline.ts';
import { ParserStopped } from '../pool/protocol.ts';
import type { Page, ParsedDocument, Parsers } from '../types.ts';

const MAX_SCANS = 500;
const BATCH_PAGES = 8;

export const NOTICES = {
  failed: '[OCR could not read this page: see its picture.]',
  pastLimit: `[OCR did not read this page, since it stops after ${MAX_SCANS} pages of a file: see its picture.]`,
  nothing: '[OCR found no text on this page: see its picture.]',
  illegible:
    '[OCR could not read all of this page. It may be faint, handwritten or in a language that is not installed: ' +
    'see its picture.]',
};

/** Whether a page has words of the document's own, and not only a notice about OCR. */
export const hasWords = ({ text }: Page): boolean => /\S/.test(text.replace(/^\[OCR .*\]$/gm, ''));

/** These pages no longer await OCR, and say why they lack its text. */
export function withUnread(document: ParsedDocument, unread: readonly number[], notice = NOTICES.failed) {
  const numbers = new Set(unread);
  const pages = document.pages.map((page, index): Page => {
    const { awaitsOcr, ...rest } = page;
    if (!awaitsOcr || !numbers.has(index + 1)) return page;
    return { ...rest, text: `${page.text}\n${notice}`.trim(), ocrFailed: true };
  });
  return { ...document, pages };
}

export interface OcrJob {
  parsers: Parsers;
  file: Uint8Array;
  /** Hears of each batch, with the error if it failed. */
  onBatch?(pages: readonly number[], error?: unknown): Promise<void> | void;
}

/** A batch that fails is read again page by page, so that one bad page costs no others their text. */
async function recognize(job: OcrJob, document: ParsedDocument, pages: readonly number[]): Promise<ParsedDocument> {
  try {
    const read = await job.parsers.recognize(job.file, document, pages);
    await job.onBatch?.(pages);
    return read;
  } catch (error) {
    // A shutdown says nothing about the pages, which go on waiting for the next start.
    if (error instanceof ParserStopped) throw error;
    await job.onBatch?.(pages, error);
    if (pages.length === 1) return withUnread(document, pages);
    let read = document;
    for (const page of pages) read = await recognize(job, read, [page]);
    return read;
  }
}

/** Reads the next few pages that await OCR. Each call leaves fewer of them, so a loop over it ends. */
export function recognizeNextScans(job: OcrJob, document: ParsedDocument): Promise<ParsedDocument> {
  const waiting = pagesFlagged(document.pages, 'awaitsOcr');
  const allowed = Math.max(0, MAX_SCANS - pagesFlagged(document.pages, 'byOcr').length);
  const batch = waiting.slice(0, Math.min(allowed, BATCH_PAGES));
  const limited = withUnread(document, waiting.slice(allowed), NOTICES.pastLimit);
  return batch.length > 0 ? recognize(job, limited, batch) : Promise.resolve(limited);
}
