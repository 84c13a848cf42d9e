import type { Page } from '../../shared/documents/types.ts';
import { below, pick, type Random } from '../inputs/random.ts';

export interface Question {
  text: string;
  /** The page that holds the answer. */
  page: number;
  /** The answer is in that page's figure, so its text is not enough. */
  needsPicture: boolean;
  /** Better words for a second search, such as a model would think of. */
  keywords: string;
}

const PASSAGE_WORDS = 20;
/** People do not quote. A question has a few words of its passage, and a few that point elsewhere. */
const WORDS = { own: 4, stray: 3 };
/** Of the questions about a visual page. */
const PICTURE_SHARE = 0.5;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const { segment, isWordLike } of segmenter.segment(text)) if (isWordLike) words.push(segment);
  return words;
}

/** Questions whose page is known, made from the document alone. None where no page has a passage to ask about. */
export function questionsAbout(pages: readonly Page[], count: number, random: Random): Question[] {
  const askable = pages
    .map(({ text, visual }, index) => ({ page: index + 1, visual, words: wordsOf(text) }))
    .filter(({ words }) => words.length >= PASSAGE_WORDS);
  if (askable.length === 0) return [];

  return Array.from({ length: count }, () => {
    const { page, visual = false, words } = pick(askable, random);
    const start = below(words.length - PASSAGE_WORDS + 1, random);
    const passage = words.slice(start, start + PASSAGE_WORDS);
    const own = Array.from({ length: WORDS.own }, () => pick(passage, random));
    const stray = Array.from({ length: WORDS.stray }, () => pick(pick(askable, random).words, random));
    return {
      text: `What about ${[...own, ...stray].join(' ')}?`,
      page,
      needsPicture: visual && random() < PICTURE_SHARE,
      keywords: passage.filter((_, index) => index % 2 === 0).join(' '),
    };
  });
}
