import { DogearError } from '../../errors.ts';
import { assertPagesExist, bytesAt, type Handle, pdfium, withBytes, withDocument, withMemory } from './pdfium.ts';

const damaged = () => new DogearError('broken_file', 'These pages of the PDF are damaged and cannot be copied.');

function save(document: Handle): Uint8Array {
  const writer = pdfium.PDFiumExt_OpenFileWriter();
  try {
    if (!pdfium.PDFiumExt_SaveAsCopy(document, writer)) throw damaged();
    const length = pdfium.PDFiumExt_GetFileWriterSize(writer);
    return withMemory(length, (buffer) => {
      pdfium.PDFiumExt_GetFileWriterData(writer, buffer, length);
      return Buffer.from(bytesAt(buffer, length));
    });
  } finally {
    pdfium.PDFiumExt_CloseFileWriter(writer);
  }
}

/** The pages are copied into a new document, so the source's encryption stays behind. */
export function sliceOf(pdf: Uint8Array, pages: readonly number[]): Uint8Array {
  return withDocument(pdf, (source) => {
    assertPagesExist(source, pages);
    const indices = new Uint8Array(Int32Array.from(pages, (page) => page - 1).buffer);
    const slice = pdfium.FPDF_CreateNewDocument();
    try {
      const copy = (pointer: Handle) => pdfium.FPDF_ImportPagesByIndex(slice, source, pointer, pages.length, 0);
      if (!withBytes(indices, copy)) throw damaged();
      return save(slice);
    } finally {
      pdfium.FPDF_CloseDocument(slice);
    }
  });
}
