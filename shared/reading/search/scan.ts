import type { Span } from '../snippet.ts';
import { stemOf, type Term } from './terms.ts';

export interface Occurrence extends Span {
  /** The term's place in the query. */
  term: number;
}

/** The occurrences in a folded text, in their order. */
export type Scanner = (folded: string) => Occurrence[];

const SHORT_LINE = { letters: 35, reach: 120 };

const CASED_LETTER = /[\p{Ll}\p{Lu}]/u;

const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
const isLetter = (code: number) =>
  code < 0x80 ? code >= 0x61 && code <= 0x7a : CASED_LETTER.test(String.fromCharCode(code));

/** Whether the line around a place has few letters, whatever figures it has. */
export function isOnShortLine(text: string, at: number): boolean {
  let letters = 0;
  for (const step of [-1, 1]) {
    for (let index = step < 0 ? at - 1 : at; index >= 0 && index < text.length && text[index] !== '\n'; index += step) {
      if (isLetter(text.charCodeAt(index))) letters++;
      if (letters >= SHORT_LINE.letters || Math.abs(index - at) > SHORT_LINE.reach) return false;
    }
  }
  return true;
}

/** Finds terms in folded text. It looks only where their prefixes stand, so a document needs no index. */
export function createScanner(terms: readonly Term[]): Scanner {
  const stems = new Map<string, string>();

  /** Where the term ends, if it is what starts here. */
  function endOf({ kind, prefix, stem }: Term, text: string, start: number): number | undefined {
    let end = start + prefix.length;
    if (kind === 'substring') return end;
    const belongs = kind === 'number' ? isDigit : isLetter;
    if (start > 0 && belongs(text.charCodeAt(start - 1))) return undefined;
    while (end < text.length && belongs(text.charCodeAt(end))) end++;
    const word = text.slice(start, end);
    if (!stems.has(word)) stems.set(word, kind === 'number' ? word : stemOf(word));
    return stems.get(word) === stem ? end : undefined;
  }

  return (text) => {
    const found: Occurrence[] = [];
    terms.forEach((wanted, term) => {
      for (let start = text.indexOf(wanted.prefix); start >= 0; start = text.indexOf(wanted.prefix, start + 1)) {
        const end = endOf(wanted, text, start);
        if (end) found.push({ term, start, end });
      }
    });
    return found.sort((a, b) => a.start - b.start);
  };
}
