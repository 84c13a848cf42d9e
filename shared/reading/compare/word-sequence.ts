import { UNSPACED } from '../search/characters.ts';
import { composed } from '../search/fold.ts';

/** A document as one run of words and signs, whatever its lines and pages were. */
export interface WordSequence {
  text: string;
  /** Where each page starts in `text`. */
  pageStarts: number[];
  words: string[];
  /** Where each word starts and ends in `text`. */
  starts: number[];
  ends: number[];
}

/** What only formats text. Before a number, a dash or an angle may be arithmetic, and counts. */
const LAYOUT = [
  /\]\([^()\s]{0,500}\)/, // a link's target
  /-{3,}|(?:\. ?){4,}|<br>/, // a rule, dot leaders, a break in a cell
  /[\p{Pd}>](?!\s{0,4}[\d=]|\.\d|[A-Z]{0,3}\p{Sc})/u, // a dash, a list item, a quotation
  /[|#*_`\\[\]•◦▪●·\ue000-\uf8ff]/, // Markdown's marks, and bullets
]
  .map(({ source }) => source)
  .join('|');

/** A character of a script without spaces is a word by itself. */
const LETTER = String.raw`[^\P{L}${UNSPACED}]`;

/** A hyphen may come from a line break, so a word is the same with and without one. */
const WORD = String.raw`${LETTER}(?:${LETTER}|\p{M}|[-‐‑\xad]\s{0,4}(?=${LETTER})){0,200}`;
const TOKENS = new RegExp(String.raw`(${LAYOUT})|${WORD}|\d+(?:[.,]\d+)*|[^\s\p{Cf}]`, 'gmu');

const plain = (word: string) =>
  word
    .replace(/(?<=.)[-‐‑\xad]\s*/g, '')
    .replace(/[‘’]/, "'")
    .replace(/[“”„]/, '"')
    .replace(/[\p{Pd}−]/u, '-');

/** With `keepsCells`, a table's bars count too, so that a value cannot move to an empty column unseen. */
export function wordSequenceOf(bodies: readonly string[], keepsCells: boolean): WordSequence {
  const pages = bodies.map((body) => `${composed(body).trim()}\n`);
  let length = 0;
  const pageStarts = pages.map((page) => {
    length += page.length;
    return length - page.length;
  });
  const sequence: WordSequence = { text: pages.join(''), pageStarts, words: [], starts: [], ends: [] };
  // One string for each distinct word, and not for each of its uses.
  const vocabulary = new Map<string, string>();
  for (const { 0: word, 1: layout, index } of sequence.text.matchAll(TOKENS)) {
    if (layout && !(keepsCells && layout === '|')) continue;
    const known = vocabulary.get(word) ?? plain(word);
    vocabulary.set(word, known);
    sequence.words.push(known);
    sequence.starts.push(index);
    sequence.ends.push(index + word.length);
  }
  return sequence;
}

export const pageAt = ({ pageStarts }: WordSequence, place: number): number =>
  pageStarts.findLastIndex((start) => start <= place) + 1;
