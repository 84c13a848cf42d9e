// From a listed file to its pages: out of memory, out of the cache, or else through the parsers that uploads go through.

import { LRUCache } from 'lru-cache';
import {
  type OcrJob,
  picturePagesLeft,
  recognizeNextPictures,
  recognizeNextScans,
} from '../../shared/documents/ocr/progress.ts';
import type { PackedTable } from '../../shared/documents/tables/packed-table.ts';
import type { Hints, ParsedFile, Parsers } from '../../shared/documents/types.ts';
import { DogearError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { sha256Of } from '../../shared/store/keys.ts';
import type { Cache } from './cache.ts';
import { type ListedFile, UnreadableFile } from './files.ts';

export interface StoredParse extends ParsedFile<PackedTable> {
  sha256: string;
}

/** The work on one state of one file, which all calls share. */
export interface Opening {
  readonly startedAt: number;
  /** Ends once there is `parsed` or `error`, and never rejects. */
  readonly settled: Promise<void>;
  /** OCR replaces it as it goes. */
  parsed?: StoredParse;
  error?: unknown;
  /** Starts OCR if no call has yet, and ends when it has. It never rejects. */
  recognize(): Promise<void>;
}

export interface Opener {
  open(file: ListedFile): Opening;
  /** The work that an earlier call began, if any. */
  peek(file: ListedFile): Opening | undefined;
}

/** More than one search covers, so that the next search finds all its files in memory. */
const PAGES_IN_MEMORY = 30_000;
const BYTES_PER_PAGE = 3000;

/** A long table or text may have far more parts than any other file has pages, and must not crowd all those out. */
export const pagesCounted = ({ parsed }: Opening): number => Math.min(parsed?.document.pages.length ?? 1, LIMITS.pages);

const weightOf = (opening: Opening) =>
  pagesCounted(opening) + Math.ceil((opening.parsed?.picture?.bytes.length ?? 0) / BYTES_PER_PAGE);

const hasScans = ({ document }: ParsedFile<PackedTable>) => document.pages.some((page) => page.awaitsOcr);
const awaitsOcr = (file: ParsedFile<PackedTable>) => hasScans(file) || picturePagesLeft(file.document).length > 0;

export function createOpener(cache: Cache<StoredParse>, parsers: () => Promise<Parsers>, hints: Hints): Opener {
  // The name counts, since it decides between the formats that are text, and names a CSV's table.
  const keyOf = (sha256: string, { filename }: ListedFile) => ({ sha256, filename, hints });
  const openings = new LRUCache<string, Opening>({ maxSize: PAGES_IN_MEMORY, sizeCalculation: weightOf });

  async function parse(file: ListedFile): Promise<StoredParse> {
    const bytes = await file.bytes();
    const sha256 = sha256Of(bytes);
    const known = await cache.get(keyOf(sha256, file));
    if (known) return known;
    const parsed = { ...(await (await parsers()).parse(bytes, file.filename, hints)), sha256 };
    await cache.set(keyOf(sha256, file), parsed);
    return parsed;
  }

  /** A failure of OCR may pass, so from then on nothing is stored, and the next process tries those pages again. */
  async function recognize(file: ListedFile, opening: Opening): Promise<void> {
    await opening.settled;
    if (!opening.parsed || !awaitsOcr(opening.parsed)) return;
    let hasFailed = false;
    const job: OcrJob = {
      parsers: await parsers(),
      file: await file.bytes(),
      onBatch(_, error) {
        if (error) hasFailed = true;
      },
    };
    while (awaitsOcr(opening.parsed)) {
      const step: typeof recognizeNextScans = hasScans(opening.parsed) ? recognizeNextScans : recognizeNextPictures;
      opening.parsed = { ...opening.parsed, document: await step(job, opening.parsed.document) };
      if (!hasFailed) await cache.set(keyOf(opening.parsed.sha256, file), opening.parsed);
    }
  }

  function start(file: ListedFile): Opening {
    let recognizing: Promise<void> | undefined;
    const opening: Opening = {
      startedAt: performance.now(),
      settled: parse(file)
        .then(
          (parsed) => Object.assign(opening, { parsed }),
          (error) => Object.assign(opening, { error }),
        )
        .then(({ error }: Opening) => {
          // It is entered anew under its real weight. Only a fault of the content would come again, so no other is kept.
          openings.delete(file.stamp);
          const lasts = !error || (error instanceof DogearError && !(error instanceof UnreadableFile));
          if (lasts) openings.set(file.stamp, opening);
        }),
      recognize() {
        // The pages then still await OCR, and results say so.
        recognizing ??= recognize(file, opening).catch(() => {});
        return recognizing;
      },
    };
    openings.set(file.stamp, opening);
    return opening;
  }

  return {
    open: (file) => openings.get(file.stamp) ?? start(file),
    peek: (file) => openings.peek(file.stamp),
  };
}
