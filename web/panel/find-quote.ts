// Finds the words of a page that a reply quotes. A model also shortens, reorders and rewords, so this looks for the runs
// of words that both texts share, and keeps those that are too long, or too close to one another, to be chance.
import { sumOf } from '../../shared/numbers.ts';

/** Offsets into the page's text. */
export interface Span {
  start: number;
  end: number;
}

interface Word extends Span {
  key: string;
  /** Counts words, and counts the step to a table's next row as several. */
  place: number;
}

/** Words that both texts have in the same order. */
interface Run {
  inClaim: { first: Word; last: Word };
  inPage: { first: Word; last: Word };
  weight: number;
}

const MOST_CLAIM_WORDS = 200;
/** Bounds the work on a page that repeats itself, as a table does. */
const MOST_RUNS = 400;

/** Runs that are at most this many words apart belong to one passage. */
const NEAR = 12;
/** A gap of this many words between two runs is marked too. */
const BRIDGED = 2;
const ROW_STEP = 8;

/** A run of less weight is ignored. */
const TELLING = 4;
/** The weight that a passage needs, unless it is half of a short claim. */
const CONVINCING = 12;
/** A run of this weight is a quote wherever it stands. */
const OWN_QUOTE = 25;

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
/** A figure with its separators, one character of a script without spaces, or a run of letters. */
const WORD = new RegExp(String.raw`\p{N}+(?:[.,]\p{N}+)*|${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}])+`, 'gu');
const SAYS_MUCH = new RegExp(String.raw`^(?:\p{N}|${UNSPACED})`, 'u');

function wordsIn(text: string): Word[] {
  let [end, place] = [0, 0];
  return [...text.matchAll(WORD)].map(({ 0: word, index: start }) => {
    place += text.slice(end, start).includes('|\n') ? ROW_STEP : 1;
    end = start + word.length;
    const folded = word.normalize('NFKC').toLowerCase();
    // "1,240" and "1240" are one figure.
    return { key: folded.replace(/,(?=\d{3}\b)/g, ''), start, end, place };
  });
}

/** How much a shared word says. Figures and ideographs say much in few characters, and short words hardly anything. */
function weightOf({ key }: Word): number {
  if (SAYS_MUCH.test(key)) return 3 * key.length;
  return key.length > 3 ? key.length : 1;
}

/** Every run that cannot be made longer, the heaviest first. */
function sharedRuns(claim: Word[], page: Word[]): Run[] {
  const runs: Run[] = [];
  for (const [from, first] of page.entries()) {
    for (const [at, own] of claim.entries()) {
      if (own.key !== first.key || (at > 0 && claim[at - 1]?.key === page[from - 1]?.key)) continue;
      let length = 1;
      while (claim[at + length] && claim[at + length]?.key === page[from + length]?.key) length++;
      const weight = sumOf(claim.slice(at, at + length), weightOf);
      const inClaim = { first: own, last: claim[at + length - 1] ?? own };
      const inPage = { first, last: page[from + length - 1] ?? first };
      if (weight >= TELLING || length > 2) runs.push({ inClaim, inPage, weight });
    }
  }
  return runs.sort((a, b) => b.weight - a.weight).slice(0, MOST_RUNS);
}

/** The words between two runs, or less than 0 where they overlap. */
const gap = (a: Run, b: Run, text: 'inClaim' | 'inPage' = 'inPage') =>
  Math.max(a[text].first.place - b[text].last.place, b[text].first.place - a[text].last.place) - 1;

/** Each word of the claim is matched once, and so is each word of the page. */
const canJoin = (passage: Run[], run: Run) =>
  passage.every((kept) => gap(kept, run) >= 0 && gap(kept, run, 'inClaim') >= 0);

/** Of two passages with the same words the tighter one scores higher, such as the row with both a name and a figure. */
function passageAround(anchor: Run, runs: Run[]): { passage: Run[]; score: number } {
  const near = runs.filter((run) => gap(run, anchor) <= NEAR);
  const passage = [anchor];
  for (const run of near.sort((a, b) => b.weight - a.weight || gap(a, anchor) - gap(b, anchor))) {
    if (canJoin(passage, run)) passage.push(run);
  }
  return { passage, score: sumOf(passage, (run) => run.weight * (1 - Math.max(0, gap(run, anchor)) / (NEAR + 1))) };
}

/** The parts of `pageText` to mark, in order. There are none where the claim shares too little with the page. */
export function findQuote(claimText: string, pageText: string): Span[] {
  const claim = wordsIn(claimText).slice(-MOST_CLAIM_WORDS);
  const runs = claim.length > 0 ? sharedRuns(claim, wordsIn(pageText)) : [];
  const [best] = runs.map((run) => passageAround(run, runs)).sort((a, b) => b.score - a.score);
  if (!best || best.score < Math.min(CONVINCING, sumOf(claim, weightOf) / 2)) return [];

  const { passage } = best;
  for (const run of runs) {
    const belongs = run.weight >= OWN_QUOTE || passage.some((kept) => gap(run, kept) <= BRIDGED);
    if (belongs && canJoin(passage, run)) passage.push(run);
  }
  const spans: Span[] = [];
  for (const [index, run] of passage.sort((a, b) => a.inPage.first.place - b.inPage.first.place).entries()) {
    const previous = passage[index - 1];
    const joined = previous && gap(previous, run) <= BRIDGED ? spans.pop() : undefined;
    spans.push({ start: joined?.start ?? run.inPage.first.start, end: run.inPage.last.end });
  }
  return spans;
}
