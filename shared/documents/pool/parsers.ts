import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { DogearError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { range, sumOf } from '../../numbers.ts';
import type { OcrRequest, OcrResult } from '../ocr/progress.ts';
import { pageOf } from '../outline.ts';
import { imagesShown } from '../page-images.ts';
import type { Catalog } from '../pdf/types.ts';
import type { ParsedDocument, Parsers } from '../types.ts';
import type { Jobs } from './jobs.ts';
import { createPool, type Run } from './pool.ts';
import { inScatteredShares, inShares, type Sharing } from './shares.ts';

export interface ParserOptions {
  /** How many children parse at once. OCR has as many of its own. Default: one a core, at most 4. */
  processes?: number;
  /** For one job. Default: two minutes. OCR, which gives way to all else, has twice as long. */
  timeLimitMs?: number;
  /** For one process, all of its memory counted. Default: 1 GB. */
  memoryBytes?: number;
  /** Every child gives way to other work, as those of OCR always do. */
  background?: boolean;
}

/** Source, compiled and bundled code all have the child beside them, with their own extension. */
const entry = new URL(`./child${extname(import.meta.url)}`, import.meta.url);

/** In pages. A child keeps a PDF open while it reads its text, but opens it once more for each share of other work. */
const TEXT_SHARE = { fewest: 1, most: 400, worthAProcess: 3 };
const PICTURE_SHARE = { fewest: 2, most: 16 };
const OCR_SHARE = { fewest: 1, most: 2 };
const PICTURE_OCR_SHARE = { fewest: 4, most: 8 };

/** From this size on, a file that is no PDF may be a table of a million rows, which one job has to read whole. */
const LARGE_FILE_BYTES = 5e6;

const isLarge = (bytes: Uint8Array) =>
  bytes.length > LARGE_FILE_BYTES && !Buffer.from(bytes.subarray(0, 1024)).includes('%PDF-');

export function createParsers(options: ParserOptions = {}): Parsers {
  const { processes = Math.min(availableParallelism(), 4), timeLimitMs = 120_000, memoryBytes = 1e9 } = options;
  const limits = { entry, timeLimitMs, memoryBytes, background: options.background };
  const pool = createPool<Jobs>(processes, limits);
  // A process cannot take its priority back, so OCR has processes of its own.
  const ocrPool = createPool<Jobs>(processes, { ...limits, timeLimitMs: 2 * timeLimitMs, background: true });
  // Large files take turns in one process, which has the time and the memory of two.
  const largePool = createPool<Jobs>(1, { ...limits, timeLimitMs: 2 * timeLimitMs, memoryBytes: 2 * memoryBytes });

  async function parsePdf(pdf: Uint8Array, catalog: Catalog): Promise<ParsedDocument> {
    let characters = 0;
    const readings = await inScatteredShares(pool, range(1, catalog.pageCount), TEXT_SHARE, async (run, share) => {
      const read = await run('readPages', pdf, share);
      // Pages can share their content, so a small file can unfold into more than this process could hold.
      characters += sumOf(read, ({ text }) => text.length);
      if (characters > LIMITS.fileBytes) {
        throw new DogearError('file_too_large', `The PDF holds over ${LIMITS.fileBytes / 1e6} MB of text. Split it.`);
      }
      return read;
    });
    return pool.run('assemble', catalog, readings);
  }

  /** Gives what was found on each page by its number, and the language of the last, with which the next batch starts. */
  async function runOcr<Found>(
    { format, pages, ocrLanguage: language = 'eng' }: ParsedDocument,
    numbers: readonly number[],
    sharing: Sharing,
    read: (run: Run<Jobs>, request: OcrRequest) => Promise<OcrResult<Found>[]>,
  ) {
    const wanted = numbers.map((number) => ({ number, images: imagesShown(pageOf({ pages }, number)) }));
    const results = await inShares(ocrPool, wanted, sharing, (run, part) =>
      read(run, { format, language, pages: part }),
    );
    const found = new Map(results.map((result, index) => [numbers[index] ?? 0, result.found]));
    return { found, language: results.at(-1)?.language };
  }

  return {
    async parse(bytes, filename, hints) {
      const opened = await (isLarge(bytes) ? largePool : pool).run('open', bytes, filename, hints);
      return 'document' in opened ? opened : { document: await parsePdf(bytes, opened) };
    },
    pictures: (pdf, pages) => inShares(pool, pages, PICTURE_SHARE, (run, share) => run('pictures', pdf, share)),
    imagePictures: (file, format, pages) =>
      inShares(pool, range(1, pages.length), PICTURE_SHARE, (run, share) => {
        const images = share.map((number) => imagesShown(pageOf({ pages }, number)));
        return run('imagePictures', file, format, images);
      }),
    words: (pdf, page) => pool.run('words', pdf, page),
    slice: (pdf, pages) => pool.run('slice', pdf, pages),
    async recognize(file, document, pages) {
      const { found, language } = await runOcr(document, pages, OCR_SHARE, (run, request) =>
        run('recognize', file, request),
      );
      return { ...(await ocrPool.run('withRecognized', file, document, found)), ocrLanguage: language };
    },
    async recognizePictures(file, document, pages) {
      const { found, language } = await runOcr(document, pages, PICTURE_OCR_SHARE, (run, request) =>
        run('readPictures', file, request),
      );
      return { ...(await ocrPool.run('withPictureTexts', document, found)), ocrLanguage: language };
    },
    warm() {
      // Whatever stops a child from starting will meet the first real job too, which has a caller to tell.
      for (const _ of range(1, processes)) pool.run('warm').catch(() => {});
    },
    async close() {
      await Promise.all([pool.close(), ocrPool.close(), largePool.close()]);
    },
  };
}
