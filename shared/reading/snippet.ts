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

/** A line break, or a full stop that closes no abbreviation. */
const BREAKS = /\n|[.!?](?<=[\p{Ll}\d)%”"]{3}.) +(?=[\p{Lu}“"])|[。！？]/gu;

/** A shorter line that does not end its sentence is a title, a label or an item of a list. */
const WRAPPED_LINE = 45;

function isWrap(text: string, at: number): boolean {
  const next = text.charAt(at + 1);
  if ('\n|#•●*-'.includes(next)) return false;
  const line = text.slice(text.lastIndexOf('\n', at - 1) + 1, at).trimEnd();
  if (!line || line.startsWith('#') || line.startsWith('|')) return false;
  const last = line.slice(-1);
  if (/\p{Ll}/u.test(next)) return /[\p{L},.]/u.test(last) || !endsInFigures(line);
  if (/\p{Lo}/u.test(next)) return /[\p{Lo}\p{M}，、]/u.test(last) && line.length >= WRAPPED_LINE / 3;
  return line.length >= WRAPPED_LINE && /[\p{L},$]/u.test(last);
}

/** Whether a line ends in two or more figures, as a row does that the reader did not take for part of a table. */
const endsInFigures = (line: string) => /(?:(?:^| )[-($€£]*(?:\d[\d.,]*|—)[ %)$€£]*){2}$/.test(line.slice(-60));

/** The sentences of a text, and the lines of whatever is not prose. Together they are the whole text. */
export function sentencesIn(text: string): Span[] {
  const sentences: Span[] = [];
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(BREAKS)) {
    if (mark === '\n' && isWrap(text, index)) continue;
    sentences.push({ start, end: index + mark.length });
    start = index + mark.length;
  }
  return start < text.length ? [...sentences, { start, end: text.length }] : sentences;
}

/** How far from a match its sentence is looked for, and how far above a row its header. */
const REACH = { sentence: 600, header: 6000 };

/** A sentence this short is a title, and is quoted with what follows it. */
const TITLE_CHARACTERS = 40;

const TWO_YEARS = /\b(?:19|20)\d\d\b.*\b(?:19|20)\d\d\W*$/;

/** The first row of the table that a row stands in, or the line of years above a row of figures. */
function headerAbove(text: string, start: number, row: string): string | undefined {
  const lines = text
    .slice(Math.max(0, start - REACH.header), start)
    .split('\n')
    .slice(0, -1);
  if (row.startsWith('|')) return lines[lines.findLastIndex((line) => !line.startsWith('|')) + 1];
  return TWO_YEARS.test(row) ? undefined : lines.findLast((line) => TWO_YEARS.test(line));
}

/** A sentence may be this many times the room that it was given before it is cut. */
const SLACK = 1.75;

/** Too long a sentence is cut before the match more than after it, since a figure follows the words that name it. */
function cutSentence(text: string, { start, end }: Span, characters: number): string {
  if (text.trim().length <= SLACK * characters) return oneLine(text).toWellFormed();
  const reach = Math.min(text.length, Math.max(end, start + Math.floor(0.7 * characters)));
  const figure = /^[^\d.;]{0,40}\d[\d.,]*\S*(?: \p{L}+)?|^\S{0,20}/u.exec(text.slice(reach, reach + 80))?.[0] ?? '';
  return snippetAround(
    text.trimEnd(),
    { start, end: Math.min(text.trimEnd().length, reach + figure.length) },
    characters,
  );
}

/** The whole sentence that a span stands in, or its whole row under the table's header, within about `characters`. */
export function quoteAround(page: string, span: Span, characters: number): string {
  const from = Math.max(0, span.start - REACH.sentence);
  const text = page.slice(from, span.end + REACH.sentence);
  const match = { start: span.start - from, end: span.end - from };
  const [first, ...later] = sentencesIn(text).filter(({ end }) => end > match.start);
  if (!first) return '';
  const lineStart = text.lastIndexOf('\n', Math.max(0, first.start - 1)) + 1;
  const line = text.slice(lineStart).split('\n', 1)[0] ?? '';
  const isRow = line.startsWith('|') || endsInFigures(line);
  const start = isRow ? Math.min(lineStart, first.start) : first.start;
  let end = isRow ? Math.max(first.end, lineStart + line.length) : first.end;
  for (const next of later) {
    const isTitle = !isRow && end - start < TITLE_CHARACTERS && !/[.!?。！？]\s*$/.test(text.slice(start, end));
    if (next.start < match.end || isTitle) end = Math.max(end, next.end);
  }
  // A row that is cut can no longer be read against its header, so both have more room.
  const room = isRow ? 2 * characters : characters;
  const quote = cutSentence(text.slice(start, end), { start: match.start - start, end: match.end - start }, room);
  const header = isRow ? headerAbove(page, from + start, line) : undefined;
  return header ? `${preview(header, SLACK * room)}\n${quote}` : quote;
}
