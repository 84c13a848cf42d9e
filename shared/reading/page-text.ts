import { pageElement } from '../documents/page-markup.ts';
import type { Page } from '../documents/types.ts';
import { type Budget, MOST_TEXT_BYTES } from './answer.ts';
import { ReadError } from './read-error.ts';
import type { OpenUpload } from './uploads.ts';

export interface PageTexts {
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
export function takeTexts(
  { uploadId, document }: OpenUpload,
  numbers: number[],
  budget: Budget,
  offset?: number,
): PageTexts {
  const elements = new Map<number, string>();
  for (const number of numbers) {
    const from = elements.size ? undefined : offset;
    const whole = document.pages[number - 1] ?? { text: '' };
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
