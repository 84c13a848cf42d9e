import type { PagesByUpload } from '../reading/types.ts';
import type { TextSize } from '../text/room.ts';
import type { Frozen, Notes, PagePicture } from './turn.ts';

/** `text` is the whole document. */
export type Form = 'text' | 'image' | 'digest' | 'handle' | 'placeholder' | 'repeat' | 'pending' | 'failed';

/** How one attachment of one turn is shown. */
export interface ShownFile {
  turn: number;
  uploadId: string;
  form: Form;
  /** Its size on arrival, which an offload does not change. */
  tokens: number;
  digest?: Frozen;
  /** Which revision of a whole document is shown. OCR may add a later one while the cache is warm. */
  pages?: TextSize & { revision: string };
  /** The pictures of a short document's visual pages. */
  pictures?: PagePicture[];
}

/** The `index`th image of a turn. */
export interface ImagePosition {
  turn: number;
  index: number;
}

/** What stands for the turns that have left the prompt. */
export interface Compaction {
  summary?: Frozen;
  notes?: Frozen;
  pagesRead: PagesByUpload;
  oldestImage?: ImagePosition;
  /** A few characters for each of their messages' ids, so that an id can be ruled out without loading them. */
  idHashes?: string;
}

/** A library as the prompt's catalogue has it. */
export interface ListedLibrary {
  id: string;
  /** How many files were ready when the list was made. */
  files: number;
  /** The upload ids of those that are named. */
  listed: string[];
}

/** All that was decided about the prompt up to a turn. An edit restores it by going back to that turn. */
export interface Checkpoint {
  /** Of the model, the system prompt, the tools and the libraries. */
  fingerprint?: string;
  /** There is something to read, or may be: an upload, a library, compacted turns, or a tool's results. */
  hasDocuments?: boolean;
  files: ShownFile[];
  catalogue?: ListedLibrary[];
  /** The deleted uploads that the prompt already does without. One more changes it. */
  deletedUploads?: string[];
  /** Excerpts and tools' results of earlier turns have shrunk. */
  shrunkBefore: number;
  /** Up to this turn there are no images and no PDFs: the model refused them, or does not see. */
  textOnlyThrough?: number;
  /** Earlier turns are compacted. */
  keepFrom: number;
  compaction?: Compaction;
  notes: Notes;
}

export const FIRST_CHECKPOINT: Checkpoint = { files: [], shrunkBefore: 0, keepFrom: 1, notes: { through: 0 } };

export const fileKey = (turn: number, uploadId: string): string => `${turn}/${uploadId}`;

export const filesByKey = (files: readonly ShownFile[]): Map<string, ShownFile> =>
  new Map(files.map((file) => [fileKey(file.turn, file.uploadId), file]));

/** A checkpoint as a turn stores it: whole, or as what has changed since its parent's. */
export type SavedCheckpoint = { whole: Checkpoint } | { changes: Partial<Checkpoint> };

const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

const differences = (from: Checkpoint, to: Checkpoint) =>
  (Object.keys({ ...from, ...to }) as (keyof Checkpoint)[]).filter((key) => !isSame(from[key], to[key]));

export function restoreCheckpoint(parent: Checkpoint, saved: SavedCheckpoint): Checkpoint {
  if ('whole' in saved) return saved.whole;
  const { changes } = saved;
  const files = changes.files ? [...filesByKey([...parent.files, ...changes.files]).values()] : parent.files;
  return { ...parent, ...changes, files };
}

/**
 * Most turns change little, so most store little. A compaction is stored whole, since the turns before it are not
 * loaded again, and so is anything that a list of changes cannot say.
 */
export function saveCheckpoint(parent: Checkpoint, checkpoint: Checkpoint): SavedCheckpoint {
  const known = filesByKey(parent.files);
  const files = checkpoint.files.filter((file) => !isSame(file, known.get(fileKey(file.turn, file.uploadId))));
  const changed = differences(parent, checkpoint).map((key) => [key, key === 'files' ? files : checkpoint[key]]);
  const saved = { changes: Object.fromEntries(changed.filter(([, value]) => value !== undefined)) };
  const saysAll = differences(restoreCheckpoint(parent, saved), checkpoint).length === 0;
  return saysAll && parent.keepFrom === checkpoint.keepFrom ? saved : { whole: checkpoint };
}
