import { pageElement } from '../documents/page-markup.ts';
import { isImage, type Page } from '../documents/types.ts';
import { range } from '../numbers.ts';
import { formatRanges } from '../text/ranges.ts';
import { type Answer, Budget, callOf, counted, MOST_TEXT_BYTES, NO_ROOM, textBlock } from './answer.ts';
import { fetchPictures, fetchSlice, pictureBlocks } from './page-media.ts';
import { labelledPages, type PageSpan, spanOf } from './page-span.ts';
import { ReadError } from './read-error.ts';
import { DEFAULT_MAX_PAGES, MOST_PAGES, type ReadInput } from './tool-spec.ts';
import type { ReadBlock, ReadContext } from './types.ts';
import { type OpenUpload, openUpload } from './uploads.ts';

/** What a read has shown so far. `cutAt` is a place in the page after the last whole one. */
interface Shown {
  blocks: ReadBlock[];
  whole: number[];
  cutAt?: number;
  notices: (string | undefined)[];
}

/** A shorter piece of a page is not worth a call. */
const SHORTEST_PIECE = 200;

export async function readPages(input: ReadInput, context: ReadContext): Promise<Answer> {
  const upload = await openUpload(input.upload_id, context.shelf);
  const span = input.page_label ? labelledPages(upload, input.page_label) : spanOf(upload, input.page_range);
  return showPages(upload, span, input, context);
}

export async function showPages(
  upload: OpenUpload,
  span: PageSpan,
  input: ReadInput,
  context: ReadContext,
): Promise<Answer> {
  const { uploadId, document } = upload;
  const { as, max_pages } = input;
  const most = Math.min(max_pages ?? DEFAULT_MAX_PAGES, MOST_PAGES);
  const numbers = range(span.first, Math.min(span.last, span.first + most - 1));
  const { blocks, whole, cutAt, notices } = await show(upload, numbers, input, context);
  if (!blocks.length) throw new ReadError(NO_ROOM);

  const start = span.first + whole.length;
  const next = { upload_id: uploadId, page_range: { start, end: span.last }, as, max_pages, offset: cutAt };
  const read = new Set([...(context.pagesRead[uploadId] ?? []), ...whole]);
  const closing = textBlock([
    span.notice,
    ...notices,
    `This turn has read ${read.size} of ${counted(document.pages.length, document.unit)}.`,
    start <= span.last ? `Cut. The rest: ${callOf(next)}` : undefined,
  ]);
  return { blocks: [...blocks, closing], pages: whole.length ? { [uploadId]: whole } : {} };
}

async function show(upload: OpenUpload, numbers: number[], input: ReadInput, context: ReadContext): Promise<Shown> {
  const { uploadId, document } = upload;
  const { offset = 0 } = input;
  const as = isImage(document.format) ? 'image' : (input.as ?? 'auto');
  const budget = new Budget(context);
  const slice = as === 'pdf' ? await fetchSlice(upload, numbers, budget, context) : {};
  if (slice.blocks) return { blocks: slice.blocks, whole: numbers, notices: [] };

  // Asked for by name, pictures get the room first. Otherwise the text does, as it is the cheaper of the two.
  const first = as === 'image' ? await fetchPictures(upload, numbers, budget, context) : undefined;
  const texts = new Map<number, string>();
  const whole: number[] = [];
  let cutAt: number | undefined;
  for (const number of numbers) {
    if (!first?.pictures.has(number)) {
      const page = document.pages[number - 1] ?? { text: '' };
      const from = whole.length ? 0 : offset;
      if (from > 0 && from >= page.text.length)
        throw new ReadError(`offset is past the end of page ${number}. Leave it out.`);
      const piece = pieceOf(uploadId, number, { ...page, text: page.text.slice(from) }, budget);
      // Only a page that is too long for a result of its own is split.
      if (!piece || (piece.cut && whole.length) || !budget.takeText(piece.markup)) break;
      texts.set(number, piece.markup);
      cutAt = piece.cut && from + piece.cut;
      if (cutAt) break;
    }
    whole.push(number);
  }

  const visual = as === 'text' ? [] : whole.filter((number) => document.pages[number - 1]?.visual);
  const { pictures, missing, reason } = first ?? (await fetchPictures(upload, visual, budget, context));
  const blocks = numbers.flatMap((number) => {
    const picture = whole.includes(number) ? pictures.get(number) : undefined;
    const text = texts.has(number) ? [textBlock([texts.get(number)])] : [];
    return picture ? [...text, ...pictureBlocks(uploadId, number, picture)] : text;
  });
  const unseen = missing.filter((number) => texts.has(number));
  const notice = unseen.length
    ? `No picture of ${document.unit} ${formatRanges(unseen)}, only text: ${reason}.`
    : undefined;
  return { blocks, whole, cutAt, notices: [slice.reason && `Not as a PDF: ${slice.reason}.`, notice] };
}

/** The page, or else a start of it that fits, with the number of characters at which it was cut. */
function pieceOf(
  uploadId: string,
  number: number,
  page: Page,
  budget: Budget,
): { markup: string; cut?: number } | undefined {
  const markup = pageElement(uploadId, number, page);
  if (budget.hasRoomFor(markup)) return { markup };
  for (
    let length = Math.min(page.text.length, MOST_TEXT_BYTES);
    length >= SHORTEST_PIECE;
    length = Math.floor(length * 0.9)
  ) {
    const text = page.text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
    const piece = pageElement(uploadId, number, { ...page, text });
    if (budget.hasRoomFor(piece)) return { markup: piece, cut: text.length };
  }
  return undefined;
}
