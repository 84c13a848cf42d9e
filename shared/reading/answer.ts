import { element } from '../text/markup.ts';
import { fits, type Load, roomAfter, textLoad } from '../text/room.ts';
import { ReadError } from './read-error.ts';
import type { ReadInput } from './tool-spec.ts';
import type { PagesByUpload, ReadBlock, ReadContext, ReadProfile } from './types.ts';

/** What one mode of document_read gives. Whatever it shows of an upload must come with that upload's id. */
export interface Answer {
  blocks: ReadBlock[];
  pages?: PagesByUpload;
}

export const MOST_TEXT_BYTES = 48_000;

/** Kept free for the lines that close a result. */
const CLOSING = { tokens: 150, bytes: 600 };

export const NO_ROOM = 'This turn has no room to read more. Answer from what you have, and say what you did not read.';

export const textBlock = (lines: readonly (string | undefined)[]): ReadBlock => ({
  kind: 'text',
  text: lines.filter(Boolean).join('\n'),
});

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

/** A call as the model should write it. JSON's own escapes keep it exact, and keep it from being markup. */
export const callOf = (input: ReadInput): string =>
  JSON.stringify(input).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');

export const uploadElement = (uploadId: string, name: string, attributes = {}): string =>
  element('upload', { upload_id: uploadId, name, ...attributes });

/** The room of one result, used up as the result is put together. */
export class Budget {
  #room: Load;
  #textBytes = MOST_TEXT_BYTES;
  readonly #profile: ReadProfile;

  constructor({ room, profile }: ReadContext) {
    this.#room = roomAfter(room, textLoad(CLOSING, profile));
    this.#profile = profile;
  }

  get room(): Load {
    return this.#room;
  }

  takeText(text: string): boolean {
    const load = textLoad(`${text}\n`, this.#profile);
    if (load.bytes > this.#textBytes || !this.take(load)) return false;
    this.#textBytes -= load.bytes;
    return true;
  }

  take(load: Load): boolean {
    if (!fits(load, this.#room)) return false;
    this.#room = roomAfter(this.#room, load);
    return true;
  }
}

export interface Listing<Item> {
  /** The lines above the items, in every part of the result. */
  head: readonly (string | undefined)[];
  items: readonly Item[];
  /** How many items there are, where `items` holds only the first. */
  total?: number;
  render(item: Item): string;
  /** How many items one result shows at most. */
  most?: number;
}

/** As many items from `offset` onward as there is room for, and the call that gives the next ones. */
export function listing<Item>(list: Listing<Item>, input: ReadInput, context: ReadContext): Answer {
  const { head, items, render, most = items.length, total = items.length } = list;
  const { offset = 0 } = input;
  if (offset > 0 && offset >= total) {
    throw new ReadError(`offset is past the end: there are ${total} in all. Leave it out to start again.`);
  }
  const nextCall = (next: number) => `${total - next} more: ${callOf({ ...input, offset: next })}`;
  const budget = new Budget(context);
  if (!budget.takeText([...head, nextCall(offset)].join('\n'))) throw new ReadError(NO_ROOM);

  const lines: string[] = [];
  for (const item of items.slice(offset, offset + most)) {
    const line = render(item);
    if (!budget.takeText(line)) break;
    lines.push(line);
  }
  if (total && !lines.length) throw new ReadError(NO_ROOM);
  const next = offset + lines.length;
  return { blocks: [textBlock([...head, ...lines, next < total ? `Cut. ${nextCall(next)}` : undefined])] };
}
