import type { Span } from '../snippet.ts';
import type { FoldedText, SearchText } from './fold.ts';
import { isVague, type PatternTerm, stemOf, type Term, type WordTerm } from './terms.ts';
import { mayHaveWordStart } from './word-starts.ts';

// Where a term stands in a text. The search looks only where the term's first letters are, so it needs no index.

export interface Occurrence extends Span {
  /** 1 for a form of the term, and less for a word that is only like it. */
  strength: number;
}

/** The occurrences of one term in a text, in their order. */
export type Finder = (text: FoldedText, english: boolean) => readonly Occurrence[];

const NONE: readonly Occurrence[] = [];

/** A word with another ending, and a word that has the term as one of its parts or is a part of the term. */
const STRENGTH = { inflected: 0.9, part: 0.6 };

/** The fewest letters of a compound's part. English has few compounds, and would find "rent" in "parent". */
const SHORTEST_PART = { english: 6, other: 4 };
const SHORTEST_STEM = 3;

const SHORT_LINE = { letters: 35, reach: 120 };

const CASED_LETTER = /[\p{Ll}\p{Lu}]/u;

const isLetter = (code: number) =>
  code < 0x80 ? code >= 0x61 && code <= 0x7a : CASED_LETTER.test(String.fromCharCode(code));

/** Whether the line around a place has few letters, whatever figures it has. */
export function isOnShortLine(text: string, at: number): boolean {
  let letters = 0;
  for (const step of [-1, 1]) {
    for (let index = step < 0 ? at - 1 : at; index >= 0 && index < text.length && text[index] !== '\n'; index += step) {
      if (isLetter(text.charCodeAt(index))) letters++;
      if (letters >= SHORT_LINE.letters || Math.abs(index - at) > SHORT_LINE.reach) return false;
    }
  }
  return true;
}

function wordAround(text: string, at: number): Span {
  let [start, end] = [at, at];
  while (start > 0 && isLetter(text.charCodeAt(start - 1))) start--;
  while (end < text.length && isLetter(text.charCodeAt(end))) end++;
  return { start, end };
}

/** The letters of the Latin alphabet, from the most common to the rarest. */
const BY_FREQUENCY = 'etanoirslcdhupmfgybvwkxqjz';

/** V8 builds a table on every search for more letters than this, which costs more than it saves on one page. */
const LONGEST_TAIL = 6;

/** `indexOf` stops at every copy of its first letter, so looking for "venue" is several times as fast as for "revenue". */
function rarestLetterIn(letters: string): number {
  const rarities = Array.from(letters, (letter) => BY_FREQUENCY.indexOf(letter));
  return Math.max(0, rarities.indexOf(Math.max(...rarities.slice(0, -1))));
}

/** The words that hold `letters`, and to which `strengthOf` gives any strength. It is asked once for each word. */
function wordsWith(letters: string, strengthOf: (word: string) => number, { atStart = false } = {}): Finder {
  const known = new Map<string, number>();
  const first = letters.charCodeAt(0);
  const skipped = rarestLetterIn(letters);
  const tail = letters.slice(skipped, skipped + LONGEST_TAIL);
  return ({ folded, wordStarts }) => {
    if (atStart && wordStarts && !mayHaveWordStart(wordStarts, letters)) return NONE;
    let found: Occurrence[] | undefined;
    for (let hit = folded.indexOf(tail, skipped); hit >= 0; hit = folded.indexOf(tail, hit + 1)) {
      const at = hit - skipped;
      if (folded.charCodeAt(at) !== first || !folded.startsWith(letters, at)) continue;
      if (atStart && at > 0 && isLetter(folded.charCodeAt(at - 1))) continue;
      const { start, end } = wordAround(folded, at);
      const word = folded.slice(start, end);
      let strength = known.get(word);
      if (strength === undefined) {
        strength = strengthOf(word);
        known.set(word, strength);
      }
      if (strength) {
        found ??= [];
        found.push({ start, end, strength });
      }
      hit = Math.max(hit, end);
    }
    return found ?? NONE;
  };
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** How alike two words are in any language that inflects at the end. The longer a stem, the longer its endings may be. */
function likeness(form: string, word: string, shortestPart: number): number {
  const shared = sharedStart(form, word);
  const ending = Math.min(shared - 2, 4);
  if (shared >= SHORTEST_STEM && form.length - shared <= ending && word.length - shared <= ending + 1) {
    return STRENGTH.inflected;
  }
  const holds = (whole: string, part: string, least: number) =>
    part.length >= least && whole.includes(part.slice(0, Math.max(least, part.length - 2)));
  return holds(word, form, shortestPart) || holds(form, word, shortestPart + 1) ? STRENGTH.part : 0;
}

/** Also finds inflected words and compounds, with no knowledge of the language. */
function looseFinder({ form, stem, prefix, spellings }: WordTerm, shortestPart: number): Finder {
  const finders = [form, ...spellings].flatMap((spelling) => {
    const strengthOf = (word: string) =>
      word.startsWith(prefix) && stemOf(word) === stem ? 1 : likeness(spelling, word, shortestPart);
    // Every word that is like it has these letters of its start.
    const first = wordsWith(spelling.slice(0, Math.min(Math.ceil(spelling.length / 2) + 1, shortestPart)), strengthOf);
    // The last part of a compound may stand alone in the text.
    const isLong = spelling.length > 2 * shortestPart;
    return isLong ? [first, wordsWith(spelling.slice(-shortestPart - 1, -2), strengthOf)] : [first];
  });
  return (text, english) => {
    const lists = finders.map((find) => find(text, english)).filter(({ length }) => length);
    if (lists.length < 2) return lists[0] ?? NONE;
    const found = lists.flat().sort((a, b) => a.start - b.start);
    return found.filter(({ start }, index) => start !== found[index - 1]?.start);
  };
}

function patternFinder({ pattern, cased }: PatternTerm): Finder {
  return (text) => {
    const searched = cased ? text.cased : text.folded;
    let found: Occurrence[] | undefined;
    for (let match = pattern.exec(searched); match; match = pattern.exec(searched)) {
      found ??= [];
      found.push({ start: match.index, end: pattern.lastIndex, strength: 1 });
    }
    return found ?? NONE;
  };
}

/** The occurrences of a term on each page, and the finder that gave them. */
export function searchFor(term: Term, pages: readonly SearchText[]) {
  const searchWith = (find: Finder) => ({ find, found: pages.map((page) => find(page, page.english)) });
  if (term.kind === 'pattern') return searchWith(patternFinder(term));
  const stemmed = wordsWith(term.prefix, (word) => Number(stemOf(word) === term.stem), { atStart: true });
  if (term.form.length < SHORTEST_STEM) return searchWith(stemmed);
  const loose = looseFinder(term, SHORTEST_PART.other);
  const orLoose =
    (inEnglish: Finder): Finder =>
    (text, english) =>
      (english ? inEnglish : loose)(text, english);
  const result = searchWith(orLoose(stemmed));
  // An English document may quote another language, so a word that it seems to lack is looked for once more.
  const isMissing =
    term.form.length >= SHORTEST_PART.english && !isVague(term) && result.found.every(({ length }) => !length);
  return isMissing ? searchWith(orLoose(looseFinder({ ...term, spellings: [] }, SHORTEST_PART.english))) : result;
}
