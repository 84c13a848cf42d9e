// The numbers and letters of clauses, headings and list items, such as 4.2, (b) or Article IV.
import { groupBy } from '../../documents/collections.ts';
import type { WordSequence } from './word-sequence.ts';

export interface Label {
  /** The place of its number or letter among the words. */
  word: number;
  /** The place of the first word of its line. */
  lineStart: number;
  /** Labels of one style count along together. */
  style: string;
  /** As it is printed, such as "(b)". */
  text: string;
}

interface Candidate extends Label {
  /** What it may stand for: (i) is the first or the ninth. */
  values: number[][];
  /** A quantity that a line happens to start with looks the same. */
  isBare: boolean;
}

/** What people call a numbered part of a document, before its number. */
const PART_NAME =
  /^(?:§|(?:sub)?(?:clause|section|paragraph|para|article|art|chapter|part|schedule|annex|appendix|exhibit|rule|item|step|note|table|figure)s?|artikel|abschnitt|absatz|ziffer|kapitel|anlage|artículos?|cláusulas?|articolo|artigo|chapitre|annexe)$/i;

const LABEL = new RegExp(
  [
    String.raw`^(?<marks>[ \t>*_|-]{0,40}(?:#{1,6}[ \t*_]{0,4})?)(?:(?<name>§|\p{Lu}\p{L}+)\.? ?)??(?<open>\(?)`,
    String.raw`(?<number>\d{1,3}(?:\.\d{1,3})*|[ivxlc]{1,7}|[IVXLC]{1,7}|[a-zA-Z])`,
    String.raw`(?<close>[.):]?)[*_]*(?=\s[\s|*_–—-]{0,8}(?<next>[\p{L}"“‘'(\[]))`,
  ].join(''),
  'gmud',
);

const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50, c: 100 };
/** A stray number may stand between two labels of its style. */
const NEIGHBOURS = 3;

function valuesOf(number: string): number[][] {
  if (/\d/.test(number)) return [number.split('.').map(Number)];
  const digits = Array.from(number.toLowerCase(), (letter) => ROMAN[letter] ?? Number.NaN);
  const roman = digits.reduce((sum, digit, at) => sum + (digit < (digits[at + 1] ?? 0) ? -digit : digit), 0);
  return [[roman], [number.length === 1 ? Number.parseInt(number, 36) - 9 : Number.NaN]];
}

/** 4.3 follows 4.2, and so does 5.1. */
function follows(earlier: readonly number[], later: readonly number[]): boolean {
  const level = later.findIndex((part, at) => part !== earlier[at]);
  const step = (later[level] ?? 0) - (earlier[level] ?? 0);
  return level === later.length - 1 ? step === 1 : step > 0 && later.at(-1) === 1;
}

function candidatesIn({ text, starts }: WordSequence): Candidate[] {
  const candidates: Candidate[] = [];
  let word = 0;
  const wordFrom = (place: number) => {
    while ((starts[word] ?? place) < place) word++;
    return word;
  };
  for (const { groups = {}, indices, index } of text.matchAll(LABEL)) {
    const { marks = '', name = '', open = '', number = '', close = '', next = '' } = groups;
    const isNumber = /\d/.test(number);
    const isDotted = number.includes('.');
    if (name ? !PART_NAME.test(name) : !isNumber && !close) continue;
    // In a table, a first cell that counts along is data, unless it looks like the number of a clause.
    if (marks.includes('|') && !close && !isDotted) continue;
    const [lineStart, place = 0] = [wordFrom(index), indices?.groups?.number?.[0]];
    if (starts[wordFrom(place)] !== place) continue;
    const shape = isNumber ? number.replace(/\d+/g, '1') : number === number.toLowerCase() ? 'a' : 'A';
    candidates.push({
      word,
      lineStart,
      style: `${name.toLowerCase()}${open}${shape}${isDotted || name ? '' : close}`,
      text: `${name && `${name} `}${open}${number}${close === ')' ? close : ''}`,
      values: valuesOf(number),
      isBare: !name && !close && !marks.includes('#') && !(isDotted && /\P{Ll}/u.test(next)),
    });
  }
  return candidates;
}

/** A number at the start of a line is a label only where it counts along with others. "30 days" must stay a word. */
export function labelsOf(sequence: WordSequence): Label[] {
  const labels = [...groupBy(candidatesIn(sequence), ({ style }) => style).values()].flatMap((ofStyle) => {
    const runs = new Map<Candidate, Candidate[]>();
    for (const [index, candidate] of ofStyle.entries()) {
      const earlier = ofStyle
        .slice(Math.max(0, index - NEIGHBOURS), index)
        .findLast(({ values }) => values.some((value) => candidate.values.some((own) => follows(value, own))));
      const run = (earlier && runs.get(earlier)) ?? [];
      run.push(candidate);
      runs.set(candidate, run);
    }
    return ofStyle.filter((candidate) => (runs.get(candidate)?.length ?? 0) >= (candidate.isBare ? 4 : 2));
  });
  return labels.sort((a, b) => a.word - b.word);
}

const NUMBER = /^(?:\d[\d.]*|[IVXLC]+|[A-Z])$/;
/** What may stand between the numbers of "clauses 4.1, 4.2(a) and 4.5". */
const BETWEEN_NUMBERS = /^(?:[a-z]|[ivx]+|[,()]|and|or|to|through|und|bis|et)$/;

/** The places of the numbers that refer to a part, each with that part's name, as in "clause". */
export function referencesIn({ words }: WordSequence, labels: ReadonlyMap<number, Label>): Map<number, string> {
  const references = new Map<number, string>();
  for (const [place, name] of words.entries()) {
    if (!PART_NAME.test(name)) continue;
    const first = place + (words[place + 1] === '.' && name.length <= 4 ? 2 : 1);
    for (let next = first; !labels.has(next); next++) {
      const word = words[next] ?? '';
      // In "section 5, 30 days", the second number is no section.
      const isListed = next === first || name.endsWith('s') || word.includes('.');
      if (NUMBER.test(word) && isListed) references.set(next, name.toLowerCase().replace(/s$/, ''));
      else if (next === first || !BETWEEN_NUMBERS.test(word)) break;
    }
  }
  return references;
}
