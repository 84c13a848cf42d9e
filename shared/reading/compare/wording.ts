import { composed } from '../search/fold.ts';

/** A document as one run of words and signs, whatever its lines and pages were. */
export interface Wording {
  text: string;
  /** Where each page starts in `text`. */
  pageStarts: number[];
  words: string[];
  /** Where each word starts in `text`. */
  starts: number[];
}

/** What only formats text: Markdown's marks, link targets, bullets, rules and dot leaders. */
const LAYOUT = String.raw`\]\([^()\s]{0,500}\)|^[ \t]*[-+>][ \t]|-{3,}|(?:\. ?){4,}|<br>|[|#*_\x60\\[\]•◦▪●·\p{Co}]`;

/** A line may break after any character of these scripts, so each is a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`[^\P{L}${UNSPACED}]`;

/** A hyphen may come from a line break, so a word is the same with and without one. */
const WORD = String.raw`${LETTER}(?:${LETTER}|\p{M}|[-‐‑\xad]\s{0,4}(?=${LETTER})){0,200}`;
const TOKENS = new RegExp(String.raw`(${LAYOUT})|${WORD}|\d+(?:[.,]\d+)*|[^\s\p{Cf}]`, 'gmu');

const plain = (word: string) =>
  /^\w+$/.test(word)
    ? word
    : word
        .replace(/(?<=.)[-‐‑\xad]\s*/g, '')
        .replace(/[‘’]/, "'")
        .replace(/[“”„]/, '"')
        .replace(/[\p{Pd}−]/u, '-');

export function wordingOf(bodies: readonly string[]): Wording {
  const pages = bodies.map((body) => `${composed(body).trim()}\n`);
  let length = 0;
  const pageStarts = pages.map((page) => {
    length += page.length;
    return length - page.length;
  });
  const wording: Wording = { text: pages.join(''), pageStarts, words: [], starts: [] };
  for (const { 0: word, 1: layout, index } of wording.text.matchAll(TOKENS)) {
    if (layout) continue;
    wording.words.push(plain(word));
    wording.starts.push(index);
  }
  return wording;
}
