import { sumOf } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import type { SearchText } from './fold.ts';
import { createScanner, type Occurrence } from './scan.ts';
import type { Term } from './terms.ts';

/** BM25's usual constants: how soon repeats stop counting, and how much a long page is discounted. */
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

/** Beside a term in the text, which counts 1. */
const WEIGHTS = { pair: 0.3, heading: 0.7 };

/** Two terms that follow each other in the query are a pair wherever they stand this close. */
const PAIR_CHARACTERS = 25;
const PASSAGE_CHARACTERS = 100;

export interface Relevance {
  /** One for each page; 0 where it has no term. */
  scores: number[];
  /** The passage of a page that has the most of the query. */
  passageOf(page: SearchText): Span | undefined;
}

/** How often a page has each term, and after those, each term together with the next. */
function countsOf(found: readonly Occurrence[], terms: number): Uint32Array {
  const counts = new Uint32Array(2 * terms);
  const lastEnd = new Array<number>(terms).fill(Number.NEGATIVE_INFINITY);
  const count = (feature: number) => {
    counts[feature] = (counts[feature] ?? 0) + 1;
  };
  for (const { term, start, end } of found) {
    count(term);
    if (term > 0 && start - (lastEnd[term - 1] ?? 0) <= PAIR_CHARACTERS) count(terms + term - 1);
    if (term < terms - 1 && start - (lastEnd[term + 1] ?? 0) <= PAIR_CHARACTERS) count(terms + term);
    lastEnd[term] = end;
  }
  return counts;
}

/** BM25 over terms and pairs of terms, with a bonus for the terms in a page's headings. */
export function relevanceOf(terms: readonly Term[], pages: readonly SearchText[]): Relevance {
  const scan = createScanner(terms);
  const counts = pages.map(({ folded }) => countsOf(scan(folded), terms.length));
  const weights = Array.from({ length: 2 * terms.length }, (_, feature) => {
    const spread = sumOf(counts, (page) => (page[feature] ? 1 : 0));
    const rarity = Math.log(1 + (pages.length - spread + 0.5) / (spread + 0.5));
    return feature < terms.length ? rarity : WEIGHTS.pair * rarity;
  });
  const weightOf = (found: readonly Occurrence[]) =>
    sumOf(new Set(found.map(({ term }) => term)), (term) => weights[term] ?? 0);

  const averageLength = sumOf(pages, ({ folded }) => folded.length) / pages.length || 1;
  const scores = pages.map(({ folded, headings }, index) => {
    const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * folded.length) / averageLength);
    const add = (score: number, count: number, feature: number) =>
      score + ((weights[feature] ?? 0) * count * (SATURATION + 1)) / (count + damping);
    return (counts[index]?.reduce(add, 0) ?? 0) + (headings ? WEIGHTS.heading * weightOf(scan(headings)) : 0);
  });

  function passageOf({ folded }: SearchText): Span | undefined {
    const found = scan(folded);
    let best: (Span & { weight: number }) | undefined;
    for (const [index, { start, end }] of found.entries()) {
      const within = found
        .slice(index, index + terms.length * 2)
        .filter((other) => other.end <= start + PASSAGE_CHARACTERS);
      const weight = weightOf(within);
      if (!best || weight > best.weight) best = { start, end: within.at(-1)?.end ?? end, weight };
    }
    return best;
  }
  return { scores, passageOf };
}
