import { oneLine } from '../../shared/documents/blocks.ts';
import type { ParsedDocument } from '../../shared/documents/types.ts';
import { rankPages } from '../../shared/reading/search/rank.ts';
import { parseQuery } from '../../shared/reading/search/terms.ts';
import { preview, sentencesIn } from '../../shared/reading/snippet.ts';

const PASSAGE_CHARACTERS = { least: 300, most: 600 };
const FIRST_ROWS = 3;

/** Sentences, and the lines of whatever is not prose. */
export const sentencesOf = (text: string): string[] =>
  sentencesIn(text).flatMap(({ start, end }) => oneLine(text.slice(start, end)) || []);

/** The items that share a word with the question, best first, by the ranking that document_read uses. */
export function ranked<Item>(question: string, items: readonly Item[], textOf: (item: Item) => string): Item[] {
  const pages = items.map((item) => ({ text: textOf(item) }));
  const document: ParsedDocument = { format: 'txt', unit: 'part', pages, sections: [], captions: [], sheets: [] };
  const ranking = rankPages(parseQuery(question), [{ uploadId: '', filename: '', document }]);
  return ranking.flatMap(({ page }) => items[page - 1] ?? []);
}

const CONTENTS_ENTRIES = 8;

/** A list of contents has every heading's words and none of the answers. Its lines end in rising page numbers. */
export function isContents(text: string): boolean {
  const numbers = text.match(/(?<=^\D{3,120}[ .])\d{1,3}$/gm)?.map(Number) ?? [];
  return numbers.length >= CONTENTS_ENTRIES && numbers.every((number, index) => number >= (numbers[index - 1] ?? 0));
}

const isRow = (line = '') => line.startsWith('|');

/** A row of a table under its header, or else enough sentences to make sense. */
function passageAt(sentences: readonly string[], start: number): string[] {
  if (isRow(sentences[start])) {
    const header = sentences.findLastIndex((line, index) => index < start && !isRow(line)) + 1;
    return [...new Set([header, header + 1, start])].flatMap((index) => sentences[index] ?? []);
  }
  const passage: string[] = [];
  for (const sentence of sentences.slice(start)) {
    if (passage.join(' ').length >= PASSAGE_CHARACTERS.least || isRow(sentence)) break;
    passage.push(preview(sentence, PASSAGE_CHARACTERS.most));
  }
  return passage;
}

/** The lines of a page that best match the question, or its first ones. */
export function bestPassage(question: string, text: string): string[] {
  const sentences = sentencesOf(text);
  const passages = sentences.map((_, start) => passageAt(sentences, start));
  // An answer follows the words that name it, so a match counts double in a passage's first sentence.
  const [best = 0] = ranked(question, [...passages.keys()], (start) => [sentences[start], passages[start]].join(' '));
  const passage = passages[best] ?? [];
  // A table's header says nothing without some of its rows.
  const isHeaderOnly = isRow(passage[0]) && passage.length <= 2;
  const rows = isHeaderOnly ? sentences.slice(best + 1, best + 2 + FIRST_ROWS).filter(isRow) : [];
  return [...new Set([...passage, ...rows])];
}
