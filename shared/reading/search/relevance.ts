import { sumOf } from '../../numbers.ts';
import { type Span, sentencesIn } from '../snippet.ts';
import type { SearchText } from './fold.ts';
import { GRADES } from './matchers.ts';
import { type FoundTerm, type Occurrences, searchFor } from './occurrences.ts';
import { shortLinesOf } from './short-lines.ts';
import { isNumber, type Term, type WeightedTerm } from './terms.ts';

/** BM25's usual constants: how soon repeats stop counting, and how much a long page is discounted. */
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

/** Beside a term in the running text, which counts 1. A short line is a title or the label of a table's row. */
const WEIGHTS = { pair: 0.4, heading: 0.7, shortLine: 0.4, sameForm: 0.4, top: 0.2 };
const TOP_CHARACTERS = 200;

/** No page has all of a long message, so the weight of this many of its terms counts as all of it. */
const FULL_TERMS = 7;

/** Two terms that follow each other in the query are a pair wherever they stand this close. */
const PAIR_CHARACTERS = 25;

const PASSAGE_CHARACTERS = 100;
const MOST_IN_PASSAGE = 20;
const PASSAGE_LIFT = { figure: 1.2, meaning: 1.3 };

/** An occurrence of the term at this place in the query. */
interface WeightedMatch extends Span {
  term: number;
  weight: number;
}

export interface Relevance {
  /** One for each page; 0 where it has no term. */
  scores: Float64Array;
  /** For each page, the share of the query's weight that it has. */
  coverages: Float64Array;
  /** Where `sought` stands, by the index of each page that has it. */
  places: Map<number, Span[]>;
  /** Where the page at this index has the most of the query. `near` is its passage that is nearest in meaning. */
  passageOf(index: number, near?: Span): Span | undefined;
}

const rarityOf = (pagesWithTerm: number, pages: number) =>
  Math.log(1 + (pages - pagesWithTerm + 0.5) / (pagesWithTerm + 0.5));

const saturated = (count: number, damping: number) => (count * (SATURATION + 1)) / (count + damping);

/** Each term counts once. */
const weightOf = (found: readonly WeightedMatch[]) =>
  sumOf(new Map(found.map(({ term, weight }) => [term, weight])).values(), (weight) => weight);

/** How many of the first occurrences have one of the second close by, on either side. */
function pairsOf(first: Occurrences, second: Occurrences): number {
  let pairs = 0;
  for (let at = 0, next = 0; at < first.count && next < second.count; at++) {
    while (next < second.count && second.end(next) < first.start(at) - PAIR_CHARACTERS) next++;
    if (next < second.count && second.start(next) <= first.end(at) + PAIR_CHARACTERS) pairs++;
  }
  return pairs;
}

/** The grade of the first occurrence that is on a short line. Starts and ends take turns in `bounds`. */
function gradeOnShortLine(found: Occurrences, bounds: readonly number[]): number {
  for (let at = 0, bound = 0; at < found.count && bound < bounds.length; at++) {
    while (bound < bounds.length && (bounds[bound] ?? 0) <= found.start(at)) bound++;
    if (bound % 2) return found.grade(at);
  }
  return 0;
}

/** 1 for a form of the term, and less for a word that is only like it. */
const strengthOf = (grade: number) => grade * (1 / GRADES.full);

/** What one term has on each page. Its weight depends on all of them, so the scores are added up afterwards. */
class Tally {
  readonly term: WeightedTerm;
  readonly #isWord: boolean;
  readonly #grades: Uint8Array;
  readonly #worths: Float64Array;
  /** Of its pairs with the next term. */
  readonly #pairWorths: Float64Array;
  #pagesWithTerm = 0;
  #pagesWithPair = 0;

  constructor(term: WeightedTerm, pages: number) {
    this.term = term;
    this.#isWord = term.kind === 'word';
    this.#grades = new Uint8Array(pages);
    this.#worths = new Float64Array(pages);
    this.#pairWorths = new Float64Array(pages);
  }

  /** Occurrences are worth something by their number, and by how they stand out. */
  add(page: number, { inText, inHeadings }: FoundTerm, pairs: number, shortLines: number[], damping: number): void {
    const prominence =
      WEIGHTS.heading * strengthOf(inHeadings.bestGrade) +
      WEIGHTS.top * Number(inText.start(0) < TOP_CHARACTERS) +
      WEIGHTS.shortLine * strengthOf(this.#isWord ? gradeOnShortLine(inText, shortLines) : 0) +
      WEIGHTS.sameForm * Number(inText.hasSameForm);
    this.#grades[page] = inText.bestGrade;
    this.#worths[page] = strengthOf(inText.bestGrade) * saturated(strengthOf(inText.gradeSum), damping) + prominence;
    this.#pairWorths[page] = saturated(pairs, damping);
    this.#pagesWithTerm += strengthOf(inText.bestGrade);
    this.#pagesWithPair += Number(pairs > 0);
  }

  get weight(): number {
    return this.term.weight * rarityOf(this.#pagesWithTerm, this.#grades.length);
  }

  /** A number that no page has is more often pasted data, or a year, than the subject. */
  get isOfSubject(): boolean {
    return !isNumber(this.term) || this.#pagesWithTerm > 0;
  }

  addTo(scores: Float64Array, coverages: Float64Array, nextTermWeight: number, fullWeight: number): void {
    const { weight } = this;
    const pairWeight =
      WEIGHTS.pair * Math.min(this.term.weight, nextTermWeight) * rarityOf(this.#pagesWithPair, scores.length);
    for (let page = 0; page < scores.length; page++) {
      const grade = this.#grades[page];
      if (!grade) continue;
      scores[page] =
        (scores[page] ?? 0) + weight * (this.#worths[page] ?? 0) + pairWeight * (this.#pairWorths[page] ?? 0);
      coverages[page] = Math.min(1, (coverages[page] ?? 0) + (weight * strengthOf(grade)) / fullWeight);
    }
  }
}

/** The stretch of at most `PASSAGE_CHARACTERS` that has the greatest weight of distinct terms. */
function densestOf(found: readonly WeightedMatch[]): Span & { weight: number } {
  let best = { start: 0, end: 0, weight: 0 };
  for (const [index, { start, end }] of found.entries()) {
    const within = found
      .slice(index, index + MOST_IN_PASSAGE)
      .filter((other) => other.end <= start + PASSAGE_CHARACTERS);
    const weight = weightOf(within);
    if (weight > best.weight || !index) best = { start, end: within.at(-1)?.end ?? end, weight };
  }
  return best;
}

/** The match in the sentence or row that has the most of the query. A figure, or nearness in meaning, decides a close call. */
function bestPassage({ cased }: SearchText, found: WeightedMatch[], near?: Span): Span | undefined {
  found.sort((a, b) => a.start - b.start);
  let best: { inside: WeightedMatch[]; weight: number } | undefined;
  let next = 0;
  let header: WeightedMatch[] | undefined;
  for (const { start, end } of found.length ? sentencesIn(cased) : []) {
    const first = next;
    while ((found[next]?.start ?? Infinity) < end) next++;
    const inside = found.slice(first, next);
    // A row is shown under its table's first row, so it has that row's terms too.
    if (!start || cased[start - 1] === '\n') header = cased[start] === '|' ? (header ?? inside) : undefined;
    if (inside.length === 0) continue;
    const hasFigure = /\d/.test(cased.slice(start, end));
    const isNear = near && start < near.end && end > near.start;
    const weight =
      weightOf([...(header ?? []), ...inside]) *
      (hasFigure ? PASSAGE_LIFT.figure : 1) *
      (isNear ? PASSAGE_LIFT.meaning : 1);
    if (!best || weight > best.weight) best = { inside, weight };
  }
  return best && densestOf(best.inside);
}

/** BM25 over terms and pairs of terms, with more for a term that stands out on its page. `sought` is only looked for. */
export function relevanceOf(
  terms: readonly WeightedTerm[],
  documents: readonly (readonly SearchText[])[],
  sought: Term,
): Relevance {
  const pages = documents.flat();
  const averageLength = sumOf(pages, ({ folded }) => folded.length) / pages.length;
  const search = searchFor([...terms, sought], documents);
  const tallies = Array.from(terms, (term) => new Tally(term, pages.length));
  const places = new Map<number, Span[]>();
  search.forEachPage((page, index, found) => {
    const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * page.folded.length) / averageLength);
    let shortLines: number[] | undefined;
    for (let place = 0; place < tallies.length; place++) {
      const tally = tallies[place];
      const here = found[place];
      if (!tally || !here?.inText.count) continue;
      shortLines ??= shortLinesOf(page);
      const next = found[place + 1];
      tally.add(index, here, next ? pairsOf(here.inText, next.inText) : 0, shortLines, damping);
    }
    const last = found[terms.length]?.inText;
    if (last?.count) places.set(index, last.list());
  });

  const weights = tallies.flatMap(({ weight, isOfSubject }) => (isOfSubject ? weight : [])).sort((a, b) => b - a);
  const fullWeight = sumOf(weights.slice(0, FULL_TERMS), (weight) => weight);
  const scores = new Float64Array(pages.length);
  const coverages = new Float64Array(pages.length);
  tallies.forEach((tally, place) => {
    tally.addTo(scores, coverages, terms[place + 1]?.weight ?? 0, fullWeight);
  });
  function passageOf(index: number, near?: Span): Span | undefined {
    const page = pages[index];
    if (!page) return undefined;
    const found = search.on(page);
    const all = tallies.flatMap(
      ({ weight }, term) =>
        found[term]?.inText
          .list()
          .map(({ start, end, grade }) => ({ start, end, term, weight: weight * strengthOf(grade) })) ?? [],
    );
    return bestPassage(page, all, near);
  }
  return { scores, coverages, places, passageOf };
}
