import type { ParsedDocument } from '../../documents/types.ts';
import { range } from '../../numbers.ts';
import { pagesPrinting } from '../page-selection.ts';
import type { Span } from '../snippet.ts';

// A question often says where to look: "page 12", "the last slide", "Figure 3". All text here is folded.

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const MOST_REFERENCES = 10;

const BY_NUMBER = /\b(?:pages?|slides?|pp?\.)\s*(\d{1,4})\b(?:\s*(?:-|to)\s*(?:page |slide )?(\d{1,4})\b)?/g;
const BY_PLACE = new RegExp(
  `\\b(${ORDINALS.join('|')}|last|final|cover|title|front) (?:page|slide)\\b|\\bthe cover\\b`,
  'g',
);

const KINDS = 'fig|table|chart|exhibit|appendix|annex|schedule|chapter|section|part|unit|article|clause|item|note|step';
const NUMBERED = new RegExp(`\\b(${KINDS})(?:ure)?s?\\.?(?:\\s*(\\d+(?:\\.\\d+)*[a-z]?)|\\s+([a-z]|[ivx]+))\\b`, 'g');

const firstMatches = (query: string, pattern: RegExp) => [...query.matchAll(pattern)].slice(0, MOST_REFERENCES);

export const namesPageOrSection = (query: string): boolean =>
  [BY_NUMBER, BY_PLACE, NUMBERED].some((pattern) => query.search(pattern) >= 0);

/** The pages that a query names. The user may be counting pages, or reading the number off one. */
export function namedPages(query: string, { pages }: ParsedDocument): Set<number> {
  const numbered = firstMatches(query, BY_NUMBER).flatMap(([, first, last = first]) =>
    range(Number(first), Math.min(Number(last), Number(first) + MOST_REFERENCES)),
  );
  const placed = firstMatches(query, BY_PLACE).map(([, place = '']) =>
    /last|final/.test(place) ? pages.length : Math.max(1, ORDINALS.indexOf(place) + 1),
  );
  return new Set([...placed, ...numbered.flatMap((number) => [number, ...pagesPrinting(String(number), pages)])]);
}

/** The query with blanks in place of "last page" and the like, which are no words to look for. */
export const withoutPageNames = (query: string): string =>
  query.replace(BY_PLACE, (name, place) => (place ? ' '.repeat(name.length) : name));

export interface Mention extends Span {
  /** 1 for a caption or a heading, and less for what may be only a cross-reference. */
  strength: number;
}

const STRENGTH = { caption: 1, opensLine: 0.6, inText: 0.25 };

/** Finds the strongest mention on a page of the figures, tables or sections that a query names. */
export function createMentionFinder(query: string): (page: string) => Mention | undefined {
  const names = firstMatches(query, NUMBERED).map(
    ([, kind, number, letter]) =>
      `${kind}(?:ure)?\\.?${number ? `\\s*${number.replaceAll('.', '\\.')}` : `\\s+${letter}`}`,
  );
  if (!names.length) return () => undefined;
  const pattern = new RegExp(`(^[#* ]{0,8})?\\b(?:${names.join('|')})(?!\\w|\\.\\d)( ?(?:[:.|*-]|$))?`, 'gm');
  return (page) =>
    Array.from(page.matchAll(pattern), ({ 0: { length }, 2: ending, index }) => {
      const opensLine = index === 0 || page[index - 1] === '\n';
      const kind = opensLine ? (ending === undefined ? 'opensLine' : 'caption') : 'inText';
      return { start: index, end: index + length, strength: STRENGTH[kind] };
    }).sort((a, b) => b.strength - a.strength)[0];
}

export const asksForPicture = (query: string): boolean =>
  /\b(?:fig(?:ure)?|chart|graph|diagram|picture|image|photo|map|plot|illustration|photograph|colou?r|logo|icon|screenshot|flowchart|drawing|signature|stamp)s?\b/.test(
    query,
  );
