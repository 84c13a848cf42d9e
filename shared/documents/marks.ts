// The marks that every format uses for what is cancelled, pending, pointed out, hidden or ticked.
// A mark inside a sentence has no letters, so that the sentence can still be searched for and quoted.
import { aside, type Block, oneLine } from './blocks.ts';

const LONGEST_PASSAGE = 160;

/** Each line is marked by itself, and spaces stay outside the mark, as Markdown needs. */
const between = (open: string, close: string) => (text: string) =>
  text.replace(/\S(?:.*\S)?/g, (line) => open + line + close);

export const struckOut = between('~~', '~~');
export const highlighted = between('==', '==');
/** Text that a tracked change adds. */
export const inserted = between('{++', '++}');

/** Whether anything dark lies under white letters is not known, so they are not called hidden. */
export const inWhite = between('[White text: ', ']');

export const tickBox = (isTicked: boolean) => (isTicked ? '☒' : '☐');

/** Stands before what the file holds but does not show: "[Hidden row]". */
export const hiddenMark = (what: 'row' | 'column' | 'sheet' | 'slide' | 'shape') => `[Hidden ${what}]`;

export const hiddenText = (text: string): Block[] => aside('Hidden text', text);

/** A passage as a note quotes it: whole, or by its start and its end. */
export function quoted(passage: string): string {
  const line = oneLine(passage);
  const half = LONGEST_PASSAGE / 2;
  return `"${line.length <= LONGEST_PASSAGE ? line : `${line.slice(0, half)}…${line.slice(-half)}`.toWellFormed()}"`;
}

const by = (author: string | undefined) => (author?.trim() ? ` by ${oneLine(author)}` : '');

/** `[Comment by Ada on "30 days": Too short?]`. `on` is a `quoted` passage, or a place such as a cell. */
export const comment = (author: string | undefined, text: string, on?: string): Block[] =>
  aside(`Comment${by(author)}${on ? ` on ${on}` : ''}`, text);

/** `[Tracked change by Ada, not yet accepted: within ~~30~~{++75++} days]`. */
export const trackedChange = (author: string | undefined, change: string): Block[] =>
  aside(`Tracked change${by(author)}, not yet accepted`, change);

/** `[Link: this form → https://…]`, unless the text spells the address out. */
export function linkNote(text: string, address: string | undefined): Block[] {
  if (!address || text.includes(address.replace(/^(?:mailto:|tel:|https?:\/\/)|\/$/g, ''))) return [];
  return aside('Link', text.trim() ? `${quoted(text).slice(1, -1)} → ${address}` : address);
}
