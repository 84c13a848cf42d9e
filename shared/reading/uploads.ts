import { bestMatches } from '../documents/collections.ts';
import type { ParsedDocument } from '../documents/types.ts';
import { element, escapeText } from '../text/markup.ts';
import { type Answer, counted, listing, uploadElement } from './answer.ts';
import { ReadError } from './read-error.ts';
import type { ReadInput } from './tool-spec.ts';
import { CONVERSATION_ID, type ReadContext, type Shelf, type ShelfEntry } from './types.ts';

export interface OpenUpload {
  uploadId: string;
  filename: string;
  document: ParsedDocument;
}

const CHOICES_IN_AN_ERROR = 10;

function entryElement({ uploadId, filename, status, format, pages, unit, error }: ShelfEntry): string {
  if (status === 'unopened') return element('upload', { upload_id: uploadId });
  return uploadElement(
    uploadId,
    filename,
    status === 'ready' ? { format, pages, unit } : { status, error: error?.message },
  );
}

export function listUploads(input: ReadInput, context: ReadContext): Answer {
  const items = context.shelf.entries;
  return listing({ head: [`${counted(items.length, 'upload')} in all.`], items, render: entryElement }, input, context);
}

function chooseFrom(entries: readonly ShelfEntry[], fault: string): ReadError {
  if (!entries.length) return new ReadError('There are no uploads. Ask the user to attach the file.');
  const more = entries.length > CHOICES_IN_AN_ERROR ? ['These are the newest. A call with {} lists all.'] : [];
  const choices = entries.slice(-CHOICES_IN_AN_ERROR).map(entryElement);
  return new ReadError([`${fault} Give one of these as upload_id:`, ...choices, ...more].join('\n'));
}

const looseName = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** The uploads that a name fits best. The model may have seen it escaped or sanitised, or leave off its extension. */
export function entriesNamed<Entry extends Pick<ShelfEntry, 'uploadId' | 'filename'>>(
  name: string,
  entries: readonly Entry[],
): Entry[] {
  const loose = looseName(name);
  return bestMatches(entries, [
    ({ uploadId }) => uploadId === name.trim().replace(/^upload:/, ''),
    ({ uploadId }) => escapeText(uploadId) === name || uploadId.normalize() === name.normalize(),
    ({ filename }) => filename === name || escapeText(filename) === name,
    ({ filename }) => looseName(filename) === loose,
    ({ filename }) => looseName(filename.replace(/\.\w+$/, '')) === loose,
  ]);
}

/** The ready upload with this id or file name, or else the only one that there is. */
export function findEntry(name: string | undefined, entries: readonly ShelfEntry[]): ShelfEntry {
  const named = name === undefined ? entries : entriesNamed(name, entries);
  const usable = named.filter(({ status }) => status !== 'failed');
  const [entry, ...others] = usable.length ? usable : named;
  if (!entry) throw chooseFrom(entries, 'No upload has that id or name; it may have been deleted.');
  if (others.length) throw chooseFrom(named, name ? 'Several uploads have that name.' : 'There are several uploads.');
  if (entry.status === 'ready') return entry;
  const advice = entry.status === 'failed' ? 'could not be read. Tell the user why' : 'is not ready. Try again shortly';
  throw new ReadError(`This upload ${advice}:\n${entryElement(entry)}`);
}

export async function openEntry({ uploadId, filename }: ShelfEntry, shelf: Shelf): Promise<OpenUpload> {
  return { uploadId, filename, document: await shelf.document(uploadId) };
}

export async function openUpload(name: string | undefined, shelf: Shelf): Promise<OpenUpload> {
  if (name !== CONVERSATION_ID || !shelf.conversation) return openEntry(findEntry(name, shelf.entries), shelf);
  const document = await shelf.conversation();
  if (!document) throw new ReadError('No turns have been compacted: the whole conversation is in front of you.');
  return { uploadId: CONVERSATION_ID, filename: CONVERSATION_ID, document };
}
