// Files on disk as a Shelf: which of them a call needs, what it sees of them, and what it is told of the rest.
import { drawPictures } from '../../shared/documents/page-images.ts';
import type { Parsers } from '../../shared/documents/types.ts';
import { type Failure, failureOf } from '../../shared/errors.ts';
import { counted } from '../../shared/reading/answer.ts';
import { ReadError } from '../../shared/reading/read-error.ts';
import { MOST_PAGES_SEARCHED } from '../../shared/reading/search/scope.ts';
import type { ReadInput } from '../../shared/reading/tool-spec.ts';
import type { Shelf, ShelfEntry } from '../../shared/reading/types.ts';
import { entriesNamed } from '../../shared/reading/uploads.ts';
import { causeOf, type ListedFile } from './files.ts';
import type { Opening } from './opener.ts';
import type { Prepared } from './prepare.ts';

/** A photograph has no text to search, and a folder may hold thousands. One that a call names is opened. */
const PHOTOGRAPH = /\.(png|jpe?g|gif|webp|hei[cf]|avif)$/i;

const FAILURES_NAMED = 5;

/** The names of uploads in a call. */
export const namesIn = ({ upload_id, compare_with }: ReadInput): string[] =>
  [upload_id, compare_with].filter((name) => name !== undefined);

export function filesNamed(name: string, files: readonly ListedFile[]): ListedFile[] {
  const atPath = files.filter(({ path }) => path === name);
  return atPath.length > 0 ? atPath : entriesNamed(name, files);
}

export interface Need {
  files: ListedFile[];
  /** The call is about all the files, so its result is partial if any is missing. */
  isAll: boolean;
}

/** For each table of a query, the files that its name fits: as a whole, or as in "book.xlsx"."Sheet1". */
async function filesOfTables(sql: string, files: readonly ListedFile[]): Promise<ListedFile[][]> {
  const { syntaxOf } = await import('../../shared/reading/sql/syntax.ts');
  // A query that cannot be parsed needs no file. The read says what is wrong with it.
  const { tables } = await syntaxOf(sql).catch(() => ({ tables: [] }));
  return tables.map((path) => {
    const whole = entriesNamed(path.join('.'), files);
    return whole.length > 0 || path.length < 2 ? whole : entriesNamed(path.slice(0, -1).join('.'), files);
  });
}

export async function needOf(input: ReadInput, files: readonly ListedFile[]): Promise<Need> {
  const { upload_id, offset, ...asked } = input;
  if (upload_id === undefined && Object.keys(asked).length === 0) return { files: [], isAll: true };
  const ofTables = input.sql ? await filesOfTables(input.sql, files) : undefined;
  const fits = [...namesIn(input).map((name) => filesNamed(name, files)), ...(ofTables ?? [])];
  // A name that fits several files gets an error that lists them, for which none needs opening.
  const named = [...new Set(fits.flatMap((found) => (found.length === 1 ? found : [])))];
  if (upload_id !== undefined || ofTables?.every((found) => found.length > 0)) return { files: named, isAll: false };
  // Among so few, a call need not name the one that it means.
  if (files.length <= (input.compare_with ? 2 : 1)) return { files: [...files], isAll: false };
  if (input.compare_with || input.pages || input.page_range || input.page_label) return { files: named, isAll: false };
  return { files: files.filter(({ filename }) => !PHOTOGRAPH.test(filename)), isAll: true };
}

/** The user runs this program, and has no log to look in, so they are told the cause of an unexpected fault too. */
const failureIn = (error: unknown): Failure => ({ code: failureOf(error).code, message: causeOf(error) });

export function entryOf({ uploadId, filename }: ListedFile, opening?: Opening): ShelfEntry & { error?: Failure } {
  if (opening?.error) return { uploadId, filename, status: 'failed', error: failureIn(opening.error) };
  if (!opening?.parsed) return { uploadId, filename, status: opening ? 'processing' : 'unopened' };
  const { format, unit, pages } = opening.parsed.document;
  return { uploadId, filename, status: 'ready', format, unit, pages: pages.length };
}

/** The files as they stand at this moment, whatever parsing and OCR add while the read runs. */
export function shelfOf(
  files: readonly ListedFile[],
  openingOf: (file: ListedFile) => Opening | undefined,
  parsers: () => Promise<Parsers>,
): Shelf {
  const states = new Map(files.map((file) => [file.uploadId, { file, parsed: openingOf(file)?.parsed }]));
  function ready(uploadId: string) {
    const { file, parsed } = states.get(uploadId) ?? {};
    if (!file || !parsed) throw new Error('Only a ready file can be opened.');
    const original = () => file.bytes().catch((error) => Promise.reject(new ReadError(causeOf(error))));
    return { ...parsed, original };
  }
  return {
    entries: files.map((file) => entryOf(file, openingOf(file))),
    document: async (uploadId) => ready(uploadId).document,
    tables: async (uploadId) => ready(uploadId).tables ?? [],
    async pictures(uploadId, pages) {
      const { picture, document, original } = ready(uploadId);
      return picture ? [picture] : drawPictures(await parsers(), await original(), document, pages);
    },
    slice: async (uploadId, pages) => (await parsers()).slice(await ready(uploadId).original(), pages),
  };
}

/** What a call that is about all the files could not cover. */
export function omissionsOf(needed: readonly ListedFile[], { openings, isLate }: Prepared): string[] {
  const failed = needed.filter(({ uploadId }) => openings.get(uploadId)?.error).map(({ uploadId }) => uploadId);
  const names = failed.slice(0, FAILURES_NAMED).join(', ') + (failed.length > FAILURES_NAMED ? ', …' : '');
  const unopened = counted(needed.length - openings.size, 'older file');
  const why = isLate
    ? 'that Dogear has yet to open. It goes on in the background, so repeat the call to cover more'
    : `past the ${MOST_PAGES_SEARCHED} pages that one call covers. Give an upload_id to read one`;
  return [
    ...(failed.length ? [`Left out: ${counted(failed.length, 'file')} that could not be read (${names}).`] : []),
    ...(needed.length > openings.size ? [`Left out: ${unopened} ${why}.`] : []),
  ];
}
