import { pageOf } from '../documents/outline.ts';
import { hasPicture } from '../documents/page-images.ts';
import { pageElement } from '../documents/page-markup.ts';
import { isImage, type Page } from '../documents/types.ts';
import { formatRanges } from '../text/ranges.ts';
import { type Answer, Budget, callOf, counted, MOST_TEXT_BYTES, NO_ROOM, textBlock } from './answer.ts';
import { pictureBlocks, pictureKey, takePictures, takeSlice } from './page-media.ts';
import { choiceOf, labelledPages, type PageSelection, selectPages } from './page-selection.ts';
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

export async function readPages(input: ReadInput, context: ReadContext): Promise<Answer> {
  const upload = await openUpload(input.upload_id, context.shelf);
  const selection = input.page_label ? labelledPages(upload, input.page_label) : selectPages(upload, input);
  return showPages(upload, selection, input, context);
}

export async function showPages(
  upload: OpenUpload,
  selection: PageSelection,
  input: ReadInput,
  context: ReadContext,
): Promise<Answer> {
  const { uploadId, document } = upload;
  const { as, max_pages } = input;
  const most = Math.min(max_pages ?? DEFAULT_MAX_PAGES, MOST_PAGES);
  const numbers = selection.numbers.slice(0, most);
  const { blocks, whole, cutAt, notices } = await show(upload, numbers, input, context);
  if (!blocks.length) throw new ReadError(NO_ROOM);

  const rest = selection.numbers.slice(whole.length);
  const next = { upload_id: uploadId, ...choiceOf(rest, input), as, max_pages, offset: cutAt };
  const read = new Set([...(context.pagesRead?.[uploadId] ?? []), ...whole]);
  const closing = textBlock([
    selection.notice,
    ...notices,
    `${context.pagesRead ? 'This turn has read' : 'This result has'} ${read.size} of ${counted(document.pages.length, document.unit)}.`,
    rest.length ? `Cut. The rest: ${callOf(next)}` : undefined,
  ]);
  return { blocks: [...blocks, closing], pages: whole.length ? { [uploadId]: whole } : {} };
}

async function show(upload: OpenUpload, numbers: number[], input: ReadInput, context: ReadContext): Promise<Shown> {
  const { uploadId, document } = upload;
  const as = isImage(document.format) ? 'image' : (input.as ?? 'auto');
  const budget = new Budget(context);
  // The call that continues a cut result may repeat nearly all of a long list.
  if (input.pages) budget.takeText(input.pages);
  const slice = as === 'pdf' ? await takeSlice(upload, numbers, budget, context) : {};
  if (slice.blocks) return { blocks: slice.blocks, whole: numbers, notices: [] };

  // Asked for by name, pictures get the room first. Otherwise the text does, as it is the cheaper of the two.
  // A picture of a page's images does not hold the page's text, and so never stands in for it.
  const showsWholePages = document.format === 'pdf' || isImage(document.format);
  const asked = as === 'image' && showsWholePages ? await takePictures(upload, numbers, budget, context) : undefined;
  const offset = asked?.pictures.size ? undefined : (input.offset ?? 0);
  const { elements, cutAt } = takeTexts(upload, asked?.missing ?? numbers, budget, offset);
  const whole = cutAt ? [] : numbers.filter((number) => elements.has(number) || asked?.pictures.has(number));
  const wantsPicture = (number: number) =>
    as === 'image' ? hasPicture(document, number) : pageOf(document, number).visual;
  const visual = as === 'text' ? [] : whole.filter(wantsPicture);
  const imageless = as === 'image' ? formatRanges(whole.filter((number) => !wantsPicture(number))) : '';
  const { pictures, missing, reason } = asked ?? (await takePictures(upload, visual, budget, context));

  const blocks = numbers.flatMap((number) => {
    const [text, picture] = [elements.get(number), pictures.get(number)];
    return [...(text ? [textBlock([text])] : []), ...(picture ? pictureBlocks(uploadId, number, picture) : [])];
  });
  const unseen = formatRanges(missing.filter((number) => elements.has(number)));
  const notices = [
    slice.reason && `Not as a PDF: ${slice.reason}.`,
    unseen && `No picture of ${document.unit} ${unseen}, only text: ${reason}.`,
    imageless && `No picture of ${document.unit} ${imageless}, only text: it holds no image that can be shown.`,
    ...[...pictures.keys()].map((number) => pictureKey(upload, number)),
  ];
  return { blocks, whole, cutAt, notices };
}

interface PageTexts {
  /** The `<page>` element of each page that fits. */
  elements: Map<number, string>;
  /** Where the first page was cut, if not even that one fits. */
  cutAt?: number;
}

/** A shorter piece of a page is not worth a call. */
const SHORTEST_PIECE = 200;

/** A start of the page that fits, within a tenth of the longest. */
function takePiece(uploadId: string, number: number, page: Page, budget: Budget) {
  let length = Math.min(page.text.length, MOST_TEXT_BYTES);
  for (; length >= SHORTEST_PIECE; length = Math.floor(length * 0.9)) {
    const text = page.text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
    const markup = pageElement(uploadId, number, { ...page, text });
    if (budget.takeText(markup)) return { markup, length: text.length };
  }
  return undefined;
}

/**
 * The text of these pages, up to the first that does not fit. `offset` is given where the first page opens the
 * result: it starts at that character, and is split if it is too long for a result of its own.
 */
function takeTexts({ uploadId, document }: OpenUpload, numbers: number[], budget: Budget, offset?: number): PageTexts {
  const elements = new Map<number, string>();
  for (const number of numbers) {
    const from = elements.size ? undefined : offset;
    const whole = pageOf(document, number);
    const page = { ...whole, text: whole.text.slice(from) };
    if (from && !page.text) throw new ReadError(`offset is past the end of page ${number}. Leave it out.`);

    const markup = pageElement(uploadId, number, page);
    if (!budget.takeText(markup)) {
      const piece = from === undefined ? undefined : takePiece(uploadId, number, page, budget);
      return piece ? { elements: elements.set(number, piece.markup), cutAt: (from ?? 0) + piece.length } : { elements };
    }
    elements.set(number, markup);
  }
  return { elements };
}
