import { spread, sumOf } from '../../numbers.ts';
import {
  CASELESS,
  CASELESS_UNSPACED,
  DIGIT,
  kindAt,
  kindOf,
  LETTER,
  NUMBER_MARKS,
  OTHER,
  SPACE,
  unitsOf,
} from './characters.ts';
import { IntList } from './int-list.ts';
import type { OnMatch, Scanner } from './matchers.ts';
import { Vocabulary, WORD_START } from './vocabulary.ts';

// A document as a list of its distinct words, and its pages as numbers in that list. The list is a tenth as long as the
// text, and is all that a query has to read. A "word" here is any stretch that no occurrence reaches out of.

export interface WordIndex {
  /** Each word once, after a `WORD_START`. */
  vocabulary: string;
  /** Where each word's `WORD_START` is in the vocabulary, and where that ends. */
  bounds: Int32Array;
  /** The number of every word of the document, in the order of the text. */
  words: Int32Array;
  /** Where on its page each of those starts. */
  starts: Int32Array;
  /** How many of them there are up to the end of each page. */
  pageEnds: Int32Array;
}

const SAMPLE = { pages: 12, unspacedShare: 0.25 };

/** In Chinese or Thai a "word" is a whole clause, and the list would be as long as the text. */
export function isWorthIndexing(pages: readonly { folded: string }[]): boolean {
  let [all, unspaced] = [0, 0];
  for (const { folded } of spread(pages, SAMPLE.pages)) {
    all += folded.length;
    for (let at = 0; at < folded.length; at++) if (kindOf(folded.charCodeAt(at)) === CASELESS_UNSPACED) unspaced++;
  }
  return unspaced <= SAMPLE.unspacedShare * all;
}

const MARK_CODES = Array.from(NUMBER_MARKS, (mark) => mark.charCodeAt(0));

/** A number goes on past a mark between two digits, and a run of Chinese or Thai past any space. */
function endOfWord(text: Uint16Array, start: number, kind: number): number {
  let end = start + 1;
  if (kind === LETTER) {
    while (end < text.length && kindOf(text[end] ?? 0) === LETTER) end++;
  } else if (kind === DIGIT) {
    while (kindAt(text, end) === DIGIT || (kindAt(text, end + 1) === DIGIT && MARK_CODES.includes(text[end] ?? 0))) {
      end++;
    }
  } else {
    for (let isUnspaced = kind === CASELESS_UNSPACED; ; end++) {
      const next = kindAt(text, end);
      isUnspaced ||= next === CASELESS_UNSPACED;
      if (next !== CASELESS && next !== CASELESS_UNSPACED && !(isUnspaced && next === SPACE)) break;
    }
  }
  return end;
}

function addPage(text: Uint16Array, vocabulary: Vocabulary, words: IntList, starts: IntList): void {
  for (let at = 0; at < text.length; ) {
    const kind = kindOf(text[at] ?? 0);
    if (kind === SPACE || kind === OTHER) at++;
    else {
      const end = endOfWord(text, at, kind);
      words.push(vocabulary.numberOf(text, at, end));
      starts.push(at);
      at = end;
    }
  }
}

/** Real text has more, so the lists seldom have to grow. */
const CHARACTERS_PER_WORD = 5;

export function wordIndexOf(pages: readonly { folded: string }[]): WordIndex {
  const vocabulary = new Vocabulary();
  const expectedWords = sumOf(pages, ({ folded }) => folded.length) / CHARACTERS_PER_WORD;
  const [words, starts] = [new IntList(expectedWords), new IntList(expectedWords)];
  const pageEnds = Int32Array.from(pages, ({ folded }) => {
    addPage(unitsOf(folded), vocabulary, words, starts);
    return words.length;
  });
  return {
    vocabulary: vocabulary.toString(),
    bounds: vocabulary.bounds.toArray(),
    words: words.toArray(),
    starts: starts.toArray(),
    pageEnds,
  };
}

/** Where each of a match's numbers is in a list of matches. Its start and its end are counted within its word. */
const [WORD, TERM, START, END, GRADE, MATCH_SIZE] = [0, 1, 2, 3, 4, 5];

/** The matches in the vocabulary, word by word, and where each word's first one is. */
function matchesIn({ vocabulary, bounds }: WordIndex, scan: Scanner) {
  const matches = new IntList();
  const firsts = new Int32Array(bounds.length).fill(-1);
  let word = 0;
  scan(vocabulary, (term, start, end, grade) => {
    while ((bounds[word + 1] ?? 0) <= start) word++;
    if (firsts[word] === -1) firsts[word] = matches.length;
    const offset = (bounds[word] ?? 0) + WORD_START.length;
    matches.push(word);
    matches.push(term);
    matches.push(start - offset);
    matches.push(end - offset);
    matches.push(grade);
  });
  return { matches: matches.toArray(), firsts };
}

function report(
  { words, starts, pageEnds }: WordIndex,
  { matches, firsts }: ReturnType<typeof matchesIn>,
  page: number,
  found: OnMatch,
): void {
  const last = pageEnds[page] ?? 0;
  for (let at = page ? (pageEnds[page - 1] ?? 0) : 0; at < last; at++) {
    const word = words[at] ?? 0;
    let match = firsts[word] ?? -1;
    if (match < 0) continue;
    const start = starts[at] ?? 0;
    do {
      found(
        matches[match + TERM] ?? 0,
        start + (matches[match + START] ?? 0),
        start + (matches[match + END] ?? 0),
        matches[match + GRADE] ?? 0,
      );
      match += MATCH_SIZE;
    } while (match < matches.length && matches[match + WORD] === word);
  }
}

/** Gives a function that reports for a page exactly what `scan` would report for its text. */
export function scanIndex(index: WordIndex, scan: Scanner): (page: number, found: OnMatch) => void {
  const matches = matchesIn(index, scan);
  return (page, found) => report(index, matches, page, found);
}
