import { oncePerObject } from '../../documents/collections.ts';
import { sumOf } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import type { FoldedText, SearchText } from './fold.ts';
import { enlarged } from './int-list.ts';
import { createScanner, endOfMatch, GRADES, mayBeQuoted, type OnMatch, occursIn, type Scanner } from './matchers.ts';
import type { Term } from './terms.ts';
import { WORD_START } from './vocabulary.ts';
import { isWorthIndexing, scanIndex, wordIndexOf } from './word-index.ts';

// Where the terms of a query stand, one page at a time.

/** The occurrences of one term in one text, in their order. The next text's take their place. */
export class Occurrences {
  /** The start, the end and the grade of each. */
  #values = new Int32Array(3 * 8);
  count = 0;
  bestGrade = 0;
  gradeSum = 0;
  /** Whether the term stands there just as it was typed. */
  hasSameForm = false;

  add(start: number, end: number, found: number): void {
    const grade = Math.min(found, GRADES.full);
    const at = 3 * this.count++;
    if (at === this.#values.length) this.#values = enlarged(this.#values);
    this.#values[at] = start;
    this.#values[at + 1] = end;
    this.#values[at + 2] = grade;
    this.bestGrade = Math.max(this.bestGrade, grade);
    this.gradeSum += grade;
    this.hasSameForm ||= found === GRADES.sameForm;
  }

  clear(): void {
    this.count = this.bestGrade = this.gradeSum = 0;
    this.hasSameForm = false;
  }

  start(index: number): number {
    return this.#values[3 * index] ?? 0;
  }

  end(index: number): number {
    return this.#values[3 * index + 1] ?? 0;
  }

  grade(index: number): number {
    return this.#values[3 * index + 2] ?? 0;
  }

  list(): (Span & { grade: number })[] {
    const all = [];
    for (let at = 0; at < this.count; at++)
      all.push({ start: this.start(at), end: this.end(at), grade: this.grade(at) });
    return all;
  }
}

export interface FoundTerm {
  term: Term;
  inText: Occurrences;
  inHeadings: Occurrences;
}

type Document = readonly SearchText[];

/** Up to here, reading all the text takes a few tens of milliseconds, and making the indexes would take several times that. */
const MOST_CHARACTERS_UNINDEXED = 5e6;

const isLarge = (documents: readonly Document[]) =>
  sumOf(documents, (pages) => sumOf(pages, ({ folded }) => folded.length)) > MOST_CHARACTERS_UNINDEXED;

const isEnglish = ([first]: Document) => first?.english ?? false;

const indexOf = oncePerObject((pages: Document) => isWorthIndexing(pages) && wordIndexOf(pages));

/** The scanners for a page's text and for an index's list of words, each made when it is first needed. */
function scannersFor(terms: readonly Term[], quoted: readonly Term[]) {
  const scanners = new Map<string, Scanner>();
  return (pages: Document, wordStart = ''): Scanner => {
    const english = isEnglish(pages);
    const key = `${english}${wordStart}`;
    const scanner = scanners.get(key) ?? createScanner(terms, { english, quoted, wordStart });
    scanners.set(key, scanner);
    return scanner;
  };
}

/** An English document may quote another language, so a word that it seems to lack is matched as in that language. */
function quotedOf(terms: readonly Term[], documents: readonly Document[], usesIndex: boolean): Term[] {
  if (!documents.some(isEnglish)) return [];
  const sources = documents.map((pages) => {
    const index = usesIndex && indexOf(pages);
    return { texts: index ? [index.vocabulary] : pages.map(({ folded }) => folded), english: isEnglish(pages) };
  });
  return terms
    .filter(mayBeQuoted)
    .filter((term) => !sources.some(({ texts, english }) => occursIn(texts, term, english)));
}

/** Of the places where a phrase's first word stands, keeps those where all of it does. */
function confirmPhrase(term: Term, found: Occurrences, text: FoldedText): void {
  if (term.kind !== 'phrase' || !found.count) return;
  const firstWords = found.list();
  found.clear();
  let reached = 0;
  for (const { start } of firstWords) {
    const end = start >= reached && endOfMatch(term.pattern, term.cased ? text.cased : text.folded, start);
    if (!end) continue;
    found.add(start, end, GRADES.full);
    reached = end;
  }
}

export interface TermSearch {
  /** Goes through the pages of all the documents in their order. `found` has each term's occurrences on the page. */
  forEachPage(visit: (page: SearchText, index: number, found: readonly FoundTerm[]) => void): void;
  /** The same for one page. */
  on(page: SearchText): readonly FoundTerm[];
}

/** The result is the same with and without the documents' indexes, which are made when a large search first needs them. */
export function searchFor(
  terms: readonly Term[],
  documents: readonly Document[],
  usesIndex = isLarge(documents),
): TermSearch {
  const scannerFor = scannersFor(terms, quotedOf(terms, documents, usesIndex));
  const found = Array.from(terms, (term) => ({ term, inText: new Occurrences(), inHeadings: new Occurrences() }));
  const phrases = found.filter(({ term }) => term.kind === 'phrase');
  const addToText: OnMatch = (term, start, end, grade) => found[term]?.inText.add(start, end, grade);
  const addToHeadings: OnMatch = (term, start, end, grade) => found[term]?.inHeadings.add(start, end, grade);

  function read(page: SearchText, scan: Scanner, scanText: () => void): FoundTerm[] {
    for (const { inText, inHeadings } of found) {
      inText.clear();
      inHeadings.clear();
    }
    scanText();
    scan(page.headings.folded, addToHeadings);
    for (const { term, inText, inHeadings } of phrases) {
      confirmPhrase(term, inText, page);
      confirmPhrase(term, inHeadings, page.headings);
    }
    return found;
  }

  return {
    forEachPage(visit) {
      let passed = 0;
      for (const document of documents) {
        const scan = scannerFor(document);
        const index = usesIndex && indexOf(document);
        const scanPage = index && scanIndex(index, scannerFor(document, WORD_START));
        document.forEach((page, number) => {
          visit(
            page,
            passed++,
            read(page, scan, () => (scanPage ? scanPage(number, addToText) : scan(page.folded, addToText))),
          );
        });
      }
    },
    on(page) {
      const scan = scannerFor([page]);
      return read(page, scan, () => scan(page.folded, addToText));
    },
  };
}
