// All that a child process does. Each job loads its own engine, so that a child pays only for what it is asked.
import type { Format } from '../types.ts';

type Pages = readonly number[];

export const JOBS = {
  parseFormat: async (format: Exclude<Format, 'pdf'>, bytes: Uint8Array, filename: string) =>
    (await import('../formats.ts')).parseFormat(format, bytes, filename),
  readCatalog: async (pdf: Uint8Array) => (await import('../pdf/catalog.ts')).readCatalog(pdf),
  readPages: async (pdf: Uint8Array, pages: Pages) => (await import('../pdf/read-pages.ts')).readPages(pdf, pages),
  pictures: async (pdf: Uint8Array, pages: Pages) => (await import('../pdf/render.ts')).picturesOf(pdf, pages),
  slice: async (pdf: Uint8Array, pages: Pages) => (await import('../pdf/slice.ts')).sliceOf(pdf, pages),
  recognize: async (pdf: Uint8Array, pages: Pages) =>
    (await import('../ocr/recognize-pages.ts')).recognizePages(pdf, pages),
  warm: async () => void (await Promise.all([import('../pdf/catalog.ts'), import('../pdf/read-pages.ts')])),
};

export type Jobs = typeof JOBS;
