// What people have added to a PDF: the values in its form, and their comments. Neither is part of a page's own text.
import { cleanLine } from './clean-text.ts';
import { type Handle, pdfium, stringOf, withBytes } from './pdfium.ts';

const [LINK, POPUP, WIDGET] = [2, 16, 20];
const [CHECKBOX, RADIO_BUTTON] = [2, 3];
const HIDDEN = 0x02;

/** The form is null where the document has none. */
export function withForm<T>(document: Handle, use: (form: Handle) => T): T {
  if (!pdfium.FPDF_GetFormType(document)) return use(0);
  const info = pdfium.PDFiumExt_OpenFormFillInfo();
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(document, info);
  try {
    return use(form);
  } finally {
    pdfium.PDFiumExt_ExitFormFillEnvironment(form);
    pdfium.PDFiumExt_CloseFormFillInfo(info);
  }
}

function entryOf(annotation: Handle, name: string): string {
  return withBytes(Buffer.from(`${name}\0`), (key) =>
    stringOf((buffer, length) => pdfium.FPDFAnnot_GetStringValue(annotation, key, buffer, length)),
  );
}

function fieldOf(form: Handle, widget: Handle): string {
  const read = (get: (...args: number[]) => number) => stringOf((buffer, length) => get(form, widget, buffer, length));
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, widget);
  const value = read(pdfium.FPDFAnnot_GetFormFieldValue).trim();
  // The buttons of a group share one value. Each has its own state.
  if ((type === CHECKBOX || type === RADIO_BUTTON) && [value, entryOf(widget, 'AS')].includes('Off')) return '';
  const name = read(pdfium.FPDFAnnot_GetFormFieldAlternateName) || read(pdfium.FPDFAnnot_GetFormFieldName);
  return value && `[Form field] ${name}: ${type === CHECKBOX ? `checked (${value})` : value}`;
}

function commentOf(annotation: Handle): string {
  const text = entryOf(annotation, 'Contents').trim();
  return text && `[Comment] ${text}`;
}

/** A line for each filled field and each comment. */
export function annotationsOf(page: Handle, form: Handle): string[] {
  const lines = Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const type = pdfium.FPDFAnnot_GetSubtype(annotation);
    const silent = type === LINK || type === POPUP || pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN;
    const line = silent ? '' : type === WIDGET ? fieldOf(form, annotation) : commentOf(annotation);
    pdfium.FPDFPage_CloseAnnot(annotation);
    return line;
  });
  return lines.filter(Boolean).map(cleanLine);
}
