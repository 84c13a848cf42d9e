import { decode, encodingOf } from './decode.ts';
import { ImageList, type ImageSource } from './page-images.ts';
import { nothingToRead } from './refusals.ts';
import { type Format, type Hints, isImage, type ParsedFile } from './types.ts';

type TextFormat = 'md' | 'csv' | 'html' | 'txt';

async function readText(format: TextFormat, text: string, filename: string): Promise<ParsedFile> {
  switch (format) {
    case 'md':
      return { document: (await import('./markdown.ts')).markdownDocument(text, new ImageList()) };
    case 'csv':
      return (await import('./sheets/csv.ts')).csvFile(text, filename);
    case 'html':
      return { document: (await import('./html.ts')).htmlDocument(text) };
    case 'txt':
      return { document: (await import('./plain-text.ts')).plainTextDocument(text) };
  }
}

/** Each reader is loaded when first needed, so that a process pays only for the formats that it meets. */
async function read(
  format: Exclude<Format, 'pdf'>,
  bytes: Uint8Array,
  filename: string,
  hints: Hints,
): Promise<ParsedFile> {
  if (isImage(format)) return (await import('./image.ts')).parseImage(bytes, format);
  switch (format) {
    case 'docx':
      return { document: await (await import('./docx/docx.ts')).docxDocument(bytes) };
    case 'pptx':
      return { document: await (await import('./pptx/pptx.ts')).pptxDocument(bytes) };
    case 'xlsx':
      return (await import('./sheets/xlsx.ts')).xlsxFile(bytes);
    default: {
      // A web page declares its encoding, whoever sends it.
      const encoding = encodingOf(bytes, format === 'html' ? { encoding: hints.encoding } : hints);
      const parsed = await readText(format, decode(bytes, encoding), filename);
      return { ...parsed, document: { ...parsed.document, encoding } };
    }
  }
}

/** Reads a file of any format but PDF. */
export async function parseFormat(
  format: Exclude<Format, 'pdf'>,
  bytes: Uint8Array,
  filename: string,
  hints: Hints = {},
): Promise<ParsedFile> {
  const parsed = await read(format, bytes, filename, hints);
  if (parsed.document.pages.length === 0) throw nothingToRead();
  return parsed;
}

/** Finds the images that a format's reader has named in its pages. */
export async function imageSourceOf(format: Format, bytes: Uint8Array): Promise<ImageSource> {
  switch (format) {
    case 'docx':
    case 'pptx':
    case 'xlsx':
      return (await import('./office/archive.ts')).officeImages(bytes);
    case 'html':
    case 'md':
      return (await import('./data-images.ts')).dataImages(decode(bytes, encodingOf(bytes, {})));
    default:
      return async () => undefined;
  }
}
