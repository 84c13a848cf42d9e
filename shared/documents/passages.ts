// What search by meaning works on: the passages of each page, and a vector for each.
import { sumOf } from '../numbers.ts';
import { oneLine } from './blocks.ts';
import { groupBy } from './collections.ts';
import type { Page } from './types.ts';

/** A stretch of one page, in UTF-16 units of its text. */
export interface Passage {
  page: number;
  start: number;
  end: number;
}

export interface PassageVectors {
  /** Vectors of two models cannot be compared. */
  model: string;
  /** The last page that is embedded. Later ones are searched by their words alone. */
  through: number;
  passages: Passage[];
  /** One vector after another, each from `toBytes`. */
  values: Int8Array;
}

export interface QueryVector {
  model: string;
  values: readonly number[];
}

/** About 250 tokens, which the smallest embedding models still read whole. */
const PASSAGE_CHARACTERS = 1000;

/** Lines, and pieces of any line that is longer than a passage. */
const LINES = new RegExp(`.{1,${PASSAGE_CHARACTERS}}(?:\\s|$)|.{1,${PASSAGE_CHARACTERS}}`, 'gmu');

/** Any figure but a year. A table's figures would crowd out its labels, and the search by words finds them. */
const FIGURES = /(?<![\p{L}\d])(?!(?:19|20)\d\d\b)[-($€£]*\d[\d.,]*[%)]*(?![\p{L}\d])/gu;

const ADDRESSES = /(?:→ )?https?:\/\/\S+/g;

function wordsOf(line: string): string {
  const text = line.replace(ADDRESSES, ' ');
  return oneLine(text.includes('|') ? text.replace(FIGURES, ' ').replace(/[|$—]|-{3,}/g, ' ') : text);
}

/** A page in passages of about equal length, each with the text that is embedded for it. */
export function passagesOf({ text }: Page, page: number): (Passage & { text: string })[] {
  const lines = Array.from(text.matchAll(LINES), ({ 0: line, index }) => ({
    start: index,
    end: index + line.length,
    words: wordsOf(line),
  }));
  const length = sumOf(lines, ({ words }) => words.length + 1);
  const count = Math.ceil(length / PASSAGE_CHARACTERS);
  let before = 0;
  const groups = groupBy(lines, ({ words }) => {
    const middle = before + words.length / 2;
    before += words.length + 1;
    return Math.floor((middle * count) / length);
  });
  return [...groups.values()]
    .map((group) => ({
      page,
      start: group[0]?.start ?? 0,
      end: group.at(-1)?.end ?? 0,
      text: oneLine(group.map(({ words }) => words).join(' ')).toWellFormed(),
    }))
    .filter((passage) => /\p{L}{2}/u.test(passage.text));
}

/** A vector's direction, in a byte for each dimension. That moves a cosine by about 0.002, and takes a quarter of the room. */
export function toBytes(vector: readonly number[]): Int8Array {
  const length = Math.hypot(...vector) || 1;
  return Int8Array.from(vector, (value) => Math.round((127 * value) / length));
}
