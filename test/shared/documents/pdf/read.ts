import { assemble } from '../../../../shared/documents/pdf/assemble.ts';
import { readCatalog } from '../../../../shared/documents/pdf/catalog.ts';
import { readPages } from '../../../../shared/documents/pdf/read-pages.ts';
import { range } from '../../../../shared/numbers.ts';
import { buildPdf, type PageSpec, type PdfOptions } from '../../../support/pdf.ts';

/** The pool's three steps, in this process. */
export function readPdf(pdf: Uint8Array) {
  const catalog = readCatalog(pdf);
  return assemble(catalog, readPages(pdf, range(1, catalog.pageCount)));
}

export const read = (pages: PageSpec[], options?: PdfOptions) => readPdf(buildPdf(pages, options));

export const PROSE = [
  'The tenant shall keep the garden in good order and shall give notice',
  'of any repair that is needed within ten days of learning about it, and',
  'the landlord shall then see to it without any needless delay.',
].join('\n');

export const pageOf = (page: PageSpec) => read([page]).pages[0]!;
export const textOf = (page: PageSpec) => pageOf(page).text;
