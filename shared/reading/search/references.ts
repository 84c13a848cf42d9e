import type { ParsedDocument } from '../../documents/types.ts';
import { range } from '../../numbers.ts';
import { pagesPrinting } from '../page-selection.ts';
import type { Span } from '../snippet.ts';
import type { PhraseTerm } from './terms.ts';

// A question often says where to look: "page 12", "the last slide", "Figure 3". All text here is folded.

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const MOST_REFERENCES = 10;

const BY_NUMBER = /\b(?:pages?|slides?|pp?\.)\s*(\d{1,4})\b(?:\s*(?:-|to)\s*(?:page |slide )?(\d{1,4})\b)?/g;
const ORDINAL = `${ORDINALS.join('|')}|[1-9](?:st|nd|rd|th)`;
const FROM_END = `(?:(?:${ORDINAL}|next)[- ](?:(?:to|from)[- ](?:the )?)?)?last|penultimate|final`;
const BY_PLACE = new RegExp(`\\b(${FROM_END}|${ORDINAL}|cover|title|front) (?:page|slide)\\b|\\bthe cover\\b`, 'g');

const KINDS = 'fig|table|chart|exhibit|appendix|annex|schedule|chapter|section|part|unit|article|clause|item|note|step';
const NUMBERED = new RegExp(`\\b(${KINDS})(?:ure)?s?\\.?(?:\\s*(\\d+(?:\\.\\d+)*[a-z]?)|\\s+([a-z]|[ivx]+))\\b`, 'g');

const firstMatches = (query: string, pattern: RegExp) => [...query.matchAll(pattern)].slice(0, MOST_REFERENCES);

export const namesPageOrSection = (query: string): boolean =>
  [BY_NUMBER, BY_PLACE, NUMBERED].some((pattern) => query.search(pattern) >= 0);

/** A place such as "third" counts from the start, and one such as "third to last" from the end. */
function pageAtPlace(place: string, pageCount: number): number {
  const [word = ''] = place.split(/[- ]/);
  const count = /next|penultimate/.test(word) ? 2 : Number.parseInt(word, 10) || ORDINALS.indexOf(word) + 1 || 1;
  return /last|final|penultimate/.test(place) ? pageCount + 1 - count : count;
}

/** The pages that a query names. The user may be counting pages, or reading the number off one. */
export function namedPages(query: string, { pages }: ParsedDocument): Set<number> {
  const numbered = firstMatches(query, BY_NUMBER).flatMap(([, first, last = first]) =>
    range(Number(first), Math.min(Number(last), Number(first) + MOST_REFERENCES)),
  );
  const placed = firstMatches(query, BY_PLACE).map(([, place = '']) => pageAtPlace(place, pages.length));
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

/** What finds the mentions of the figures, tables or sections that a query names. */
export function mentionTermOf(query: string): PhraseTerm {
  const references = firstMatches(query, NUMBERED);
  const names = references.map(
    ([, kind, number, letter]) =>
      `${kind}(?:ure)?\\.?${number ? `\\s*${number.replaceAll('.', '\\.')}` : `\\s+${letter}`}`,
  );
  const firstWords = [...new Set(references.flatMap(([, kind = '']) => [kind, `${kind}ure`]))];
  return { kind: 'phrase', stem: '', firstWords, pattern: new RegExp(`\\b(?:${names.join('|')})(?!\\w|\\.\\d)`, 'y') };
}

const MARKUP_BEFORE = /(?<=(?:^|\n)([#* ]{0,8}))/y;
const CAPTION_ENDING = / ?[:.|*-]| $/my;

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The strongest of the places at which that term stands on a page. */
export function strongestMention(page: string, places?: readonly Span[]): Mention | undefined {
  const mentions = places?.map(({ start, end }) => {
    const markup = matchAt(MARKUP_BEFORE, page, start)?.[1];
    const ending = matchAt(CAPTION_ENDING, page, end)?.[0];
    const kind = markup === undefined ? 'inText' : ending === undefined ? 'opensLine' : 'caption';
    return { start: start - (markup?.length ?? 0), end: end + (ending?.length ?? 0), strength: STRENGTH[kind] };
  });
  return mentions?.sort((a, b) => b.strength - a.strength)[0];
}

export const asksForPicture = (query: string): boolean =>
  /\b(?:fig(?:ure)?|chart|graph|diagram|picture|image|photo|map|plot|illustration|photograph|colou?r|logo|icon|screenshot|flowchart|drawing|signature|stamp)s?\b/.test(
    query,
  );
