import { hasPicture } from '../documents/page-images.ts';
import { isImage } from '../documents/types.ts';
import { formatRanges } from '../text/ranges.ts';
import { type Answer, Budget, callOf, counted, NO_ROOM, textBlock } from './answer.ts';
import { pictureBlocks, pictureKey, takePictures, takeSlice } from './page-media.ts';
import { choiceOf, labelledPages, type PageSpan, spanOf } from './page-span.ts';
import { takeTexts } from './page-text.ts';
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
  const span = input.page_label ? labelledPages(upload, input.page_label) : spanOf(upload, input);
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
  const numbers = span.numbers.slice(0, most);
  const { blocks, whole, cutAt, notices } = await show(upload, numbers, input, context);
  if (!blocks.length) throw new ReadError(NO_ROOM);

  const rest = span.numbers.slice(whole.length);
  const next = { upload_id: uploadId, ...choiceOf(rest, input), as, max_pages, offset: cutAt };
  const read = new Set([...(context.pagesRead?.[uploadId] ?? []), ...whole]);
  const closing = textBlock([
    span.notice,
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
    as === 'image' ? hasPicture(document, number) : document.pages[number - 1]?.visual;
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
