// How a document that is no PDF has pictures on its pages. A reader only notes where each image is in the file.
// The bytes are fetched and drawn when a page's picture is wanted, so that images do not slow an upload.
import { clip } from './blocks.ts';
import type { Page, PageImage, ParsedDocument, Parsers, Picture } from './types.ts';

/** Gives the bytes of the image that a reader has named. */
export type ImageSource = (name: string) => Promise<Uint8Array | undefined>;

export interface ImageInFile extends Pick<PageImage, 'name' | 'crop' | 'turn'> {
  description?: string;
  /** As the document shows it, where that is known. */
  inches?: { width: number; height: number };
  /** The file says so, or the reader can tell, as of a logo on every slide. */
  isDecoration?: boolean;
}

const MARKER = /\[Image (\d+)[:\]]/g;
const DESCRIPTION_TOKENS = 250;
/** An icon is smaller than this both ways, and a rule is thinner than that. */
const INCHES = { icon: 0.55, rule: 0.12 };

/** How much of a page's picture an image needs in order to stay legible. Decoration needs none. */
function shareOf({ inches, isDecoration }: ImageInFile): number {
  const sides = inches ? [inches.width, inches.height] : [Number.POSITIVE_INFINITY];
  const longest = Math.max(...sides);
  if (isDecoration || longest < INCHES.icon || Math.min(...sides) < INCHES.rule) return 0;
  return longest > 3 ? 1 / 2 : longest > 1.5 ? 1 / 4 : 1 / 9;
}

/** A document's images. Each stands in the text as a numbered marker, and belongs to the page that this lands on. */
export class ImageList {
  private readonly numbers = new Map<string, number>();
  private readonly entries: { image: PageImage; share: number }[] = [];

  /** Gives the marker for the text: "[Image 3: description]". An image that is used again keeps its number. */
  add(found: ImageInFile): string {
    const { name, crop, turn } = found;
    const share = shareOf(found);
    const key = JSON.stringify([name, crop, turn, share === 0]);
    const number = this.numbers.get(key) ?? this.entries.length + 1;
    this.numbers.set(key, number);
    this.entries[number - 1] ??= {
      image: { number, name, ...(crop && { crop }), ...(turn && { turn }), ...(share === 0 && { decoration: true }) },
      share,
    };
    const description = clip(found.description ?? '', DESCRIPTION_TOKENS);
    return `[Image ${number}${description && `: ${description}`}]`;
  }

  /** How much of one picture the images in this text fill. */
  shareIn(text: string): number {
    return this.entriesIn(text).reduce((sum, { share }) => sum + share, 0);
  }

  /** The page with this text. It is visual if it has an image that is more than decoration. */
  pageOf(text: string): Page {
    const images = this.entriesIn(text).map(({ image }) => image);
    if (images.length === 0) return { text };
    return { text, images, ...(images.some(({ decoration }) => !decoration) && { visual: true }) };
  }

  private entriesIn(text: string) {
    if (this.entries.length === 0 || !text.includes('[Image ')) return [];
    const numbers = new Set(Array.from(text.matchAll(MARKER), ([, number]) => Number(number)));
    return [...numbers].flatMap((number) => this.entries[number - 1] ?? []);
  }
}

/** More would each be too small to make out. */
const MOST_IN_A_PICTURE = 25;

/** The images that make up a page's picture. Decoration takes no room from the others. */
export function imagesShown({ images = [], visual }: Page): PageImage[] {
  return images.filter(({ decoration }) => !(visual && decoration)).slice(0, MOST_IN_A_PICTURE);
}

/** Any page of a PDF has a picture. In another file, a page has one if it holds images. */
export const hasPicture = ({ format, pages }: ParsedDocument, page: number): boolean =>
  pages[page - 1] !== undefined && (format === 'pdf' || Boolean(pages[page - 1]?.visual || pages[page - 1]?.images));

/** Draws these pages from the original file. A page whose images cannot be drawn gives nothing. */
export function drawPictures(
  parsers: Parsers,
  original: Uint8Array,
  document: ParsedDocument,
  pages: readonly number[],
): Promise<(Picture | undefined)[]> {
  if (document.format === 'pdf') return parsers.pictures(original, pages);
  const contents = pages.map((page) => document.pages[page - 1] ?? { text: '' });
  return parsers.imagePictures(original, document.format, contents);
}
