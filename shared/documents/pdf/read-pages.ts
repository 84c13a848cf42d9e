import { annotationsOf, withForm } from './annotations.ts';
import { layoutOf } from './layout.ts';
import { EMPTY_LAYOUT, readingOf } from './page-reading.ts';
import { type Handle, withDocument, withPage } from './pdfium.ts';
import type { PageReading } from './types.ts';

const DAMAGED = '[This page of the PDF is damaged and could not be read.]';

function readPage(page: Handle, form: Handle): PageReading {
  return page ? readingOf(layoutOf(page), annotationsOf(page, form)) : readingOf(EMPTY_LAYOUT, [DAMAGED]);
}

export function readPages(pdf: Uint8Array, pages: readonly number[]): PageReading[] {
  return withDocument(pdf, (document) =>
    withForm(document, (form) => pages.map((number) => withPage(document, number, (page) => readPage(page, form)))),
  );
}
