import { sumOf } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import type { SearchText } from './fold.ts';
import { type Finder, isOnShortLine, type Occurrence, searchFor } from './occurrences.ts';
import type { Term } from './terms.ts';

/** BM25's usual constants: how soon repeats stop counting, and how much a long page is discounted. */
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

/** Beside a term in the running text, which counts 1. A short line is a title or the label of a table's row. */
const WEIGHTS = { pair: 0.4, heading: 0.7, shortLine: 0.4, sameForm: 0.4 };

/** Two terms that follow each other in the query are a pair wherever they stand this close. */
const PAIR_CHARACTERS = 25;
const PASSAGE_CHARACTERS = 100;

export interface Relevance {
  /** One for each page; 0 where it has no term. */
  scores: number[];
  /** The passage of the page at this index that has the most of the query. */
  passageOf(index: number): Span | undefined;
}

const rarityOf = (spread: number, pages: number) => Math.log(1 + (pages - spread + 0.5) / (spread + 0.5));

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
  if (term.kind !== 'word') return heading;
  const isSameForm = ({ start, end }: Span) => end - start === term.form.length && folded.startsWith(term.form, start);
  const onShortLine = found.find(({ start }) => isOnShortLine(folded, start))?.strength ?? 0;
  return heading + WEIGHTS.shortLine * onShortLine + (found.some(isSameForm) ? WEIGHTS.sameForm : 0);
}

function bestPassage(terms: readonly { found: readonly Occurrence[]; rarity: number }[]): Span | undefined {
  const all = terms
    .flatMap(({ found, rarity }, term) =>
      found.map(({ start, end, strength }) => ({ start, end, term, weight: rarity * strength })),
    )
    .sort((a, b) => a.start - b.start);
  let best: (Span & { weight: number }) | undefined;
  for (const [index, { start, end }] of all.entries()) {
    const within = all
      .slice(index, index + 2 * terms.length)
      .filter((other) => other.end <= start + PASSAGE_CHARACTERS);
    const weight = sumOf(new Map(within.map((other) => [other.term, other.weight])).values(), (each) => each);
    if (!best || weight > best.weight) best = { start, end: within.at(-1)?.end ?? end, weight };
  }
  return best;
}

/** BM25 over terms and pairs of terms, with more for a term that stands out on its page. */
export function relevanceOf(terms: readonly Term[], pages: readonly SearchText[]): Relevance {
  const searched = terms.map((term) => {
    const { find, found } = searchFor(term, pages);
    return { term, find, found, rarity: rarityOf(sumOf(found, strongestOf), pages.length) };
  });
  const averageLength = sumOf(pages, ({ folded }) => folded.length) / pages.length;
  const scores = pages.map(() => 0);
  for (const [place, { term, find, found, rarity }] of searched.entries()) {
    const following = searched[place + 1]?.found;
    const pairs = found.map((onPage, index) => pairsOf(onPage, following?.[index]));
    const pairRarity = rarityOf(pairs.filter(Boolean).length, pages.length);
    pages.forEach((page, index) => {
      const onPage = found[index];
      if (!onPage?.length) return;
      const damping = SATURATION * (1 - LENGTH_DISCOUNT + (LENGTH_DISCOUNT * page.folded.length) / averageLength);
      const saturated = (count: number) => (count * (SATURATION + 1)) / (count + damping);
      const count = sumOf(onPage, ({ strength }) => strength);
      scores[index] =
        (scores[index] ?? 0) +
        rarity * (strongestOf(onPage) * saturated(count) + prominenceOf(term, page, onPage, find)) +
        WEIGHTS.pair * pairRarity * saturated(pairs[index] ?? 0);
    });
  }
  const passageOf = (index: number) =>
    bestPassage(searched.map(({ found, rarity }) => ({ found: found[index] ?? [], rarity })));
  return { scores, passageOf };
}
