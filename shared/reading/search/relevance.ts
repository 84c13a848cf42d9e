import { sumOf } from '../../numbers.ts';
import { type Span, sentencesIn } from '../snippet.ts';
import type { SearchText } from './fold.ts';
import { type Finder, isOnShortLine, type Occurrence, searchFor } from './occurrences.ts';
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
  scores: number[];
  /** For each page, the share of the query's weight that it has. */
  coverages: number[];
  /** Where the page at this index has the most of the query. `near` is its passage that is nearest in meaning. */
  passageOf(index: number, near?: Span): Span | undefined;
}

const rarityOf = (pagesWithTerm: number, pages: number) =>
  Math.log(1 + (pages - pagesWithTerm + 0.5) / (pagesWithTerm + 0.5));

const saturated = (count: number, damping: number) => (count * (SATURATION + 1)) / (count + damping);

/** Each term counts once. */
const weightOf = (found: readonly WeightedMatch[]) =>
  sumOf(new Map(found.map(({ term, weight }) => [term, weight])).values(), (weight) => weight);

const strongestOf = (found: readonly Occurrence[]) => found.reduce((most, { strength }) => Math.max(most, strength), 0);

/** How many of the first occurrences have one of the second close by, on either side. Both are in their order. */
function pairsOf(first: readonly Occurrence[], second: readonly Occurrence[] = []): number {
  let next = 0;
  let pairs = 0;
  for (const { start, end } of first) {
    while ((second[next]?.end ?? Infinity) < start - PAIR_CHARACTERS) next++;
    if ((second[next]?.start ?? Infinity) <= end + PAIR_CHARACTERS) pairs++;
  }
  return pairs;
}

function prominenceOf(term: Term, page: SearchText, found: readonly Occurrence[], find: Finder): number {
  const { folded, headings } = page;
  const heading = headings.folded ? WEIGHTS.heading * strongestOf(find(headings, page.english)) : 0;
  const place = heading + ((found[0]?.start ?? 0) < TOP_CHARACTERS ? WEIGHTS.top : 0);
  if (term.kind !== 'word') return place;
  const isSameForm = ({ start, end }: Span) => end - start === term.form.length && folded.startsWith(term.form, start);
  const onShortLine = found.find(({ start }) => isOnShortLine(folded, start))?.strength ?? 0;
  return place + WEIGHTS.shortLine * onShortLine + (found.some(isSameForm) ? WEIGHTS.sameForm : 0);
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

/** BM25 over terms and pairs of terms, with more for a term that stands out on its page. */
export function relevanceOf(terms: readonly WeightedTerm[], pages: readonly SearchText[]): Relevance {
  const searched = terms.map((term) => {
    const { find, found } = searchFor(term, pages);
    return { term, find, found, weight: term.weight * rarityOf(sumOf(found, strongestOf), pages.length) };
  });
  // A number that no page has is more often pasted data, or a year, than the subject.
  const counted = searched.filter(({ term, found }) => !isNumber(term) || found.some(({ length }) => length));
  const weights = counted.map(({ weight }) => weight).sort((a, b) => b - a);
  const fullWeight = sumOf(weights.slice(0, FULL_TERMS), (weight) => weight);
  const averageLength = sumOf(pages, ({ folded }) => folded.length) / pages.length;
  const scores = pages.map(() => 0);
  const coverages = pages.map(() => 0);
  for (const [place, { term, find, found, weight }] of searched.entries()) {
    const next = searched[place + 1];
    const pairs = found.map((onPage, index) => pairsOf(onPage, next?.found[index]));
    const pairWeight =
      WEIGHTS.pair *
      Math.min(term.weight, next?.term.weight ?? 0) *
      rarityOf(pairs.filter(Boolean).length, pages.length);
    pages.forEach((page, index) => {
      const onPage = found[index];
      if (!onPage?.length) return;
      const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * page.folded.length) / averageLength);
      const strength = strongestOf(onPage);
      const count = onPage.reduce((sum, occurrence) => sum + occurrence.strength, 0);
      const score = strength * saturated(count, damping) + prominenceOf(term, page, onPage, find);
      scores[index] = (scores[index] ?? 0) + weight * score + pairWeight * saturated(pairs[index] ?? 0, damping);
      coverages[index] = Math.min(1, (coverages[index] ?? 0) + (weight * strength) / fullWeight);
    });
  }
  function passageOf(index: number, near?: Span): Span | undefined {
    const all = searched.flatMap(({ found, weight }, term) =>
      (found[index] ?? []).map(({ start, end, strength }) => ({ start, end, term, weight: weight * strength })),
    );
    return pages[index] && bestPassage(pages[index], all, near);
  }
  return { scores, coverages, passageOf };
}
