import { DogearError } from '../errors.ts';
import { decode } from './decode.ts';
import { damaged, nothingToRead } from './refusals.ts';
import { type Format, isImage, type ParsedFile } from './types.ts';

/** Each reader is loaded when first needed, so that a process pays only for the formats that it meets. */
async function read(format: Exclude<Format, 'pdf'>, bytes: Uint8Array, _filename: string): Promise<ParsedFile> {
  if (isImage(format)) return (await import('./image.ts')).parseImage(bytes, format);
  switch (format) {
    case 'md':
      return { document: (await import('./markdown.ts')).markdownDocument(decode(bytes)) };
    default:
      return { document: (await import('./plain-text.ts')).plainTextDocument(decode(bytes)) };
  }
}

/** Reads a file of any format but PDF. Whatever goes wrong is the file's fault, and is thrown as a `DogearError`. */
export async function parseFormat(
  format: Exclude<Format, 'pdf'>,
  bytes: Uint8Array,
  filename: string,
): Promise<ParsedFile> {
  const parsed = await read(format, bytes, filename).catch((error: unknown) => {
    throw error instanceof DogearError ? error : damaged(error);
  });
  if (parsed.document.pages.length === 0) throw nothingToRead();
  return parsed;
}
