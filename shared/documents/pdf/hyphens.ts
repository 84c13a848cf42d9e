import { spread } from '../../numbers.ts';
import { LINE_END_HYPHEN } from './clean-text.ts';

const BREAK = new RegExp(`${LINE_END_HYPHEN}\\n?`, 'g');
const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const REACH = 40;
/** Spellings are looked up on the pages with broken words, and on this many others. */
const SAMPLE_PAGES = 20;

/**
 * Rejoins the words that were broken at the end of a line. "docu-ment" loses its hyphen and "long-term" keeps it:
 * by how the document spells that word elsewhere, or else by which is the commoner case in it.
 */
export function rejoinWords(pages: readonly string[]): string[] {
  const halvesAt = (text: string, start: number, length: number) => {
    const head = /\p{L}*$/u.exec(text.slice(Math.max(0, start - REACH), start))?.[0] ?? '';
    const tail = /^\p{L}*/u.exec(text.slice(start + length, start + length + REACH))?.[0] ?? '';
    return { head, tail };
  };
  const breaks = pages.flatMap((text) => [...text.matchAll(BREAK)].map((at) => halvesAt(text, at.index, at[0].length)));
  if (breaks.length === 0) return [...pages];

  const words = new Set<string>();
  const sample = new Set([...pages.filter((text) => text.includes(LINE_END_HYPHEN)), ...spread(pages, SAMPLE_PAGES)]);
  for (const text of sample) for (const word of text.toLowerCase().match(WORD) ?? []) words.add(word);
  const spelling = ({ head, tail }: (typeof breaks)[number]) =>
    ['', '-'].find((joint) => words.has(`${head}${joint}${tail}`.toLowerCase()));
  const count = (joint: string) => breaks.filter((halves) => spelling(halves) === joint).length;
  const usual = count('') > count('-') ? '' : '-';

  return pages.map((text) =>
    text.replace(BREAK, (found, start: number) => {
      const halves = halvesAt(text, start, found.length);
      if (!halves.head || !halves.tail) return '-';
      return spelling(halves) ?? (/^\p{Ll}/u.test(halves.tail) ? usual : '-');
    }),
  );
}
