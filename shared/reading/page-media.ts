import { pageOf } from '../documents/outline.ts';
import { hasPicture, imagesShown } from '../documents/page-images.ts';
import type { Picture } from '../documents/types.ts';
import { DogearError } from '../errors.ts';
import { sumOf } from '../numbers.ts';
import { formatRanges } from '../text/ranges.ts';
import { fits, pdfLoad, pictureLoad, textLoad, totalLoad } from '../text/room.ts';
import { estimateTokens } from '../text/tokens.ts';
import { type Budget, textBlock } from './answer.ts';
import type { ReadBlock, ReadContext } from './types.ts';
import type { OpenUpload } from './uploads.ts';

export interface Pictures {
  pictures: Map<number, Picture>;
  missing: number[];
  /** Why some are missing. */
  reason: string;
}

/** Bedrock's limit on one document, which is the lowest among the providers that take a PDF. */
const MOST_SLICE_BYTES = 4.5e6;

const FULL = 'this request has no room for it';
const NOT_RENDERED = 'it could not be rendered';

/** A file's own fault costs a read only its picture or slice. A storage fault is not the model's to work around. */
function unlessStorageFault(error: unknown): undefined {
  if (!(error instanceof DogearError)) throw error;
  return undefined;
}

const pictureLabel = (uploadId: string, page: number) => `Picture of page ${page} of ${uploadId}:`;

export const pictureBlocks = (uploadId: string, page: number, picture: Picture): ReadBlock[] => [
  textBlock([pictureLabel(uploadId, page)]),
  { kind: 'picture', uploadId, page, picture },
];

/** The pictures of these pages that fit, taken from the budget. */
export async function takePictures(
  { uploadId, document }: OpenUpload,
  numbers: number[],
  budget: Budget,
  { shelf, profile }: ReadContext,
): Promise<Pictures> {
  const pictures = new Map<number, Picture>();
  const done = (reason: string) => ({ pictures, missing: numbers.filter((page) => !pictures.has(page)), reason });
  if (!profile.sees) return done('this model takes no pictures');

  const wanted = numbers.filter((page) => hasPicture(document, page)).slice(0, Math.max(0, budget.room.images));
  const fetched = wanted.length ? await shelf.pictures(uploadId, wanted).catch(unlessStorageFault) : [];
  if (!fetched) return done(NOT_RENDERED);
  for (const [index, page] of wanted.entries()) {
    const picture = fetched[index];
    if (!picture) continue;
    const size = { ...picture, bytes: picture.bytes.length };
    const load = totalLoad([pictureLoad(size, profile), textLoad(pictureLabel(uploadId, page), profile)]);
    if (!budget.take(load)) return done(FULL);
    pictures.set(page, picture);
  }
  return done(pictures.size < wanted.length ? NOT_RENDERED : FULL);
}

/** Says which image is which, where a page's picture is made of several. */
export function pictureKey({ document }: OpenUpload, page: number): string | undefined {
  const numbers = imagesShown(pageOf(document, page)).map(({ number }) => number);
  if (numbers.length < 2) return undefined;
  return `The picture of ${document.unit} ${page} shows images ${numbers.join(', ')}, in rows from the top left.`;
}

/** These pages as a native PDF, or the reason why not. */
export async function takeSlice(
  { uploadId, document }: OpenUpload,
  pages: number[],
  budget: Budget,
  { shelf, profile }: ReadContext,
): Promise<{ blocks?: ReadBlock[]; reason?: string }> {
  if (document.format !== 'pdf') return { reason: 'the upload is not one' };
  if (!profile.takesPdfResults) return { reason: 'this model takes none in a result' };
  const textTokens = sumOf(pages, (page) => estimateTokens(pageOf(document, page).text));
  const loadAt = (bytes: number) => pdfLoad({ pages: pages.length, textTokens, bytes }, profile);
  if (!fits(loadAt(1), budget.room)) return { reason: FULL };

  const bytes = await shelf.slice(uploadId, pages).catch(unlessStorageFault);
  if (!bytes) return { reason: 'the pages could not be cut out' };
  // Pages that share their resources with the rest weigh as much as the whole file.
  if (bytes.length > MOST_SLICE_BYTES) return { reason: 'it would be too large' };
  if (!budget.take(loadAt(bytes.length))) return { reason: FULL };
  const label = textBlock([`Page ${formatRanges(pages)} of ${uploadId}, as a PDF:`]);
  return { blocks: [label, { kind: 'pdf', uploadId, pages, textTokens, bytes }] };
}
