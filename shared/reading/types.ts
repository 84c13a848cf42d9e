import type { PassageVectors, QueryVector } from '../documents/passages.ts';
import type { StoredTable } from '../documents/tables/packed-table.ts';
import type { Format, ParsedDocument, Picture, Unit } from '../documents/types.ts';
import type { Load, TokenRates } from '../text/room.ts';

/** The `upload_id` under which a conversation's compacted turns can be read. */
export const CONVERSATION_ID = 'conversation';

/** What is known of an upload without opening it. Format, unit and pages are there once it is ready. */
export interface ShelfEntry {
  uploadId: string;
  filename: string;
  /** `unopened` is a file on disk that no call has needed yet. */
  status: 'unopened' | 'pending' | 'processing' | 'ready' | 'failed';
  format?: Format;
  unit?: Unit;
  pages?: number;
  /** Set if the shelf has vectors of the upload. */
  vectors?: unknown;
  error?: { message: string };
}

/** All that document_read can reach, such as a conversation's uploads or the files in a folder. */
export interface Shelf {
  /** Oldest first, without deleted uploads. */
  readonly entries: readonly ShelfEntry[];
  /** The same object comes back for as long as it is cached, and must not be changed. */
  document(uploadId: string): Promise<ParsedDocument>;
  tables(uploadId: string): Promise<StoredTable[]>;
  /** Pictures of pages, in their order, with a gap for any that cannot be drawn. Page 1 of an image is the image. */
  pictures(uploadId: string, pages: readonly number[]): Promise<(Picture | undefined)[]>;
  slice(uploadId: string, pages: readonly number[]): Promise<Uint8Array>;
  /** These two give search by meaning. Neither throws, and either gives nothing where it fails or is slow. */
  vectors?(uploadId: string): Promise<PassageVectors | undefined>;
  embedQuery?(text: string): Promise<QueryVector | undefined>;
  /** On a conversation's shelf, the compacted turns as a document, if there are any. */
  conversation?(): Promise<ParsedDocument | undefined>;
}

/** Page numbers by upload id. */
export type PagesByUpload = Record<string, number[]>;

/** What a read must know of the model that gets its result. */
export interface ReadProfile extends TokenRates {
  /** Whether it takes pictures at all. */
  sees: boolean;
  /** Whether it takes a PDF inside a tool result. */
  takesPdfResults: boolean;
}

/** The cheap model that reads the pages for `scan`. */
export interface SmallModel {
  /** How much material one call can take, by `estimateTokens`. */
  materialTokens: number;
  /** Never throws. It gives nothing where the model failed, or did not get to the end of its reply. */
  ask(assignment: { instruction: string; material: string; maxTokens: number }): Promise<string | undefined>;
}

export interface ReadContext {
  /** Without one, there is no `scan`. */
  smallModel?: SmallModel;
  shelf: Shelf;
  profile: ReadProfile;
  /** What the request still has room for. A result stays within it, but for a short notice that it is full. */
  room: Load;
  /** The pages that this turn has read so far, where the caller knows of turns. */
  pagesRead?: PagesByUpload;
}

export type ReadBlock =
  | { kind: 'text'; text: string }
  | { kind: 'picture'; uploadId: string; page: number; picture: Picture }
  | { kind: 'pdf'; uploadId: string; pages: number[]; textTokens: number; bytes: Uint8Array };

export type ReadMode =
  'list' | 'outline' | 'query' | 'pattern' | 'pages' | 'compare' | 'scan' | 'sql' | 'table' | 'invalid';

export interface ReadResult {
  status: 'success' | 'error';
  mode: ReadMode;
  blocks: ReadBlock[];
  /** Every upload whose text, name or picture is in the blocks. Deleting one of them deletes the result. */
  sources: string[];
  /** The pages that came whole, as text, picture or PDF. Hits are not among them. */
  pages: PagesByUpload;
}

/** What the server adds to a user's message from the documents that are not whole in the prompt. */
export interface Excerpts {
  text: string;
  sources: string[];
  pages: PagesByUpload;
  /** Where each hit stands, so that it is not shown twice. */
  hits: string[];
  /** The picture of the page that `text` ends with, which must directly follow it. */
  picture?: { uploadId: string; page: number; picture: Picture };
}
