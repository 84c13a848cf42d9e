import { diffArrays } from 'diff';
import { groupBy } from '../../documents/collections.ts';
import type { Span } from '../snippet.ts';

/** The words of the old version that were replaced by words of the new one. Either may be none. */
export interface Change {
  before: Span;
  after: Span;
}

interface Phrase extends Span {
  key: string;
}

/** An exact diff takes time with the square of its edits. Past this many, a passage counts as rewritten. */
const MOST_EDITS = 600;

const SHORTEST_PHRASE = 4;

/** A phrase ends at a full stop, or at one pair of words in eight, so the cuts fall alike in both versions. */
function phrasesOf(words: readonly string[]): Phrase[] {
  const phrases: Phrase[] = [];
  let start = 0;
  words.forEach((word, index) => {
    const previous = words[index - 1] ?? '';
    const hash = 3 * word.charCodeAt(word.length - 1) + previous.charCodeAt(0) + previous.length;
    if (word !== '.' && word !== '。' && hash % 8 !== 0) return;
    const end = index + 1;
    if (end - start >= SHORTEST_PHRASE) phrases.push({ start, end, key: words.slice(start, end).join(' ') });
    start = end;
  });
  return phrases;
}

/** The longest chain of pairs that is in order on both sides, by patience sorting. */
function longestChain(pairs: readonly Change[]): Change[] {
  type Link = { pair: Change; previous?: Link };
  const piles: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, piles.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((piles[middle]?.pair.after.start ?? 0) < pair.after.start) low = middle + 1;
      else high = middle;
    }
    piles[low] = { pair, previous: piles[low - 1] };
  }
  const chain: Change[] = [];
  for (let link = piles.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}

/** Phrases that each version has just once pin the two together, so only the gaps between them need a diff. */
function anchorsOf(before: readonly string[], after: readonly string[]): Change[] {
  const later = groupBy(phrasesOf(after), ({ key }) => key);
  const pairs = [...groupBy(phrasesOf(before), ({ key }) => key)].flatMap(([key, [phrase, again]]) => {
    const [twin, twinAgain] = later.get(key) ?? [];
    return phrase && twin && !again && !twinAgain ? [{ before: phrase, after: twin }] : [];
  });
  return longestChain(pairs);
}

function changesIn(gap: Change, before: readonly string[], after: readonly string[]): Change[] {
  const [old, revised] = [{ ...gap.before }, { ...gap.after }];
  const bothLeft = () => old.start < old.end && revised.start < revised.end;
  for (; bothLeft() && before[old.start] === after[revised.start]; old.start++) revised.start++;
  for (; bothLeft() && before[old.end - 1] === after[revised.end - 1]; old.end--) revised.end--;
  if (old.start === old.end && revised.start === revised.end) return [];

  const edits = diffArrays(before.slice(old.start, old.end), after.slice(revised.start, revised.end), {
    maxEditLength: MOST_EDITS,
  });
  if (!edits) return [{ before: old, after: revised }];
  let at = { before: old.start, after: revised.start };
  return edits.flatMap(({ added, removed, count }) => {
    const from = at;
    at = { before: from.before + (added ? 0 : count), after: from.after + (removed ? 0 : count) };
    return added || removed
      ? [{ before: { start: from.before, end: at.before }, after: { start: from.after, end: at.after } }]
      : [];
  });
}

/** What turns one run of words into another, in order. */
export function editsBetween(before: readonly string[], after: readonly string[]): Change[] {
  const endOf = ({ length }: readonly string[]) => ({ start: length, end: length });
  const anchors = [...anchorsOf(before, after), { before: endOf(before), after: endOf(after) }];
  return anchors.flatMap((anchor, index) => {
    const gapOn = (side: keyof Change) => ({ start: anchors[index - 1]?.[side].end ?? 0, end: anchor[side].start });
    return changesIn({ before: gapOn('before'), after: gapOn('after') }, before, after);
  });
}
