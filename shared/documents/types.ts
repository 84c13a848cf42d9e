// What every format is read into. All of it but a picture's bytes is plain JSON, and is stored as it is.
import type { Rows } from './sheets/rows.ts';
import type { PackedTable } from './tables/packed-table.ts';

const IMAGE_FORMATS = ['png', 'jpeg', 'gif', 'webp', 'heic', 'avif'] as const;
const ANYDOC_FORMATS = ['doc', 'odt', 'rtf', 'epub', 'ppt', 'odp'] as const;
const SHEET_FORMATS = ['xlsx', 'xls', 'xlsb', 'ods', 'csv'] as const;
export const FORMATS = [
  ...(['pdf', 'docx', 'doc', 'odt', 'rtf', 'epub', 'pptx', 'ppt', 'odp'] as const),
  ...(['eml', 'msg', 'ipynb', 'html', 'md', 'txt', 'tiff'] as const),
  ...SHEET_FORMATS,
  ...IMAGE_FORMATS,
] as const;

export type ImageUploadFormat = (typeof IMAGE_FORMATS)[number];
/** Those that a model takes. */
export type ImageFormat = Exclude<ImageUploadFormat, 'heic' | 'avif'>;
export type AnydocFormat = (typeof ANYDOC_FORMATS)[number];
export type Format = (typeof FORMATS)[number];
export type Unit = 'page' | 'slide' | 'part';

export const isImage = (format: string | undefined): format is ImageUploadFormat =>
  IMAGE_FORMATS.some((known) => known === format);

export const isAnydocFormat = (format: Format): format is AnydocFormat =>
  ANYDOC_FORMATS.some((known) => known === format);

export const isSheet = (format: string | undefined) => SHEET_FORMATS.some((known) => known === format);

/** A mail has the tables of its attachments. */
export const mayHaveTables = (format: string | undefined) => isSheet(format) || format === 'eml' || format === 'msg';

/** An image inside a file that is no PDF. It stands in its page's text as "[Image 3]". */
export interface PageImage {
  number: number;
  /** Where it is in the file, such as the name of an entry in a zip. */
  name: string;
  /** The shares that the document cuts off at the left, top, right and bottom. */
  crop?: number[];
  /** The degrees by which the document then turns it clockwise: 90, 180 or 270. */
  turn?: number;
  /** An icon, a rule or a logo, which does not make its page visual. */
  decoration?: true;
}

export interface Page {
  text: string;
  /** The printed page number, where it differs from the physical one. */
  label?: string;
  /** It has a figure, a chart or a scan. */
  visual?: true;
  /** It shows something but has no text, and OCR has not been over it. */
  awaitsOcr?: true;
  /** OCR has been over it, so its text may hold misreadings. */
  byOcr?: true;
  /** OCR did not or could not read all of it. Its text says so. */
  ocrFailed?: true;
  /** What the page's picture is made of, in a file that is no PDF. */
  images?: PageImage[];
}

export interface Section {
  title: string;
  /** Pages are numbered from 1. */
  page: number;
  level: number;
}

export interface Caption {
  title: string;
  page: number;
}

/** A column as SQL sees it. */
export interface ColumnSummary {
  name: string;
  type: string;
  /** A few of its texts, or its least and greatest value. */
  values: string;
}

export interface SheetSummary {
  name: string;
  columns: string[];
  rows: number;
  page: number;
  /** How to query it. `name` is set where that is not the sheet's own. Formats 1 and 2 lack all this. */
  sql?: { name?: string; columns: ColumnSummary[] };
}

export interface ParsedDocument {
  format: Format;
  unit: Unit;
  /** An image has one visual page without text. */
  pages: Page[];
  /** The full outline, in reading order. The digest takes at most 40 of these. */
  sections: Section[];
  captions: Caption[];
  sheets: SheetSummary[];
  /** A PDF with an owner password. It opens here, but Bedrock refuses it as a native block. */
  encrypted?: true;
  /** Of a text format: what its bytes were read as. */
  encoding?: string;
  /** The model that OCR last read it with. */
  ocrLanguage?: string;
  /** The last page in whose pictures OCR has looked for text. */
  picturesReadThrough?: number;
}

/** An encoding is worth a mention unless it is UTF-8, which leaves no doubt. */
export const notableEncoding = (encoding: string | undefined) => (encoding === 'utf-8' ? undefined : encoding);

/** What the sender says of a file. */
export interface Hints {
  /** The sender's language, as a valid tag such as "pl" or "zh-TW". */
  language?: string;
  /** It overrides all that the bytes and the language suggest. */
  encoding?: string;
}

/** A workbook's number whose format says what it counts: 7% is `[7, '%']`. */
export type Quantity = [amount: number, unit: string];

/** A workbook's numbers are numbers and its dates ISO strings. A CSV's cells are strings, as they were written. */
export type Cell = string | number | Quantity | boolean | null;

/** The data rows of a sheet or CSV: no title, header or empty row. */
export interface Table {
  name: string;
  columns: string[];
  rows: Rows<Cell[]>;
  /** A CSV's separator, which is evidence for how its numbers are spelled. */
  separator?: string;
  /** The indexes in `rows` of those that the sheet hides or filters out. */
  hiddenRows?: number[];
  /** The indexes in `rows` of those that are struck out, whole or in any cell. */
  struckRows?: number[];
  /** The indexes in `columns` of those that the sheet hides. */
  hiddenColumns?: number[];
  /** What every result over it must say, as sentences. */
  notes?: string[];
}

/** Upright, and within what Bedrock accepts. */
export interface Picture {
  format: ImageFormat;
  bytes: Uint8Array;
  width: number;
  height: number;
}

/** A word on a page's picture. Its edges are shares of the picture's width and height. */
export interface PlacedWord {
  text: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A reader gives tables as rows. They leave the parser's process packed. */
export interface ParsedFile<AnyTable = Table> {
  document: ParsedDocument;
  tables?: AnyTable[];
  /** An image upload, as the model is shown it. */
  picture?: Picture;
}

/** The work that runs in child processes. A file's own faults are thrown as `DogearError`s. */
export interface Parsers {
  parse(bytes: Uint8Array, filename: string, hints?: Hints): Promise<ParsedFile<PackedTable>>;
  /** A picture of each of these pages of a PDF, in their order. */
  pictures(pdf: Uint8Array, pages: readonly number[]): Promise<Picture[]>;
  /** For any other file, a picture of the images on each of these pages, where it has any that can be drawn. */
  imagePictures(file: Uint8Array, format: Format, pages: readonly Page[]): Promise<(Picture | undefined)[]>;
  /** The words of a PDF page's text layer. */
  words(pdf: Uint8Array, page: number): Promise<PlacedWord[]>;
  /** An unencrypted PDF of just these pages. */
  slice(pdf: Uint8Array, pages: readonly number[]): Promise<Uint8Array>;
  /** The document with OCR run over these pages, none of which awaits it any more, and its outline brought up to date. */
  recognize(file: Uint8Array, document: ParsedDocument, pages: readonly number[]): Promise<ParsedDocument>;
  /** The document with the text in these pages' pictures added to them. */
  recognizePictures(file: Uint8Array, document: ParsedDocument, pages: readonly number[]): Promise<ParsedDocument>;
  /** Starts the processes ahead of the first job. */
  warm(): void;
  close(): Promise<void>;
}

export interface Digest {
  /** The `<document-digest>` element. */
  text: string;
  tokens: number;
  abstract?: string;
  /** The sections that `text` shows. */
  sections: Section[];
}
