// All that a child process does. Each job loads its own engine, so that a child pays only for what it is asked.
// A file is always the first argument, which a child keeps from one job to the next.
import type { OcrRequest, PictureText } from '../ocr/progress.ts';
import type { Catalog, PageReading } from '../pdf/types.ts';
import type { PackedTable } from '../tables/packed-table.ts';
import type { Format, Hints, PageImage, ParsedDocument, ParsedFile } from '../types.ts';

type Pages = readonly number[];

const detector = () => import('../detect.ts');
const catalog = () => import('../pdf/catalog.ts');
const pageReader = () => import('../pdf/read-pages.ts');
const assembler = () => import('../pdf/assemble.ts');

export const JOBS = {
  /** A PDF is only opened, since its pages are shared out among the children. Any other file is parsed whole. */
  async open(bytes: Uint8Array, filename: string, hints?: Hints): Promise<ParsedFile<PackedTable> | Catalog> {
    const format = await (await detector()).detectFormat(bytes, filename);
    if (format === 'pdf') return (await catalog()).readCatalog(bytes);
    const { tables, ...file } = await (await import('../formats.ts')).parseFormat(format, bytes, filename, hints);
    return tables ? (await import('../tables/pack.ts')).withPackedTables({ ...file, tables }) : file;
  },
  async readPages(pdf: Uint8Array, pages: Pages) {
    return (await pageReader()).readPages(pdf, pages);
  },
  async assemble(ofPdf: Catalog, readings: readonly PageReading[]) {
    return (await assembler()).assemble(ofPdf, readings);
  },
  async pictures(pdf: Uint8Array, pages: Pages) {
    return (await import('../pdf/render.ts')).picturesOf(pdf, pages);
  },
  async imagePictures(file: Uint8Array, format: Format, pages: readonly PageImage[][]) {
    const source = await (await import('../formats.ts')).imageSourceOf(format, file);
    const { drawImages } = await import('../image-sheet.ts');
    const pictures = [];
    for (const images of pages) pictures.push(await drawImages(images, source));
    return pictures;
  },
  async words(pdf: Uint8Array, page: number) {
    return (await import('../pdf/words.ts')).wordsOf(pdf, page);
  },
  async slice(pdf: Uint8Array, pages: Pages) {
    return (await import('../pdf/slice.ts')).sliceOf(pdf, pages);
  },
  async recognize(file: Uint8Array, request: OcrRequest) {
    return (await import('../ocr/recognize-pages.ts')).recognizePages(file, request);
  },
  async withRecognized(file: Uint8Array, document: ParsedDocument, recognized: ReadonlyMap<number, PageReading>) {
    const { withRecognized } = await import('../ocr/merge.ts');
    const bare: Catalog = { pageCount: document.pages.length, encrypted: false, bookmarks: [], labels: [] };
    return withRecognized(document, document.format === 'pdf' ? (await catalog()).readCatalog(file) : bare, recognized);
  },
  async readPictures(file: Uint8Array, request: OcrRequest) {
    return (await import('../ocr/picture-text.ts')).readPictures(file, request);
  },
  async withPictureTexts(document: ParsedDocument, found: ReadonlyMap<number, PictureText[]>) {
    return (await import('../ocr/merge.ts')).withPictureTexts(document, found);
  },
  async warm() {
    await Promise.all([detector(), catalog(), pageReader(), assembler()]);
  },
};

export type Jobs = typeof JOBS;
