import { annotationsOf, withForm } from './annotations.ts';
import { viewOf } from './geometry.ts';
import { marksOf } from './marks.ts';
import { readingOf } from './page-reading.ts';
import { type Handle, withDocument, withPage } from './pdfium.ts';
import { linesOf } from './text-lines.ts';
import type { PageReading } from './types.ts';

const DAMAGED = '[This page of the PDF is damaged and could not be read.]';

function readPage(page: Handle, form: Handle): PageReading {
  if (!page) return readingOf({ width: 1, height: 1, lines: [] }, [], [DAMAGED]);
  const view = viewOf(page);
  const layout = { width: view.width, height: view.height, lines: linesOf(page, view) };
  return readingOf(layout, marksOf(page, view), annotationsOf(page, form));
}

export function readPages(pdf: Uint8Array, pages: readonly number[]): PageReading[] {
  return withDocument(pdf, (document) =>
    withForm(document, (form) => pages.map((number) => withPage(document, number, (page) => readPage(page, form)))),
  );
}
