import { groupBy, oncePerObject } from '../../documents/collections.ts';
import type { ParsedDocument } from '../../documents/types.ts';
import { spread } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import { textOf, unitsOf } from './characters.ts';

// To fold a text is to take its case, accents and typography away, so that a search ignores them.

/** The plain form of a character. Those that Unicode gives are added as they are met. */
const PLAIN_FORMS: Record<string, string> = {
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  '−': '-',
  ...Object.fromEntries(
    // Each letter that Unicode does not take apart into a plain one and an accent, followed by the plain one.
    'ςσ ıi łl Łl øo Øo đd Đd ёе Ёе ٱا ىي یي کك ةه ٬, ٫. ךכ םמ ןנ ףפ ץצ'.split(' ').map((pair) => [...pair]),
  ),
};

/** Accented Latin and Greek, the variants of Hebrew and Arabic letters, typography, and full-width forms. */
const FOLDABLE =
  /[\xa0\xc0-\u024f\u0386-\u0390\u03aa-\u03b0\u03c2\u03a3\u03ca-\u03ceёЁ\u05da-\u05e5\u0622-\u0626\u0629\u0649\u066b\u066c\u0671\u06a9\u06cc\u1e00-\u1fff\u2000-\u201d\u202f−\u3000\uff01-\uff5e]/g;

/** Arabic, Persian, Devanagari, Bengali and Thai digits, each with the code of its zero. */
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59]/g;
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** What nobody types in a search: soft hyphens, joiners, stress marks, and the vowel marks of Hebrew and Arabic. */
const UNTYPED =
  /\xad\n?|[\u0640\u200b-\u200f\u202a-\u202e\u2060\ufeff]|[\u0301\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]/g;

/** Ligatures, the shaped forms of Hebrew and Arabic letters, half-width katakana and mathematical letters. */
const SHAPED = /[\ufb00-\ufdff\ufe70-\ufefc\uff66-\uff9f\u{1d400}-\u{1d7ff}]+/gu;

/** Most pages have nothing in these ranges, and are spared the three passes that look for such characters. */
const RARE =
  /[\u0300-\u03ff\u0483-\u11ff\xad\u200b-\u200f\u202a-\u202e\u2060-\u212b\u302a-\u302f\u3099\u309a\ud835\uf900-\ufeff\uff66-\uff9f]/;

function plainForm(character: string): string {
  if (character >= '\u2010' && character <= '\u2015') return '-';
  PLAIN_FORMS[character] ??= character.normalize('NFKD').charAt(0).toLowerCase();
  return PLAIN_FORMS[character];
}

function plainDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
}

const foldSlowly = (text: string) => text.replace(FOLDABLE, plainForm).replace(OTHER_DIGITS, plainDigit).toLowerCase();

/** What each UTF-16 unit folds to, once it has been met. With this table a page takes a fraction of the time. */
const foldedUnits = new Uint16Array(2 ** 16);

function learnFoldOf(code: number): number {
  foldedUnits[code] = foldSlowly(String.fromCharCode(code)).charCodeAt(0);
  return foldedUnits[code];
}

/** Text without case, accents or typography. Each character keeps its place, so a match here is a match there. */
export function fold(text: string): string {
  const units = unitsOf(text);
  for (let at = 0; at < units.length; at++) {
    const code = units[at] ?? 0;
    // A character of two units has a case that neither half shows.
    if ((code & 0xf800) === 0xd800) return foldSlowly(text);
    units[at] = foldedUnits[code] || learnFoldOf(code);
  }
  return textOf(units);
}

/** One character for each letter: accents joined to theirs, and ligatures taken apart. */
export const composed = (text: string): string => text.normalize('NFC').replace(SHAPED, (run) => run.normalize('NFKC'));

/** Text as a person would type it. */
export const asTyped = (text: string): string => composed(text).replace(UNTYPED, '');

export interface FoldedText {
  /** As it is shown. */
  text: string;
  /** As it would be typed. Each character has the same place in `folded`. */
  cased: string;
  folded: string;
}

export function foldedText(source: string): FoldedText {
  if (!RARE.test(source)) return { text: source, cased: source, folded: fold(source) };
  const text = composed(source);
  const cased = text.replace(UNTYPED, '');
  return { text, cased, folded: fold(cased) };
}

/** Where a span of the folded text stands in the text that is shown. */
export function shownSpan({ text, cased }: FoldedText, { start, end }: Span): Span {
  const span = { start, end };
  for (const { index, 0: dropped } of text.length === cased.length ? [] : text.matchAll(UNTYPED)) {
    if (index > span.end) break;
    if (index <= span.start) span.start += dropped.length;
    span.end += dropped.length;
  }
  return span;
}

export interface SearchText extends FoldedText {
  /** The titles of the sections and figures that start on the page. */
  headings: FoldedText;
  /** Whether its document is in English, which is the one language that the stemmer knows. */
  english: boolean;
}

const SAMPLE = { pages: 12, characters: 1500 };
const ENGLISH_WORDS = /\b(?:the|and|with|that|this|from|are)\b/g;

/** English prose has one of those words in every 60 characters, and a report full of tables one in 300. */
const CHARACTERS_PER_ENGLISH_WORD = 600;

function isEnglish(pages: readonly FoldedText[]): boolean {
  const sample = spread(pages, SAMPLE.pages)
    .map(({ folded }) => folded.slice(0, SAMPLE.characters))
    .join(' ');
  return (sample.match(ENGLISH_WORDS)?.length ?? 0) * CHARACTERS_PER_ENGLISH_WORD >= sample.length;
}

function prepare({ pages, sections, captions }: ParsedDocument): SearchText[] {
  const starting = groupBy([...sections, ...captions], ({ page }) => page);
  const texts = pages.map(({ text }) => foldedText(text));
  const english = isEnglish(texts);
  return texts.map(({ text, cased, folded }, index) => {
    const titles = starting.get(index + 1)?.map(({ title }) => title) ?? [];
    return { text, cased, folded, headings: foldedText(titles.join('\n')), english };
  });
}

/** A document's pages as they are searched. They are all that is kept between calls. */
export const searchTextOf = oncePerObject(prepare);
