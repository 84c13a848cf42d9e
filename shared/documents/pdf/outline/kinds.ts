// Authors set all headings of one rank alike, so candidates are judged by kind: a style and a way of numbering.
import { groupBy, median } from '../../collections.ts';
import { type Heading, pagesWith } from './headings.ts';
import { isDotted, isNamed } from './numbering.ts';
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

/** The prominence of the running text, of capitals, of bold or a little more size, and of a chapter's title. */
const PLAIN = -0.5;
const CAPITALS = 0.7;
const STANDS_OUT = 1;
const LARGE = 3;
const TOP_OF_PAGE = 0.2;

function keyOf({ style, title, scheme, runIn }: Heading): string {
  if (runIn) return `run-in ${scheme}`;
  // A title such as "3.1 GPT-4" is in capitals by chance.
  return isDotted(scheme)
    ? `${style.size} ${style.bold} ${scheme}`
    : `${styleKey(style)} ${isUpperCase(title)} ${isNamed(scheme) && scheme}`;
}

function rankOf({ scheme, runIn }: Heading, prominence: number): number {
  const depth = scheme.split('.').length - 1;
  const byName = scheme === 'part' ? 3 : 1.5;
  return prominence - depth / 2 + (isNamed(scheme) ? byName : 0) - (runIn ? 2 : 0);
}

/** The median prominence of a kind's candidates, and the share of them that have each feature. */
function traitsOf(candidates: readonly Heading[], listed: ReadonlySet<Heading>) {
  const share = (test: (heading: Heading) => unknown) => candidates.filter(test).length / candidates.length;
  return {
    prominence: median(candidates.map(({ prominence }) => prominence)),
    spaced: share(({ spaced }) => spaced),
    leading: share(({ leadsText }) => leadsText),
    atTop: share(({ position }) => position < TOP_OF_PAGE),
    numbered: share(({ scheme }) => scheme),
    listed: share((heading) => listed.has(heading)),
  };
}

type Traits = ReturnType<typeof traitsOf>;

function isNumberedLikeSections(
  { scheme, runIn }: Heading,
  { numbered, prominence, spaced, leading }: Traits,
): boolean {
  // A plain "1." is as likely to start an item of a list; "1.1" and "Article 1" are not.
  const needed = isDotted(scheme) || isNamed(scheme) || runIn ? PLAIN : CAPITALS;
  return numbered >= 0.5 && prominence >= needed && spaced >= 0.6 && leading >= 0.4;
}

/** The more a kind stands out, the less else it has to show. */
function isSetLikeHeadings({ prominence, spaced, leading, atTop }: Traits): boolean {
  if (prominence >= LARGE) return leading >= 0.25 || atTop >= 0.6;
  if (prominence >= STANDS_OUT) return spaced >= 0.5 && leading >= 0.35;
  return prominence >= CAPITALS && spaced >= 0.8 && leading >= 0.6;
}

function judge(candidates: Heading[], listed: ReadonlySet<Heading>, pageCount: number): Kind[] {
  const [first] = candidates;
  if (!first) return [];
  const traits = traitsOf(candidates, listed);
  const isLarge = traits.prominence >= LARGE;
  const numbered = candidates.length >= 2 && isNumberedLikeSections(first, traits);
  // What occurs on one page only belongs to a cover or a figure, unless it is large and text follows.
  const recurs = pagesWith(candidates) >= 2 || pageCount <= 2 || (isLarge && traits.leading >= 0.6);
  if (!numbered && !(recurs && isSetLikeHeadings(traits)) && traits.listed < 0.5) return [];

  // Labels inside tables are often set like the headings around them.
  const members = candidates.filter(
    (heading) =>
      listed.has(heading) ||
      (numbered && heading.scheme) ||
      (heading.leadsText && (heading.spaced || isLarge)) ||
      (heading.page > 1 && (heading.position < TOP_OF_PAGE || isLarge)),
  );
  return [{ members, rank: rankOf(first, traits.prominence), numbered, listed: traits.listed }];
}

export function kindsOf(headings: readonly Heading[], listed: ReadonlySet<Heading>, pageCount: number): Kind[] {
  return [...groupBy(headings, keyOf).values()].flatMap((candidates) => judge(candidates, listed, pageCount));
}
