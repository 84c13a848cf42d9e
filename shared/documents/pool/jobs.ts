// All that a child process does. Each job loads its own engine, so that a child pays only for what it is asked.
import type { Catalog, PageReading } from '../pdf/types.ts';
import type { Format, ParsedDocument } from '../types.ts';

type Pages = readonly number[];

const catalog = () => import('../pdf/catalog.ts');
const pageReader = () => import('../pdf/read-pages.ts');
const assembler = () => import('../pdf/assemble.ts');

export const JOBS = {
  async parseFormat(format: Exclude<Format, 'pdf'>, bytes: Uint8Array, filename: string) {
    return (await import('../formats.ts')).parseFormat(format, bytes, filename);
  },
  async readCatalog(pdf: Uint8Array) {
    return (await catalog()).readCatalog(pdf);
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
  async slice(pdf: Uint8Array, pages: Pages) {
    return (await import('../pdf/slice.ts')).sliceOf(pdf, pages);
  },
  async recognize(pdf: Uint8Array, pages: Pages) {
    return (await import('../ocr/recognize-pages.ts')).recognizePages(pdf, pages);
  },
  async withRecognized(pdf: Uint8Array, document: ParsedDocument, recognized: ReadonlyMap<number, PageReading>) {
    const { withRecognized } = await import('../ocr/merge.ts');
    return withRecognized(document, (await catalog()).readCatalog(pdf), recognized);
  },
  async warm() {
    await Promise.all([catalog(), pageReader(), assembler()]);
  },
};

export type Jobs = typeof JOBS;
