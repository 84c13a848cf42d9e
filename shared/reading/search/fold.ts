import { groupBy } from '../../documents/collections.ts';
import type { ParsedDocument } from '../../documents/types.ts';

const PLAIN: Record<string, string> = {
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  '−': '-',
  ς: 'σ',
  ı: 'i',
  ё: 'е',
  Ё: 'е',
};

/** Accented Latin and Greek, typographic spaces, dashes and quotes, and full-width forms. */
const FOLDABLE =
  /[\xa0\xc0-\u024f\u0386-\u0390\u03aa-\u03b0\u03c2\u03a3\u03ca-\u03ceёЁ\u1e00-\u1fff\u2000-\u201d\u202f−\u3000\uff01-\uff5e]/g;

/** The scripts in which a line may break after any character, as the inside of a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

function plainForm(character: string): string {
  if (character >= '\u2010' && character <= '\u2015') return '-';
  return PLAIN[character] ?? character.normalize('NFKD').charAt(0).toLowerCase();
}

/** Text without case, accents or typography. Each character keeps its place, so a match here is a match there. */
export const fold = (text: string): string => text.replace(FOLDABLE, plainForm).toLowerCase();

/** One character for each letter: accents joined to theirs, and ligatures taken apart. */
export const composed = (text: string): string =>
  text.normalize('NFC').replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize('NFKC'));

export interface SearchText {
  text: string;
  folded: string;
  /** The titles of the sections that start on the page, folded. */
  headings: string;
}

const cache = new WeakMap<ParsedDocument, SearchText[]>();

function prepare({ pages, sections }: ParsedDocument): SearchText[] {
  const starting = groupBy(sections, ({ page }) => page);
  return pages.map((page, index) => {
    const text = composed(page.text);
    const titles = starting.get(index + 1)?.map(({ title }) => title) ?? [];
    return { text, folded: fold(text), headings: fold(titles.join('\n')) };
  });
}

/** A document's pages as they are searched. This second copy of the text is all that is kept between calls. */
export function searchTextOf(document: ParsedDocument): SearchText[] {
  const pages = cache.get(document) ?? prepare(document);
  cache.set(document, pages);
  return pages;
}
