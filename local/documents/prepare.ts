// A shelf's entries must be known before a read begins, so each call first opens the files that it will need.
import pMap from 'p-map';
import { pagesFlagged } from '../../shared/documents/outline.ts';
import { sumOf } from '../../shared/numbers.ts';
import { MOST_PAGES_SEARCHED } from '../../shared/reading/search/scope.ts';
import type { ListedFile } from './files.ts';
import { type Opener, type Opening, pagesCounted } from './opener.ts';

export interface Progress {
  /** The files that the call needs, and how many of them are parsed. */
  files: number;
  filesParsed: number;
  pagesAwaitingOcr: number;
}

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** Called twice a second for as long as the call waits for files. */
  onProgress?(progress: Progress): void;
}

export interface Prepared {
  /** By upload id. */
  openings: ReadonlyMap<string, Opening>;
  /** The wait ended before every file had its turn. */
  isLate: boolean;
}

const PARSED_AT_ONCE = 4;
const RECOGNIZED_AT_ONCE = 2;
const PROGRESS_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Whether the work ended before the deadline. It goes on either way. */
function endsBefore(work: Promise<unknown>, deadline: number, signal?: AbortSignal): Promise<boolean> {
  let timer: NodeJS.Timeout;
  let abort: () => void;
  return new Promise<boolean>((resolve, reject) => {
    timer = setTimeout(resolve, Math.min(Math.max(0, deadline - performance.now()), LONGEST_TIMER_MS), false);
    abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work.then(() => resolve(true), reject);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  });
}

/**
 * Parses `files`, newest first, until they hold more pages than one search covers, and then runs OCR over them.
 * After `waitMs` it gives what there is, and the work goes on for the sake of the next call.
 */
export async function prepare(
  opener: Opener,
  files: readonly ListedFile[],
  waitMs: number,
  { signal, onProgress }: CallOptions,
): Promise<Prepared> {
  signal?.throwIfAborted();
  const deadline = performance.now() + waitMs;
  const openings = new Map<string, Opening>();
  const begun = () => [...openings.values()];

  let pages = 0;
  const parse = async (file: ListedFile) => {
    if (pages > MOST_PAGES_SEARCHED) return;
    const opening = opener.open(file);
    openings.set(file.uploadId, opening);
    await opening.settled;
    pages += pagesCounted(opening);
  };
  const parsing = pMap(files.toReversed(), parse, { concurrency: PARSED_AT_ONCE, signal });
  const recognizing = parsing.then(() =>
    pMap(begun(), (opening) => opening.recognize(), { concurrency: RECOGNIZED_AT_ONCE, signal }),
  );
  // Only the signal rejects it, and a caller that is still waiting hears of that itself.
  recognizing.catch(() => {});

  const report = () =>
    onProgress?.({
      files: files.length,
      filesParsed: begun().filter(({ parsed, error }) => parsed || error).length,
      pagesAwaitingOcr: sumOf(begun(), ({ parsed }) => pagesFlagged(parsed?.document.pages ?? [], 'awaitsOcr').length),
    });
  const reporter = setInterval(report, PROGRESS_MS);
  try {
    const isLate = !(await endsBefore(parsing, deadline, signal));
    // OCR of a long scan takes many minutes. Only the first calls wait for it, and later ones answer at once.
    const lastStart = Math.max(...begun().map(({ startedAt }) => startedAt));
    if (!isLate) await endsBefore(recognizing, Math.min(deadline, lastStart + waitMs), signal);
    return { openings: new Map(openings), isLate };
  } finally {
    clearInterval(reporter);
  }
}
