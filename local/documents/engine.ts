// One call from start to end: list the files, open those that it needs, and run document_read over them.
import { createRequire } from 'node:module';
import { buildDigest } from '../../shared/documents/digest.ts';
import { pagesFlagged } from '../../shared/documents/outline.ts';
import type { Digest, Hints, ParsedDocument, Parsers } from '../../shared/documents/types.ts';
import { DogearError, type Failure } from '../../shared/errors.ts';
import { textBlock } from '../../shared/reading/answer.ts';
import { parseInput } from '../../shared/reading/input.ts';
import { readDocument } from '../../shared/reading/read.ts';
import type { ReadInput } from '../../shared/reading/tool-spec.ts';
import type { ReadResult, ShelfEntry } from '../../shared/reading/types.ts';
import type { Load } from '../../shared/text/room.ts';
import { defaultCacheDir, openCache } from './cache.ts';
import { type ListedFile, openFolders, type Source } from './files.ts';
import { createOpener, type StoredParse } from './opener.ts';
import { type CallOptions, prepare } from './prepare.ts';
import { entryOf, filesNamed, namesIn, needOf, omissionsOf, shelfOf } from './shelf.ts';

export const VERSION: string = createRequire(import.meta.url)('dogear/package.json').version;

export interface DocumentsOptions {
  /** Where parsed files are kept. Default: `~/.cache/dogear`. */
  cacheDir?: string;
  /** How long a read waits for parsing and OCR before it answers from what there is, and says so. Default: 45. */
  waitSeconds?: number;
  /** `false` for a model that takes no pictures in a tool's result. It then gets text alone. */
  pictures?: boolean;
  /** The language whose code page a text that is not Unicode most likely has. Default: that of this machine's locale. */
  language?: string;
  /** The encoding of all text files, where their bytes and the language give a wrong one. */
  encoding?: string;
}

export interface DigestOptions extends CallOptions {
  /** Writes the digest's abstract. Dogear calls no model here, so without this there is none. */
  abstract?(document: ParsedDocument): string | undefined | Promise<string | undefined>;
}

/** A file's format, pages and hash are known once a call has opened it. */
export interface FileEntry extends ShelfEntry {
  size: number;
  sha256?: string;
  pagesAwaitingOcr?: number;
  encoding?: string;
  error?: Failure;
}

/** What one result may hold. */
export interface ResultLimits {
  room: Load;
  takesPdfResults: boolean;
}

export interface Engine {
  list(): Promise<FileEntry[]>;
  digest(name: string, options?: DigestOptions): Promise<Digest>;
  read(input: unknown, limits: ResultLimits, options?: CallOptions): Promise<Pick<ReadResult, 'status' | 'blocks'>>;
  close(): Promise<void>;
}

/** The model is not known, and these rates are near enough for most. */
const RATES = { textRate: 1, pictureTokens: 1600 };
const GAPS_NAMED = 5;

/** A wrong input needs no file. `readDocument` says what is wrong with it. */
function understood(input: unknown): ReadInput | undefined {
  try {
    return parseInput(input);
  } catch {
    return undefined;
  }
}

/** What an upload's request would say of its files. */
export async function hintsOf({ language, encoding }: Hints): Promise<Hints> {
  if (encoding !== undefined && !(await import('iconv-lite')).default.encodingExists(encoding)) {
    throw new DogearError('bad_request', `${encoding} is not a known encoding. Give a name such as windows-1252.`);
  }
  return {
    language: language ? new Intl.Locale(language).baseName : new Intl.NumberFormat().resolvedOptions().locale,
    encoding: encoding?.toLowerCase(),
  };
}

/** A file that is in the cache needs none of this code. */
const loadParsers = async () => (await import('../../shared/documents/pool/parsers.ts')).createParsers();

export async function openEngine(
  sources: readonly Source[],
  options: DocumentsOptions = {},
  startParsers: () => Promise<Parsers> = loadParsers,
): Promise<Engine> {
  const { cacheDir = defaultCacheDir(), waitSeconds = 45, pictures = true } = options;
  const hints = await hintsOf(options);
  const cache = await openCache<StoredParse>(cacheDir, VERSION);
  const folders = await openFolders(sources, cache.folder);
  const closing = new AbortController();

  let started: Promise<Parsers> | undefined;
  const parsers = async () => {
    closing.signal.throwIfAborted();
    started ??= startParsers();
    return started;
  };
  const opener = createOpener(cache, parsers, hints);

  async function open(files: readonly ListedFile[], waitMs: number, { signal, onProgress }: CallOptions) {
    const either = AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);
    return prepare(opener, files, waitMs, { signal: either, onProgress });
  }

  return {
    async list() {
      return (await folders.list()).files.map((file) => {
        const opening = opener.peek(file);
        const { sha256, document } = opening?.parsed ?? {};
        const pagesAwaitingOcr = document && pagesFlagged(document.pages, 'awaitsOcr').length;
        return { ...entryOf(file, opening), size: file.size, sha256, pagesAwaitingOcr, encoding: document?.encoding };
      });
    },

    async digest(name, { abstract, ...call } = {}) {
      const [file, ...others] = filesNamed(name, (await folders.list([name])).files);
      if (!file) throw new DogearError('not_found', `${name}: No such file.`);
      if (others.length > 0) throw new DogearError('bad_request', `${name}: Several files have that name.`);
      const { uploadId, filename } = file;
      const { parsed, error } = (await open([file], Infinity, call)).openings.get(uploadId) ?? {};
      if (!parsed)
        throw error instanceof DogearError ? new DogearError(error.code, `${name}: ${error.message}`) : error;
      const { document } = parsed;
      return buildDigest({ name: filename, uploadId, document, abstract: await abstract?.(document) });
    },

    async read(input, { room, takesPdfResults }, call = {}) {
      const asked = understood(input);
      const { files, gaps } = await folders.list(asked && namesIn(asked));
      const need = asked ? await needOf(asked, files) : { files: [], isAll: false };
      const prepared = await open(need.files, waitSeconds * 1000, call);
      const openingOf = (file: ListedFile) =>
        need.files.length > 0 ? prepared.openings.get(file.uploadId) : opener.peek(file);
      const shelf = shelfOf(files, openingOf, parsers);

      // Only this shelf knows its files by their full paths.
      const idOf = (name?: string) => files.find(({ path }) => name && path === name)?.uploadId ?? name;
      const withIds = asked && { ...asked, upload_id: idOf(asked.upload_id), compare_with: idOf(asked.compare_with) };
      const profile = { ...RATES, sees: pictures, takesPdfResults: pictures && takesPdfResults };
      const { status, blocks } = await readDocument(withIds ?? input, { shelf, profile, room });
      const omissions = [
        ...(!asked?.upload_id || need.files.length === 0 ? gaps.slice(0, GAPS_NAMED) : []),
        ...(need.isAll ? omissionsOf(need.files, prepared) : []),
      ];
      // They come first, since a result that was cut ends with the call that continues it.
      return { status, blocks: omissions.length > 0 ? [textBlock(omissions), ...blocks] : blocks };
    },

    async close() {
      closing.abort(new Error('The documents are closed.'));
      await (await started)?.close();
    },
  };
}
