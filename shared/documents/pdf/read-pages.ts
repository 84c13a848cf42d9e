import { aside, textOf } from '../blocks.ts';
import { type OpenPage, withForm } from './annotations.ts';
import { layoutOf } from './layout.ts';
import { EMPTY_LAYOUT, readingOf } from './page-reading.ts';
import { type Handle, pdfium, stringOf, withKeptDocument, withPage } from './pdfium.ts';
import type { PageReading } from './types.ts';

const DAMAGED = '[This page of the PDF is damaged and could not be read.]';
const XFA = '[This PDF is an XFA form, whose content could not be read. Print it to a PDF from Adobe Reader.]';
const XFA_ONLY = 2;
const MOST_ATTACHMENTS = 20;

/** What the file holds outside its pages, of which the first page gives notice. */
function unreadParts(document: Handle): string[] {
  const count = Math.min(MOST_ATTACHMENTS, pdfium.FPDFDoc_GetAttachmentCount(document));
  const names = Array.from({ length: count }, (_, index) => {
    const attachment = pdfium.FPDFDoc_GetAttachment(document, index);
    return stringOf((buffer, length) => pdfium.FPDFAttachment_GetName(attachment, buffer, length));
  });
  const attachments = aside('Attached files, not read', names.join(', ')).map(textOf);
  return pdfium.FPDF_GetFormType(document) === XFA_ONLY ? [XFA, ...attachments] : attachments;
}

function readPage(open: OpenPage, number: number): PageReading {
  if (!open.page) return readingOf(EMPTY_LAYOUT, [DAMAGED]);
  const { layout, notes } = layoutOf(open);
  return readingOf(layout, number === 1 ? [...notes, ...unreadParts(open.document)] : notes);
}

export function readPages(pdf: Uint8Array, pages: readonly number[]): PageReading[] {
  return withKeptDocument(pdf, (document) =>
    withForm(document, (form) =>
      pages.map((number) => withPage(document, number, (page) => readPage({ document, form, page }, number))),
    ),
  );
}
