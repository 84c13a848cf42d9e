import type { Page } from '../documents/types.ts';
import { range } from '../numbers.ts';
import { formatRanges, parseRanges } from '../text/ranges.ts';
import { callOf, counted } from './answer.ts';
import { ReadError } from './read-error.ts';
import type { ReadInput } from './tool-spec.ts';
import type { OpenUpload } from './uploads.ts';

/** Pages that a document has, in order, with anything that the model should know about how they were chosen. */
export interface PageSelection {
  numbers: number[];
  notice?: string;
}

type PageChoice = Pick<ReadInput, 'pages' | 'page_range'>;

const OTHER_PAGES_NAMED = 10;

function runsOf({ pages, page_range }: PageChoice): [first: number, last: number][] {
  if (!pages) {
    const { start, end = start } = page_range ?? { start: 1, end: Infinity };
    return [[Math.min(start, end), Math.max(start, end)]];
  }
  const runs = parseRanges(pages);
  if (!runs) throw new ReadError('pages takes numbers, as in "2,7-8,21". For a number as printed, use page_label.');
  // As in page_range, page 0 can only mean the first.
  return runs.map(([first, last]) => [first, Math.max(last, 1)]);
}

/** Those of the chosen pages that the document has. No choice is all of them. */
export function selectPages({ uploadId, document }: OpenUpload, choice: PageChoice): PageSelection {
  const { length } = document.pages;
  const runs = runsOf(choice);
  const numbers = range(1, length).filter((page) => runs.some(([first, last]) => page >= first && page <= last));
  const only = `It has only ${counted(length, document.unit)}.`;
  if (numbers.length) return { numbers, notice: runs.some(([first]) => first > length) ? only : undefined };
  const lastPage = callOf({ upload_id: uploadId, ...choiceOf([length], choice) });
  throw new ReadError(`${only} For a number as printed, use page_label. The last one: ${lastPage}`);
}

/** The input that asks for these pages, spelled as an earlier one was. */
export function choiceOf(numbers: readonly number[], earlier: PageChoice): PageChoice {
  return earlier.page_range && !earlier.pages
    ? { page_range: { start: numbers[0] ?? 1, end: numbers.at(-1) } }
    : { pages: formatRanges(numbers) };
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

export function labelledPages({ uploadId, document }: OpenUpload, label: string): PageSelection {
  const [first, ...others] = pagesPrinting(label, document.pages);
  if (!first) {
    const outline = callOf({ upload_id: uploadId });
    throw new ReadError(`No page prints that number. Use pages, which counts from 1, or see the labels: ${outline}`);
  }
  const also = formatRanges(others.slice(0, OTHER_PAGES_NAMED));
  return { numbers: [first], notice: also && `That number may also mean page ${also}, as pages counts them.` };
}
