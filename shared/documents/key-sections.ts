// Which sections a digest keeps when it cannot keep all.
import { scattered } from '../numbers.ts';
import { groupBy } from './collections.ts';
import { isStatementTitle } from './financial-statements.ts';
import type { Page, ParsedDocument, Section } from './types.ts';

/** Words that lead to another part of a document, up to where its name starts. */
const POINTERS = /\b(?:[Ss]ee|[Ii]n|to|under|on) (?:(?:the|our) (?:accompanying )?|["“]|(?=[A-Z]))/g;

/** "Note 7", "Item 1A" or "Section 4.2", which is how the text refers to a numbered section. */
const LABEL = /^\p{L}+\.? \d+(?:\.\d+)*[a-z]?\b/u;

/** What each doubling of a section's length, and of the pointers to it, adds to its weight. Each level down takes some off. A financial statement is short, and is what most questions need. */
const WEIGHTS = { length: 1, pointers: 0.8, level: 1.5, statement: 4 };

/** Lengths are counted in these, so that a few lines more or less decide nothing. */
const LENGTH_UNIT = 500;

/** Without case, punctuation, plural endings or the gaps that a title's spaced letters leave. */
const keyOf = (text: string) => text.toLowerCase().replace(/s\b|[^\p{L}\p{N}]+/gu, '');

/** How many letters of a key are looked up at once. A title that is shorter is too common a phrase to count. */
const KEY_START = 10;

/** A title that more sections share leads to none of them. */
const MOST_NAMESAKES = 10;

/** How often the text points to each section, by its label or by its title. Sections of one title share the count. */
function pointersTo(sections: readonly Section[], pages: readonly Page[]): (section: Section) => number {
  const labelOf = (text: string) => LABEL.exec(text.toLowerCase())?.[0];
  const titleOf = ({ title }: Section) =>
    keyOf(
      title
        .toLowerCase()
        .replace(LABEL, '')
        .replace(/^[\d.\s]+|\(.*/g, ''),
    ).slice(0, 4 * KEY_START);
  const byLabel = groupBy(sections, ({ title }) => labelOf(title));
  const byTitle = groupBy(sections, titleOf);
  const titlesByStart = groupBy(byTitle.keys(), (title) => title.slice(0, KEY_START));
  const openings = new Set([...byTitle.keys(), ...byLabel.keys()].map((key) => key?.slice(0, 3)));
  const counts = new Map<Section, number>();
  const count = (named: readonly Section[] = []) => {
    if (named.length > MOST_NAMESAKES) return;
    for (const section of named) counts.set(section, (counts.get(section) ?? 0) + 1 / named.length);
  };
  for (const { text } of pages) {
    // A report has many thousands of these words, and `test` finds them without making a match object for each.
    while (POINTERS.test(text)) {
      const start = POINTERS.lastIndex;
      if (!openings.has(text.slice(start, start + 3).toLowerCase())) continue;
      const following = text.slice(start, start + 6 * KEY_START);
      const label = labelOf(following);
      if (label) count(byLabel.get(label));
      // A title in small letters is more often the subject than a pointer, unless it is a long one.
      const key = keyOf(following);
      const least = /^\p{Lu}/u.test(following) ? KEY_START : 2 * KEY_START;
      const title = titlesByStart
        .get(key.slice(0, KEY_START))
        ?.find((one) => one.length >= least && key.startsWith(one));
      if (title) count(byTitle.get(title));
    }
  }
  return (section) => counts.get(section) ?? 0;
}

/** The characters from each section's title to the next title that is not below it. */
function lengthsOf(sections: readonly Section[], pages: readonly Page[]): number[] {
  const pageStarts = [0];
  for (const { text } of pages) pageStarts.push((pageStarts.at(-1) ?? 0) + text.length);
  const starts = sections.map(
    ({ page, title }) =>
      (pageStarts[page - 1] ?? 0) + Math.max(0, pages[page - 1]?.text.indexOf(title.slice(0, 30)) ?? 0),
  );
  const ends = sections.map(() => pageStarts.at(-1) ?? 0);
  const open: number[] = [];
  for (const [index, { level }] of sections.entries()) {
    while (open.length && (sections[open.at(-1) ?? 0]?.level ?? 0) >= level) ends[open.pop() ?? 0] = starts[index] ?? 0;
    open.push(index);
  }
  return sections.map((_, index) => Math.max(0, (ends[index] ?? 0) - (starts[index] ?? 0)));
}

/** All sections, those that matter most first: the high ones, the long ones, and those that the text keeps pointing to. */
export function sectionsByImportance({ sections, pages }: ParsedDocument): Section[] {
  const lengths = lengthsOf(sections, pages);
  const pointers = pointersTo(sections, pages);
  const weighed = sections.map((section, index) => ({
    section,
    // Equal sections are taken from all over the document, since cutting off its end would hide the later chapters.
    place: scattered(index),
    weight:
      WEIGHTS.length * Math.round(Math.log2(1 + (lengths[index] ?? 0) / LENGTH_UNIT)) +
      (isStatementTitle(section.title.toLowerCase()) ? WEIGHTS.statement : 0) +
      WEIGHTS.pointers * Math.log2(1 + pointers(section)) -
      WEIGHTS.level * section.level,
  }));
  return weighed.sort((a, b) => b.weight - a.weight || a.place - b.place).map(({ section }) => section);
}
