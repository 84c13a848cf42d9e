// Authors set all headings of one rank alike, so candidates are judged by kind: a style and a way of numbering.
import { groupBy, type Heading, pagesWith } from './headings.ts';
import { isUpperCase, styleKey } from './styles.ts';

export interface Kind {
  members: Heading[];
  /** The higher, the nearer to the top of the outline. */
  rank: number;
  /** Most of them are numbered, as sections are. */
  numbered: boolean;
  /** The share of them that the table of contents lists. */
  listed: number;
}

/** Prominence at which a line is a heading wherever text follows, and at which it is one at the top of any page. */
const STANDS_OUT = 1;
const LARGE = 3;
const CAPITALS = 0.7;
const TOP = 0.2;

const isNamed = (scheme: string) => scheme.length > 1 && !scheme.includes('.');

function keyOf({ style, title, scheme, runIn }: Heading): string {
  if (runIn) return `run-in ${scheme}`;
  // A title such as "3.1 GPT-4" is in capitals by chance.
  return scheme.includes('.')
    ? `${style.size} ${style.bold} ${scheme}`
    : `${styleKey(style)} ${isUpperCase(title)} ${isNamed(scheme) && scheme}`;
}

function rankOf({ scheme, runIn }: Heading, prominence: number): number {
  const depth = scheme.split('.').length - 1;
  const byName = scheme === 'part' ? 3 : 1.5;
  return prominence - depth / 2 + (isNamed(scheme) ? byName : 0) - (runIn ? 2 : 0);
}

function judge(candidates: Heading[], listed: ReadonlySet<Heading>, pageCount: number): Kind[] {
  const [first] = candidates;
  if (!first) return [];
  const share = (test: (heading: Heading) => unknown) => candidates.filter(test).length / candidates.length;
  const prominence = candidates.map((heading) => heading.prominence).sort((a, b) => a - b)[candidates.length >> 1] ?? 0;
  const [spaced, leading] = [share(({ spaced }) => spaced), share(({ leadsText }) => leadsText)];

  // A plain "1." is as likely to start an item of a list; "1.1" and "Article 1" are not.
  const needed = first.scheme.length > 1 || first.runIn ? -0.5 : CAPITALS;
  const numbered =
    share(({ scheme }) => scheme) >= 0.5 &&
    candidates.length >= 2 &&
    prominence >= needed &&
    spaced >= 0.6 &&
    leading >= 0.4;
  const isStyled =
    (prominence >= CAPITALS && spaced >= 0.8 && leading >= 0.6) ||
    (prominence >= STANDS_OUT && spaced >= 0.5 && leading >= 0.35) ||
    (prominence >= LARGE && (leading >= 0.25 || share(({ position }) => position < TOP) >= 0.6));
  // What occurs on one page only belongs to a cover or a figure, unless it is large and text follows.
  const recurs = pagesWith(candidates) >= 2 || pageCount <= 2 || (prominence >= LARGE && leading >= 0.6);
  const listedShare = share((heading) => listed.has(heading));
  if (!numbered && !(isStyled && recurs) && listedShare < 0.5) return [];

  const members = candidates.filter(
    (heading) =>
      listed.has(heading) ||
      (numbered && heading.scheme) ||
      (heading.leadsText && (heading.spaced || prominence >= LARGE)) ||
      (heading.page > 1 && (heading.position < TOP || prominence >= LARGE)),
  );
  return [{ members, rank: rankOf(first, prominence), numbered, listed: listedShare }];
}

export function kindsOf(headings: readonly Heading[], listed: ReadonlySet<Heading>, pageCount: number): Kind[] {
  return [...groupBy(headings, keyOf).values()].flatMap((candidates) => judge(candidates, listed, pageCount));
}
