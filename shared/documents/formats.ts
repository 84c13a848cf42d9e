import { decode, encodingOf } from './decode.ts';
import { detectFormat } from './detect.ts';
import { hasLegend, LOOKS_NOT_KEPT, withFarLegends } from './legends.ts';
import type { Attachment } from './mail/message.ts';
import { withNotice } from './not-kept.ts';
import { ImageList, type ImageSource } from './page-images.ts';
import { mailTooDeep, nothingToRead } from './refusals.ts';
import { type Format, type Hints, isAnydocFormat, isImage, type ParsedFile } from './types.ts';

/** How many mails may be attached one inside the other. */
const MAIL_DEPTH = 5;

/** Plain text has no looks to lose, and a PDF's reader gives its own notice. */
const WITHOUT_LEGENDS: readonly Format[] = ['txt', 'md', 'csv', 'ipynb', 'pdf'];

interface Source extends Hints {
  bytes: Uint8Array;
  filename: string;
  /** How many mails it lies inside. */
  depth: number;
}

async function readText(format: 'md' | 'csv' | 'html' | 'txt', text: string, filename: string): Promise<ParsedFile> {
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
async function read(format: Format, source: Source): Promise<ParsedFile> {
  const { bytes, filename, language, depth } = source;
  if (isImage(format)) return (await import('./image.ts')).parseImage(bytes, format);
  if (isAnydocFormat(format))
    return { document: await (await import('./anydoc/document.ts')).anydocDocument(format, bytes) };
  switch (format) {
    case 'pdf':
      return { document: (await import('./mail/attached-pdf.ts')).pdfDocument(bytes) };
    case 'docx':
      return { document: await (await import('./docx/docx.ts')).docxDocument(bytes) };
    case 'pptx':
      return { document: await (await import('./pptx/pptx.ts')).pptxDocument(bytes) };
    case 'xlsx':
      return (await import('./sheets/xlsx.ts')).xlsxFile(bytes);
    case 'xls':
    case 'xlsb':
    case 'ods':
      return (await import('./sheets/other-workbooks.ts')).otherWorkbookFile(format, bytes);
    case 'ipynb':
      return { document: (await import('./notebook.ts')).notebookDocument(bytes) };
    case 'tiff':
      return { document: await (await import('./tiff.ts')).tiffDocument(bytes) };
    case 'eml':
    case 'msg':
      if (depth >= MAIL_DEPTH) throw mailTooDeep(MAIL_DEPTH);
      return (await import('./mail/mail.ts')).mailFile(format, bytes, async (file) =>
        read(await detectFormat(file.bytes, file.filename), { ...file, language, depth: depth + 1 }),
      );
    default: {
      // A web page declares its encoding, whoever sends it.
      const encoding = encodingOf(bytes, format === 'html' ? { encoding: source.encoding } : source);
      const parsed = await readText(format, decode(bytes, encoding), filename);
      return { ...parsed, document: { ...parsed.document, encoding } };
    }
  }
}

/** Reads a file in this process. */
export async function parseFormat(
  format: Format,
  bytes: Uint8Array,
  filename: string,
  hints: Hints = {},
): Promise<ParsedFile> {
  const parsed = await read(format, { ...hints, bytes, filename, depth: 0 });
  if (parsed.document.pages.length === 0) throw nothingToRead();
  if (WITHOUT_LEGENDS.includes(format)) return parsed;
  const noted = withNotice(parsed.document, LOOKS_NOT_KEPT, hasLegend);
  return { ...parsed, document: { ...noted, pages: withFarLegends(noted.pages, noted.unit) } };
}

const imagesInAttachment = async ({ bytes, filename }: Attachment) =>
  imageSourceOf(await detectFormat(bytes, filename), bytes);

/** Finds the images that a format's reader has named in its pages. An attached PDF's are its pages, by number. */
export async function imageSourceOf(format: Format, bytes: Uint8Array): Promise<ImageSource> {
  if (isImage(format)) return async () => (await (await import('./image.ts')).pictureOf(bytes, format)).bytes;
  if (isAnydocFormat(format)) return (await import('./anydoc/document.ts')).anydocImages(format, bytes);
  switch (format) {
    case 'pdf':
      return (await import('./mail/attached-pdf.ts')).pdfImages(bytes);
    case 'docx':
    case 'pptx':
    case 'xlsx':
      return (await import('./office/archive.ts')).officeImages(bytes);
    case 'html':
    case 'md':
      return (await import('./data-images.ts')).dataImages(decode(bytes, encodingOf(bytes, {})));
    case 'ipynb':
      return (await import('./notebook.ts')).notebookImages(bytes);
    case 'tiff':
      return (await import('./tiff.ts')).tiffImages(bytes);
    case 'eml':
    case 'msg':
      return (await import('./mail/mail.ts')).mailImages(format, bytes, imagesInAttachment);
    default:
      return async () => undefined;
  }
}
