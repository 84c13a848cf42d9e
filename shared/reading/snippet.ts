import { oneLine } from '../documents/blocks.ts';

/** A place in a text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/** How far a cut moves to reach a space. Scripts without spaces are cut where the cut falls. */
const LONGEST_WORD = 20;

/** About `characters` of a text on one line, with the span in the middle. */
export function snippetAround(text: string, span: Span, characters: number): string {
  const margin = Math.max(0, characters - (span.end - span.start)) / 2;
  const from = Math.max(0, Math.floor(Math.min(span.start - margin, text.length - characters, span.start)));
  const to = Math.max(span.end, from + characters);
  const before = text.slice(from, span.start);
  const after = text.slice(span.end, to);
  const lead = from > 0 ? `…${before.replace(new RegExp(`^\\S{0,${LONGEST_WORD}}\\s+`), '')}` : before;
  const tail = to < text.length ? `${after.replace(new RegExp(`\\s\\S{0,${LONGEST_WORD}}$`), '').trimEnd()}…` : after;
  return oneLine(lead + shortened(text.slice(span.start, span.end), 2 * characters) + tail).toWellFormed();
}

/** The start of a text, on one line. */
export const preview = (text: string, characters: number): string =>
  snippetAround(text.trimStart(), { start: 0, end: 0 }, characters);

/** Both ends of a text that is too long. */
export function shortened(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const half = Math.floor((characters - 3) / 2);
  return `${text.slice(0, half)} … ${text.slice(-half)}`.toWellFormed();
}
