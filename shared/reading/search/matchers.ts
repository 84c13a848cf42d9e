import { DIGIT, kindAt, kindOf, LETTER, unitsOf } from './characters.ts';
import { compileNeedles, findNeedles } from './needles.ts';
import { isNumber, isVague, type PatternTerm, type PhraseTerm, stemOf, type Term, type WordTerm } from './terms.ts';
import { Vocabulary } from './vocabulary.ts';

// What counts as an occurrence of a term. It depends on one word alone, so a list of words can be searched like a page.

/** How well a word fits a term, in percent. One more marks the very form that was typed. */
export const GRADES = { sameForm: 101, full: 100, inflected: 90, part: 60, none: 0 };

/** `term` is its place in the list. */
export type OnMatch = (term: number, start: number, end: number, grade: number) => void;

/** Reports the occurrences of several terms in a folded text, those of each term in their order. */
export type Scanner = (text: string, found: OnMatch) => void;

/** Every occurrence has one of the needles in it, and with `atStart` at the start of a word. That word is then graded. */
interface WordMatcher {
  needles: string[];
  atStart: boolean;
  gradeOf(word: string): number;
}

/** The fewest letters of a compound's part. English has few compounds, and would find "rent" in "parent". */
const SHORTEST_PART = { english: 6, other: 4 };
const SHORTEST_STEM = 3;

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
    return GRADES.inflected;
  }
  const holds = (whole: string, part: string, least: number) =>
    part.length >= least && whole.includes(part.slice(0, Math.max(least, part.length - 2)));
  return holds(word, form, shortestPart) || holds(form, word, shortestPart + 1) ? GRADES.part : GRADES.none;
}

/** The grade of a word with the term's stem. */
function gradeByStem({ form, stem, prefix }: WordTerm, word: string): number {
  if (!word.startsWith(prefix) || stemOf(word) !== stem) return GRADES.none;
  return word === form ? GRADES.sameForm : GRADES.full;
}

/** Also finds inflected words and compounds, with no knowledge of the language. */
function looseMatcher(term: WordTerm, shortestPart: number): WordMatcher {
  const ways = [term.form, ...term.spellings].map((spelling) => {
    // Every word that is like it has these letters of its start.
    const first = spelling.slice(0, Math.min(Math.ceil(spelling.length / 2) + 1, shortestPart));
    // The last part of a compound may stand alone in the text.
    const isLong = spelling.length > 2 * shortestPart;
    return { spelling, needles: isLong ? [first, spelling.slice(-shortestPart - 1, -2)] : [first] };
  });
  function gradeOf(word: string): number {
    for (const { spelling, needles } of ways) {
      if (!needles.some((needle) => word.includes(needle))) continue;
      const grade = gradeByStem(term, word) || likeness(spelling, word, shortestPart);
      if (grade) return grade;
    }
    return GRADES.none;
  }
  // A word too short to be a compound's part is only found inflected.
  const atStart = ways.every(({ spelling }) => spelling.length < shortestPart);
  return { needles: [...new Set(ways.flatMap(({ needles }) => needles))], atStart, gradeOf };
}

export const mayBeQuoted = (term: Term): term is WordTerm =>
  term.kind === 'word' && term.form.length >= SHORTEST_PART.english && !isVague(term);

interface ScanOptions {
  /** Whether the text is in English, where words are matched by their stems. */
  english: boolean;
  /** The terms that are matched loosely even there. */
  quoted: readonly Term[];
  /** What stands before every word of the text, if anything does. It spares a look at the middles of words. */
  wordStart: string;
}

function matcherOf(term: WordTerm | PhraseTerm, { english, quoted }: Omit<ScanOptions, 'wordStart'>): WordMatcher {
  if (term.kind === 'phrase') {
    const gradeOf = (word: string) => (term.firstWords.includes(word) ? GRADES.full : GRADES.none);
    return { needles: term.firstWords, atStart: true, gradeOf };
  }
  if (english && quoted.includes(term)) return looseMatcher({ ...term, spellings: [] }, SHORTEST_PART.english);
  if (!english && term.form.length >= SHORTEST_STEM) return looseMatcher(term, SHORTEST_PART.other);
  return { needles: [term.prefix], atStart: true, gradeOf: (word) => gradeByStem(term, word) };
}

/** Whether any of these texts has the term. It stops at the first occurrence, which is usually near. */
export function occursIn(texts: readonly string[], term: WordTerm, english: boolean): boolean {
  const { needles, atStart, gradeOf } = matcherOf(term, { english, quoted: [] });
  const isLetter = (text: string, at: number) => at >= 0 && at < text.length && kindOf(text.charCodeAt(at)) === LETTER;
  function has(text: string, needle: string): boolean {
    for (let at = text.indexOf(needle), end = 0; at >= 0; at = text.indexOf(needle, end)) {
      let start = at;
      while (isLetter(text, start - 1)) start--;
      for (end = at + needle.length; isLetter(text, end); ) end++;
      if ((start === at || !atStart) && gradeOf(text.slice(start, end))) return true;
    }
    return false;
  }
  return texts.some((text) => needles.some((needle) => has(text, needle)));
}

/** The end of a sticky pattern's match at this place, or 0. */
export function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** The text that a scanner is reading. */
interface Reading {
  text: string;
  units: Uint16Array;
  found: OnMatch;
}

/** `inspect` reports the occurrence, if any, around a place where the needle stands. It gives how far it has looked. */
interface Probe {
  needle: string;
  term: number;
  inspect(reading: Reading, start: number, end: number): number;
}

function patternProbe(pattern: PatternTerm, term: number): Probe {
  const hasDigits = isNumber(pattern);
  function inspect({ text, units, found }: Reading, start: number, to: number): number {
    if (hasDigits && kindAt(units, start - 1) === DIGIT) return 0;
    // The needle is all there is to a word without case, unless something stands between its letters.
    const isWhole = !hasDigits && to - start === pattern.opening.length;
    const end = isWhole ? to : endOfMatch(pattern.pattern, text, start);
    if (end) found(term, start, end, GRADES.full);
    return end;
  }
  return { needle: pattern.opening, term, inspect };
}

function wordProbes({ needles, atStart, gradeOf }: WordMatcher, term: number, wordStart: string, seen: Vocabulary) {
  const before = atStart ? wordStart : '';
  const grades = new Map<number, number>();
  return needles.map((letters): Probe => {
    function inspect({ text, units, found }: Reading, from: number, to: number): number {
      let start = from + before.length;
      let end = to;
      if (end - start !== letters.length || (atStart && kindAt(units, start - 1) === LETTER)) return 0;
      while (kindAt(units, start - 1) === LETTER) start--;
      while (kindAt(units, end) === LETTER) end++;
      const word = seen.numberOf(units, start, end);
      let grade = grades.get(word);
      if (grade === undefined) {
        grade = gradeOf(text.slice(start, end));
        grades.set(word, grade);
      }
      if (grade) found(term, start, end, grade);
      return end;
    }
    return { needle: before + letters, term, inspect };
  });
}

/** `includes` looks for up to this many words, one after another, faster than the automaton does for all at once. */
const FEW_NEEDLES = 4;

/** Of a phrase it reports only the first word. */
export function createScanner(terms: readonly Term[], options: ScanOptions): Scanner {
  const seen = new Vocabulary();
  const probes = terms.flatMap((term, place) =>
    term.kind === 'pattern'
      ? patternProbe(term, place)
      : wordProbes(matcherOf(term, options), place, options.wordStart, seen),
  );
  const needles = compileNeedles(probes.map(({ needle }) => needle));
  /** How far the text has been looked at for each term, so that its occurrences do not overlap. */
  const reached = new Int32Array(terms.length);
  const isQuickToRuleOut = probes.length <= FEW_NEEDLES && terms.every(({ kind }) => kind !== 'pattern');
  return (text, found) => {
    if (!text || (isQuickToRuleOut && !probes.some(({ needle }) => text.includes(needle)))) return;
    const reading = { text, units: unitsOf(text), found };
    reached.fill(0);
    findNeedles(needles, reading.units, (needle, start, end) => {
      const probe = probes[needle];
      if (probe && start >= (reached[probe.term] ?? 0)) reached[probe.term] = probe.inspect(reading, start, end);
    });
  };
}
