import { range, sumOf } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import type { SearchText } from './fold.ts';
import { createScanner, isOnShortLine, type Occurrence, type Scanner } from './scan.ts';
import type { Term } from './terms.ts';

/** BM25's usual constants: how soon repeats stop counting, and how much a long page is discounted. */
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

/** Beside a term in the running text, which counts 1. A short line is a title or the label of a table's row. */
const WEIGHTS = { pair: 0.4, heading: 0.7, shortLine: 0.4, sameForm: 0.4 };

/** Two terms that follow each other in the query are a pair wherever they stand this close. */
const PAIR_CHARACTERS = 25;
const PASSAGE_CHARACTERS = 100;

/** What a page has of one term. */
interface Tally {
  count: number;
  /** How often it stands near the query's next term. */
  pairs: number;
  heading: boolean;
  shortLine: boolean;
  sameForm: boolean;
  lastEnd: number;
}

export interface Relevance {
  /** One for each page; 0 where it has no term. */
  scores: number[];
  /** The passage of a page that has the most of the query. */
  passageOf(page: SearchText): Span | undefined;
}

/** By the term's place in the query, for the terms that the page has. */
function talliesOf({ folded, headings }: SearchText, terms: readonly Term[], scan: Scanner): Map<number, Tally> {
  const tallies = new Map<number, Tally>();
  for (const { term, start, end } of scan(folded)) {
    const tally = tallies.get(term) ?? {
      count: 0,
      pairs: 0,
      heading: false,
      shortLine: false,
      sameForm: false,
      lastEnd: 0,
    };
    const [previous, next] = [tallies.get(term - 1), tallies.get(term + 1)];
    if (previous && start - previous.lastEnd <= PAIR_CHARACTERS) previous.pairs++;
    if (next && start - next.lastEnd <= PAIR_CHARACTERS) tally.pairs++;
    if (terms[term]?.kind === 'word') {
      tally.shortLine ||= isOnShortLine(folded, start);
      tally.sameForm ||= folded.slice(start, end) === terms[term].form;
    }
    tally.count++;
    tally.lastEnd = end;
    tallies.set(term, tally);
  }
  for (const { term } of tallies.size && headings ? scan(headings) : []) {
    const tally = tallies.get(term);
    if (tally) tally.heading = true;
  }
  return tallies;
}

function bestPassage(found: readonly Occurrence[], rarities: readonly number[]): Span | undefined {
  let best: (Span & { weight: number }) | undefined;
  for (const [index, { start, end }] of found.entries()) {
    const within = found
      .slice(index, index + 2 * rarities.length)
      .filter((other) => other.end <= start + PASSAGE_CHARACTERS);
    const weight = sumOf(new Set(within.map(({ term }) => term)), (term) => rarities[term] ?? 0);
    if (!best || weight > best.weight) best = { start, end: within.at(-1)?.end ?? end, weight };
  }
  return best;
}

/** BM25 over terms and pairs of terms, with more for a term that stands out on its page. */
export function relevanceOf(terms: readonly Term[], pages: readonly SearchText[]): Relevance {
  const scan = createScanner(terms);
  const tallies = pages.map((page) => talliesOf(page, terms, scan));
  const raritiesBy = (key: 'count' | 'pairs') =>
    range(0, terms.length - 1).map((term) => {
      const spread = tallies.filter((page) => page.get(term)?.[key]).length;
      return Math.log(1 + (pages.length - spread + 0.5) / (spread + 0.5));
    });
  const [rarities, pairRarities] = [raritiesBy('count'), raritiesBy('pairs')];

  const averageLength = sumOf(pages, ({ folded }) => folded.length) / pages.length;
  const scores = pages.map(({ folded }, index) => {
    const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * folded.length) / averageLength);
    const saturated = (count: number) => (count * (SATURATION + 1)) / (count + damping);
    return sumOf(tallies[index] ?? [], ([term, { count, pairs, heading, shortLine, sameForm }]) => {
      const prominence =
        (heading ? WEIGHTS.heading : 0) + (shortLine ? WEIGHTS.shortLine : 0) + (sameForm ? WEIGHTS.sameForm : 0);
      return (
        (rarities[term] ?? 0) * (saturated(count) + prominence) +
        WEIGHTS.pair * (pairRarities[term] ?? 0) * saturated(pairs)
      );
    });
  });
  return { scores, passageOf: ({ folded }) => bestPassage(scan(folded), rarities) };
}
