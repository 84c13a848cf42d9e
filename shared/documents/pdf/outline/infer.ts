// An outline from how the pages are set.
import type { Section } from '../../types.ts';
import type { PageReading } from '../types.ts';
import { contentsOf, listedAmong } from './contents.ts';
import { type Heading, headingsOf, pagesWith, withoutRunning } from './headings.ts';
import { type Kind, kindsOf } from './kinds.ts';
import { isDeck, slideTitles } from './slides.ts';
import { commonestStyle } from './styles.ts';

/** With fewer headings than this, neither contents nor numbering is the document's skeleton. */
const MIN_SKELETON = 5;
/** A part of the skeleton that runs for more pages than this shows its lesser headings too. */
const LONG_SECTION = 12;

const membersOf = (kinds: readonly Kind[]) => kinds.flatMap(({ members }) => members);

const highestRank = (kinds: readonly Kind[]) =>
  kinds.length > 0 ? kinds.reduce((highest, { rank }) => Math.max(highest, rank), -Infinity) : Infinity;

/** The headings that the author singled out, by listing or by numbering them, and those among them that outrank these. */
function skeletonOf(kinds: readonly Kind[], listed: readonly Heading[], pageCount: number): Set<Heading> {
  const singledOut = kinds.filter((kind) => (listed.length > 0 ? kind.listed >= 0.6 : kind.numbered));
  const own = [...new Set([...listed, ...membersOf(singledOut)])].sort((a, b) => a.page - b.page);
  if (own.length < MIN_SKELETON || (listed.length === 0 && pagesWith(own) < pageCount / 8)) return new Set();
  const highest = highestRank(singledOut.filter(({ members }) => members.length > 2));
  // A cover and attachments have large type of their own.
  const [first, last] = [(own[0]?.page ?? 0) - 1, own.at(-1)?.page ?? 0];
  const isAmong = ({ members }: Kind) => members.some(({ page }) => page >= first && page <= last);
  return new Set([...own, ...membersOf(kinds.filter((kind) => kind.rank > highest + 0.5 && isAmong(kind)))]);
}

/** A title that occurs once ranks with the chapters, or the whole outline would hang from it. */
function ranksOf(kinds: readonly Kind[]): Map<Heading, number> {
  const ceiling = highestRank(kinds.filter(({ members }) => pagesWith(members) > 2));
  return new Map(kinds.flatMap(({ members, rank }) => members.map((heading) => [heading, Math.min(rank, ceiling)])));
}

function pagesOfLongSections(skeleton: ReadonlySet<Heading>, pageCount: number): (page: number) => boolean {
  const starts = [1, ...[...skeleton].map(({ page }) => page).sort((a, b) => a - b), pageCount + 1];
  const isLong = new Array<boolean>(pageCount + 1).fill(skeleton.size === 0);
  for (const [index, start] of starts.entries()) {
    const end = starts[index + 1] ?? start;
    if (end - start > LONG_SECTION) isLong.fill(true, start, end);
  }
  return (page) => isLong[page] ?? false;
}

/** A heading is one level below the last that outranks it, so no level is ever skipped. */
function withLevels(headings: readonly Heading[], rankOf: (heading: Heading) => number): Section[] {
  const open: number[] = [];
  return headings.map((heading) => {
    const rank = rankOf(heading);
    while (open.length > 0 && (open.at(-1) ?? 0) <= rank) open.pop();
    return { title: heading.title, page: heading.page, level: open.push(rank) };
  });
}

export function inferOutline(pages: readonly PageReading[], labels: readonly (string | undefined)[]): Section[] {
  const written = pages.filter((page) => page.body);
  const body = commonestStyle(written.flatMap((page) => page.body ?? []))?.style;
  if (!body) return [];
  const candidates = headingsOf(pages, body);
  if (isDeck(written)) return slideTitles(candidates, written.length);

  const entries = contentsOf(pages.map(({ text }) => text));
  const contentsPages = new Set(entries.map(({ page }) => page));
  const headings = withoutRunning(candidates, written.length).filter(({ page }) => !contentsPages.has(page));
  const listed = listedAmong(headings, entries, labels);
  const kinds = kindsOf(headings, listed, written.length);
  const contentsHold = listed.size >= Math.max(MIN_SKELETON, 0.4 * entries.length);
  const skeleton = skeletonOf(kinds, contentsHold ? [...listed] : [], written.length);

  const ranks = ranksOf(kinds);
  const isInLongSection = pagesOfLongSections(skeleton, pages.length);
  const chosen = headings.filter(
    (heading) => skeleton.has(heading) || (ranks.has(heading) && isInLongSection(heading.page)),
  );
  // Nothing outside the skeleton outranks anything in it.
  return withLevels(
    chosen,
    (heading) => (ranks.get(heading) ?? heading.prominence) + (skeleton.has(heading) ? 1e6 : 0),
  );
}
