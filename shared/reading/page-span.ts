import type { Page } from '../documents/types.ts';
import { formatRanges } from '../text/ranges.ts';
import { callOf, counted } from './answer.ts';
import { ReadError } from './read-error.ts';
import type { ReadInput } from './tool-spec.ts';
import type { OpenUpload } from './uploads.ts';

/** Pages that a document has, with anything that the model should know about how they were chosen. */
export interface PageSpan {
  first: number;
  last: number;
  notice?: string;
}

const OTHER_PAGES_NAMED = 10;

/** The part of a range that the document has. No range is all of it. */
export function spanOf({ uploadId, document }: OpenUpload, pageRange: ReadInput['page_range']): PageSpan {
  const { length } = document.pages;
  const { start, end = start } = pageRange ?? { start: 1, end: length };
  const first = Math.min(start, end);
  if (first <= length) return { first, last: Math.min(Math.max(start, end), length) };
  const lastPage = callOf({ upload_id: uploadId, page_range: { start: length, end: length } });
  throw new ReadError(
    `It has only ${counted(length, document.unit)}. For a number as printed, use page_label. The last one: ${lastPage}`,
  );
}

const plainLabel = (label: string) =>
  label
    .toLowerCase()
    .replace(/^\s*(?:page|slide|pg?\.)\s*/, '')
    .replace(/[\s\p{Pd}]+/gu, '')
    .replace(/^0+(?=\d)/, '');

/** The pages that print this number. A page without a label prints its own number, or none. */
export function pagesPrinting(label: string, pages: readonly Page[]): number[] {
  const wanted = plainLabel(label);
  const labelled = pages.flatMap((page, index) => (page.label && plainLabel(page.label) === wanted ? [index + 1] : []));
  const own = /^\d+$/.test(wanted) ? pages[Number(wanted) - 1] : undefined;
  return own && !own.label ? [...labelled, Number(wanted)] : labelled;
}

export function labelledPages({ uploadId, document }: OpenUpload, label: string): PageSpan {
  const [first, ...others] = pagesPrinting(label, document.pages);
  if (!first) {
    const outline = callOf({ upload_id: uploadId });
    throw new ReadError(
      `No page prints that number. Use page_range, which counts from 1, or see the labels: ${outline}`,
    );
  }
  const also = formatRanges(others.slice(0, OTHER_PAGES_NAMED));
  return { first, last: first, notice: also && `That number may also mean page ${also} of page_range.` };
}
