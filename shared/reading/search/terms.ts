import { stemmer } from 'stemmer';
import { shortened } from '../snippet.ts';
import { composed, fold } from './fold.ts';
import { STOP_WORDS } from './stop-words.ts';

/** One thing to look for. Every form of it starts with `prefix`. */
export interface Term {
  /** As the query has it. */
  form: string;
  prefix: string;
  stem: string;
  /** A `substring` is from a script without case, where words have no spaces around them or carry particles. */
  kind: 'word' | 'number' | 'substring';
}

export interface Query {
  /** Folded. */
  text: string;
  /** Distinct, in their order. */
  terms: Term[];
}

/** A long message asks its question at its start or its end, so the terms are taken from there. */
const MOST_TERMS = 48;
export const QUERY_CHARACTERS = 2000;

/** The stemmer is English. For other alphabets, the first letters of a word stand in for its stem. */
const STEM_LETTERS = 5;

const TOKENS = /\d+(?:[.,]\d+)*|[\p{Ll}\p{Lu}]+|[\p{Lo}\p{Lm}\p{M}\p{Nd}]+/gu;

let segmenter: Intl.Segmenter | undefined;

export const stemOf = (word: string): string => (/^[a-z]+$/.test(word) ? stemmer(word) : word.slice(0, STEM_LETTERS));

function wordTerm(word: string): Term {
  const stem = stemOf(word);
  // The stemmer rewrites some endings: "pay" is "pai", "filing" is "file", and "visibility" is "visibl".
  return { kind: 'word', form: word, stem, prefix: stem.replace(/(?<=b)le?$|(?<=.)[ie]$/, '') };
}

function substringTerms(run: string): Term[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  const words = Array.from(segmenter.segment(run), ({ segment }) => segment);
  // Short runs of hiragana are grammar, and so is the last syllable of a long Korean word.
  return words
    .filter((word) => words.length === 1 || !/^\p{sc=Hiragana}{1,2}$/u.test(word))
    .map((word) => word.replace(/(?<=\p{sc=Hangul}{2})\p{sc=Hangul}$/u, ''))
    .map((stem) => ({ kind: 'substring', form: stem, stem, prefix: stem }));
}

function termsOfToken(token: string): Term[] {
  if (/^\d/.test(token)) return [{ kind: 'number', form: token, stem: token, prefix: token }];
  return /^[\p{Ll}\p{Lu}]/u.test(token) ? [wordTerm(token)] : substringTerms(token);
}

const atEachEnd = <T>(items: T[], count: number) =>
  items.length > 2 * count ? [...items.slice(0, count), ...items.slice(-count)] : items;

/** Stop words are left out. `orAny` brings them back where there is nothing else: "the will", "IT". */
export function parseQuery(words: string, { orAny = false } = {}): Query {
  const text = fold(composed(shortened(words, QUERY_CHARACTERS)));
  const tokens = text.match(TOKENS) ?? [];
  const telling = tokens.filter((token) => !STOP_WORDS.has(token));
  const terms = (telling.length || !orAny ? telling : tokens).flatMap(termsOfToken);
  return { text, terms: atEachEnd([...new Map(terms.map((term) => [term.stem, term])).values()], MOST_TERMS / 2) };
}
