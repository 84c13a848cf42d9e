import { bytesAt, pdfium, withBytes, withDocument, withMemory } from '../../../../shared/documents/pdf/pdfium.ts';

/** The PDF under AES-256, with an owner password. Without a user password it opens all the same. */
export function encrypt(pdf: Uint8Array, userPassword = ''): Buffer {
  return withDocument(pdf, (document) => {
    withBytes(Buffer.from(`owner\0${userPassword}\0`), (owner) =>
      pdfium.EPDF_SetEncryption(document, owner + 6, owner, 0),
    );
    const writer = pdfium.PDFiumExt_OpenFileWriter();
    pdfium.PDFiumExt_SaveAsCopy(document, writer);
    const length = pdfium.PDFiumExt_GetFileWriterSize(writer);
    return withMemory(length, (buffer) => {
      pdfium.PDFiumExt_GetFileWriterData(writer, buffer, length);
      return Buffer.from(bytesAt(buffer, length));
    });
  });
}
