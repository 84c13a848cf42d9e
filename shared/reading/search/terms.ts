import { stemmer } from 'stemmer';
import { type FileMention, filesNamedIn, withoutFileNames } from '../../text/file-names.ts';
import { shortened } from '../snippet.ts';
import { UNSPACED } from './characters.ts';
import { foldedText } from './fold.ts';
import { withoutPageNames } from './references.ts';
import { STOP_WORDS, VAGUE_WORDS } from './stop-words.ts';

/** A word in an alphabet with case. Every English form of it starts with `prefix`. */
export interface WordTerm {
  kind: 'word';
  /** As the query has it, folded. */
  form: string;
  stem: string;
  prefix: string;
  /** Other ways to write it, as "strasse" is of "straße". */
  spellings: string[];
}

/** A number, or a word in a script without case. */
export interface PatternTerm {
  kind: 'pattern';
  /** Terms with the same stem are the same term. */
  stem: string;
  /** The letters or digits that every match starts with, whatever spaces and marks stand between them. */
  opening: string;
  /** Sticky. */
  pattern: RegExp;
}

/** An abbreviation or a reference, which may run over several words. */
export interface PhraseTerm {
  kind: 'phrase';
  stem: string;
  /** Every match starts with one of these, folded. */
  firstWords: string[];
  /** Sticky. */
  pattern: RegExp;
  /** The pattern is for text that has kept its case. */
  cased?: true;
}

export type Term = WordTerm | PatternTerm | PhraseTerm;

/** `weight` is 1 for a word that tells the query's subject, and less for a vague one or one from an earlier question. */
export type WeightedTerm = Term & { weight: number };

export interface Query {
  /** What is embedded: the query as it was written, without the names of files. */
  wording: string;
  /** Folded. */
  text: string;
  /** Distinct, in their order. */
  terms: WeightedTerm[];
  /** The files that it names. */
  files: FileMention[];
}

/** A long message asks its question at its start or its end, so the terms are taken from there. */
const MOST_TERMS = 48;
export const QUERY_CHARACTERS = 2000;
const VAGUE_WEIGHT = 0.5;

/** A number grouped with spaces, any other number, letters with dots, a word with case, and a run of any other script. */
const TOKENS =
  /\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|(?:[a-z]\.)+[a-z](?!\p{L})|[\p{Ll}\p{Lu}]+|[\p{Lo}\p{Lm}\p{M}]+/gu;

export const stemOf = (word: string): string => (/^[a-z]+$/.test(word) ? stemmer(word) : word);

function wordTerm(form: string, written: string): Term {
  const stem = stemOf(form);
  // The stemmer rewrites some endings: "pay" is "pai", "filing" is "file", and "visibility" is "visibl".
  const prefix = stem.replace(/(?<=b)le?$|(?<=.)[ie]$/, '');
  const spellings = new Set([
    form.replaceAll('ß', 'ss').replaceAll('œ', 'oe').replaceAll('æ', 'ae'),
    form.replaceAll('ss', 'ß'),
    form.replace(/(?<=[aou])e/g, ''),
    // Slavic words lose their last vowel before an ending. In longer words the stem is long enough without this.
    form.replace(/(?<=^.{3})[eoео](?=.$)/, ''),
    form.replace(/[aou]/g, (vowel, at) => (/[äöü]/i.test(written.charAt(at)) ? `${vowel}e` : vowel)),
  ]);
  spellings.delete(form);
  return { kind: 'word', form, stem, prefix, spellings: [...spellings].filter(({ length }) => length > 3) };
}

/** "US", "U.S.", or the month of "May": a word that only its capitals tell from a stop word. */
function casedTerm(written: string): Term {
  const bare = written.replaceAll('.', '');
  const capitals = bare.toUpperCase();
  const dotted = [...capitals].map((letter) => `[${letter}${letter.toLowerCase()}]`).join('\\.');
  // Without its dots, "S.p.A." is "SpA", but "u.s." is not "us".
  const forms = new Set([bare === bare.toLowerCase() ? capitals : bare, capitals, dotted]);
  const pattern = new RegExp(`\\b(?:${[...forms].join('|')})\\b`, 'y');
  const word = capitals.toLowerCase();
  return { kind: 'phrase', stem: capitals, firstWords: [word, word.charAt(0)], pattern, cased: true };
}

/** Whole digits in groups of three, or of two as in India, and then any decimals behind another mark. */
const GROUPED_NUMBER = /^([1-9]\d{0,2}([., '])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/;
const PLAIN_NUMBER = /^(\d+)(?:([.,])(\d+))?$/;

/** The number as it is written, or the same number with other marks between its thousands and before its decimals. */
function numberTerm(token: string): Term {
  const asWritten = `(?<!\\d)${token.replaceAll('.', '\\.')}(?!\\d)`;
  const [, grouped, , decimals] = GROUPED_NUMBER.exec(token) ?? PLAIN_NUMBER.exec(token) ?? [];
  const digits = grouped?.replace(/\D/g, '') ?? '';
  if (!digits || (digits.length < 4 && !decimals)) {
    return { kind: 'pattern', stem: token, opening: token.replace(/\D/g, ''), pattern: new RegExp(asWritten, 'y') };
  }
  const whole = digits.replace(/\B(?=\d{3,}$)/g, "[., ']?");
  const fraction = decimals?.replace(/0+$/, '');
  const tail = fraction ? `[.,]${fraction}0*` : "(?![.,']\\d{3})";
  const regrouped = `(?<!\\d[.,']?)${whole}${tail}(?!\\d)`;
  // Plain digits may stand between the commas of a list.
  const pattern = new RegExp(token === digits ? `${asWritten}|${regrouped}` : regrouped, 'y');
  return { kind: 'pattern', stem: `${digits}.${fraction ?? ''}`, opening: digits + (fraction ?? ''), pattern };
}

/** What each script adds to a word, in folded letters. The rest of the word is looked for anywhere in the text. */
const AFFIXES = [
  /^(?:[وفبك]?ال|لل)(?=...)/u,
  /(?<=\p{sc=Arabic}{3})(?:ات|ون|ين|ان|ها|هم|يه|ه|ي)$/u,
  /^ו?[הבל](?=\p{sc=Hebrew}{4})/u,
  /(?<=\p{sc=Hebrew}{3})(?:ימ|ות|ה|ת)$/u,
  /(?<=[\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Gujarati}\p{sc=Tamil}\p{sc=Telugu}]{3})(?:य?\p{M}+|ए)$/u,
  /(?<=\p{sc=Hangul}{2})(?:에서|에게|으로|부터|까지|입니|합니|인가|하나)?\p{sc=Hangul}?$/u,
];

const BREAKS_ANYWHERE = new RegExp(`^[${UNSPACED}]`, 'u');

let segmenter: Intl.Segmenter | undefined;

function caselessTerms(run: string): Term[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  const words = Array.from(segmenter.segment(run), ({ segment }) => segment);
  // Short runs of hiragana are grammar.
  return words
    .filter((word) => words.length === 1 || !/^\p{sc=Hiragana}{1,2}$/u.test(word))
    .map((word) => AFFIXES.reduce((stem, affix) => stem.replace(affix, ''), word))
    .map((stem) => {
      const source = BREAKS_ANYWHERE.test(stem) ? [...stem].join('\\s*') : stem;
      return { kind: 'pattern', stem, opening: stem, pattern: new RegExp(source, 'y') };
    });
}

function termsOfToken(token: string, written: string): Term[] {
  if (/^\d/.test(token)) return [numberTerm(token)];
  if (token.includes('.')) return [casedTerm(/^[a-z.]+$/i.test(written) ? written : token)];
  return /^[\p{Ll}\p{Lu}]/u.test(token) ? [wordTerm(token, written)] : caselessTerms(token);
}

/** Whether a word's capitals are its own, and not those of a sentence's start, a title or a shout. */
function isName(cased: string, start: number, written: string): boolean {
  if (!/^[A-Z][A-Za-z]+$/.test(written)) return false;
  if (written === written.toUpperCase()) return written !== 'OK' && /\p{Ll}/u.test(cased);
  return (
    /^(?:May|Will)$/.test(written) && (/\p{Ll} $/u.test(cased.slice(0, start)) || /^\w+ \d/.test(cased.slice(start)))
  );
}

export const isNumber = (term: Term): boolean => /^\d/.test(term.stem);
export const isVague = (term: Term): boolean => term.kind === 'word' && VAGUE_WORDS.has(term.form);

const atEachEnd = <T>(items: T[], count: number) =>
  items.length > 2 * count ? [...items.slice(0, count), ...items.slice(-count)] : items;

/** Stop words are left out. `fallBackOnStopWords` brings them back where there is nothing else: "the will", "IT". */
export function parseQuery(
  words: string,
  uploads: readonly { uploadId: string; filename: string }[] = [],
  { fallBackOnStopWords = false } = {},
): Query {
  const message = shortened(words, QUERY_CHARACTERS);
  const files = filesNamedIn(message, uploads);
  const rest = withoutFileNames(message, files);
  const { text, cased, folded } = foldedText(fallBackOnStopWords && !rest.trim() ? message : rest);
  const tokens = Array.from(withoutPageNames(folded).matchAll(TOKENS), ({ 0: token, index }) => ({
    token,
    index,
    written: cased.slice(index, index + token.length),
  }));
  const withoutStopWords = tokens.flatMap(({ token, index, written }) => {
    if (!STOP_WORDS.has(token)) return termsOfToken(token, written);
    return isName(cased, index, written) ? casedTerm(written) : [];
  });
  const terms =
    withoutStopWords.length || !fallBackOnStopWords
      ? withoutStopWords
      : tokens.flatMap(({ token, written }) => termsOfToken(token, written));
  const weighted = atEachEnd([...new Map(terms.map((term) => [term.stem, term])).values()], MOST_TERMS / 2).map(
    (term) => ({ ...term, weight: isVague(term) ? VAGUE_WEIGHT : 1 }),
  );
  return { wording: text.trim(), text: folded, terms: weighted, files };
}
