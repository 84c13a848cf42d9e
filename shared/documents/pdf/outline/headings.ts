import { groupBy } from '../../collections.ts';
import type { Candidate, PageReading, Style } from '../types.ts';
import { numberingOf, titleKey } from './numbering.ts';
import { isUpperCase } from './styles.ts';

/** A candidate, seen against the whole document. */
export interface Heading extends Candidate {
  page: number;
  key: string;
  /** Of its number; empty if it has none. */
  scheme: string;
  /** How far it stands out from the running text: 1 for a tenth more in size, 1.5 for bold. */
  prominence: number;
}

const HEADER_ZONE = 0.15;
const FOOTER_ZONE = 0.9;
/** No section starts this far down. */
const PAGE_END = 0.95;
const CONTINUED = /\bcont(?:inued|['’]d|\.)\)?$/i;

export const pagesWith = (headings: readonly Heading[]): number => new Set(headings.map(({ page }) => page)).size;

export const isEverywhere = (namesakes: readonly Heading[], pageCount: number): boolean =>
  pagesWith(namesakes) > Math.max(2, pageCount / 2);

function prominenceOf({ title, style }: Candidate, body: Style): number {
  const family = (font: string) => font.slice(0, 4);
  return (
    10 * (style.size / body.size - 1) +
    (style.bold && !body.bold ? 1.5 : 0) +
    (isUpperCase(title) ? 0.7 : 0) +
    (style.color === body.color ? 0 : 0.5) +
    (family(style.font) === family(body.font) ? 0 : 0.3) +
    (style.italic ? (style.bold ? -0.3 : 0.4) : 0)
  );
}

/** Headers and footers repeat at one height on this page or the next but one. A large one starts its section. */
function runningAmong(namesakes: readonly Heading[], pageCount: number): Heading[] {
  const isTemplate = isEverywhere(namesakes, pageCount);
  const repeats = (one: Heading, other: Heading | undefined) =>
    other && [1, 2].includes(Math.abs(one.page - other.page)) && Math.abs(one.position - other.position) < 0.01;
  return namesakes.filter(
    (heading, index) =>
      repeats(heading, namesakes[index - 1]) ||
      (repeats(heading, namesakes[index + 1]) && (isTemplate || heading.prominence < 3)),
  );
}

export function withoutRunning(headings: readonly Heading[], pageCount: number): Heading[] {
  const atEdges = headings.filter(({ position }) => position < HEADER_ZONE || position > FOOTER_ZONE);
  const namesakes = groupBy(atEdges, ({ key, style, position }) => `${key} ${style.size} ${position < HEADER_ZONE}`);
  const running = new Set([...namesakes.values()].flatMap((group) => runningAmong(group, pageCount)));
  return headings.filter(
    (heading) => !running.has(heading) && heading.position < PAGE_END && !CONTINUED.test(heading.title),
  );
}

export function headingsOf(pages: readonly PageReading[], body: Style): Heading[] {
  return pages.flatMap(({ candidates }, index) =>
    // Node 20 is many times slower where the spread comes first.
    candidates.map((candidate) => ({
      page: index + 1,
      key: titleKey(candidate.title),
      scheme: numberingOf(candidate.title)?.scheme ?? '',
      prominence: prominenceOf(candidate, body),
      ...candidate,
    })),
  );
}
