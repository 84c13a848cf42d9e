// Which pages OCR still has to read, and what becomes of those that it cannot. No engine is loaded here.
import { pagesFlagged } from '../outline.ts';
import { ParserStopped } from '../pool/protocol.ts';
import { type Format, isImage, type Page, type PageImage, type ParsedDocument, type Parsers } from '../types.ts';

const MAX_SCANS = 500;
const MAX_PICTURE_PAGES = 200;
const BATCH_PAGES = 8;

export const UNSURE_MARK = '[?]';

export const NOTICES = {
  failed: '[OCR could not read this page: see its picture.]',
  pastLimit: `[OCR did not read this page, since it stops after ${MAX_SCANS} pages of a file: see its picture.]`,
  pictures: '[OCR could not read the pictures on this page.]',
  unsure: `[OCR is unsure of each word or figure before ${UNSURE_MARK}: check it in the picture.]`,
  nothing: '[OCR found no text on this page: see its picture.]',
  illegible:
    '[OCR could not read all of this page. It may be faint, handwritten or in a language that is not installed: ' +
    'see its picture.]',
};

/** What a parser process is to read of a file. */
export interface OcrRequest {
  format: Format;
  /** The model to try first. */
  language: string;
  pages: { number: number; images: PageImage[] }[];
}

/** Of one page, with the model that read it. */
export interface OcrResult<Found> {
  found: Found;
  language: string;
}

export interface PictureText {
  /** The image's number, in a file that is no PDF. */
  image?: number;
  text: string;
  notices: string[];
}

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

/** These pages say that OCR failed on them: on the whole of a scan, or on the pictures of any other. */
function withFailed(document: ParsedDocument, number: number): ParsedDocument {
  const page = document.pages[number - 1];
  if (!page || page.awaitsOcr) return withUnread(document, [number]);
  return {
    ...document,
    pages: document.pages.with(number - 1, { ...page, text: `${page.text}\n${NOTICES.pictures}` }),
  };
}

/** A batch that fails is read again page by page, so that one bad page costs no others their text. */
async function recognize(
  job: OcrJob,
  method: 'recognize' | 'recognizePictures',
  document: ParsedDocument,
  pages: readonly number[],
): Promise<ParsedDocument> {
  let read = document;
  try {
    read = await job.parsers[method](job.file, document, pages);
  } catch (error) {
    // A shutdown says nothing about the pages, which go on waiting for the next start.
    if (error instanceof ParserStopped) throw error;
    await job.onBatch?.(pages, error);
    for (const page of pages)
      read = pages.length > 1 ? await recognize(job, method, read, [page]) : withFailed(read, page);
    return read;
  }
  await job.onBatch?.(pages);
  return read;
}

/** Reads the next few pages that await OCR. Each call leaves fewer of them, so a loop over it ends. */
export function recognizeNextScans(job: OcrJob, document: ParsedDocument): Promise<ParsedDocument> {
  const waiting = pagesFlagged(document.pages, 'awaitsOcr');
  const allowed = Math.max(0, MAX_SCANS - pagesFlagged(document.pages, 'byOcr').length);
  const batch = waiting.slice(0, Math.min(allowed, BATCH_PAGES));
  const limited = withUnread(document, waiting.slice(allowed), NOTICES.pastLimit);
  return batch.length > 0 ? recognize(job, 'recognize', limited, batch) : Promise.resolve(limited);
}

/** The pages with text of their own whose pictures may hold more, and are yet to be read. An image upload has none. */
export function picturePagesLeft({ format, pages, picturesReadThrough = 0 }: ParsedDocument): number[] {
  const isScan = ({ awaitsOcr, byOcr, ocrFailed }: Page) => awaitsOcr || byOcr || ocrFailed;
  const numbers = pages.flatMap((page, index) => (page.visual && !isScan(page) ? [index + 1] : []));
  return isImage(format) ? [] : numbers.slice(0, MAX_PICTURE_PAGES).filter((number) => number > picturesReadThrough);
}

/** Reads the pictures of the next few pages. Each call leaves fewer of them too. */
export async function recognizeNextPictures(job: OcrJob, document: ParsedDocument): Promise<ParsedDocument> {
  const batch = picturePagesLeft(document).slice(0, 2 * BATCH_PAGES);
  return { ...(await recognize(job, 'recognizePictures', document, batch)), picturesReadThrough: batch.at(-1) };
}
