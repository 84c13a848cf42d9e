// Finds the rules of a style sheet that apply to each element, in time that grows only with the page.
import { range } from '../numbers.ts';
import { groupBy } from './collections.ts';
import type { Element } from './markup-tree.ts';

/** What one element must be. Its names are such as "td", ".old" and "[open]". */
interface Step {
  has: string[];
  lacks: string[];
  /** It must be the parent of the element of the step before, and not just any ancestor. */
  isParent: boolean;
}

export interface Rule<Style> {
  /** For the element and then for its ancestors. */
  steps: Step[];
  style: Style;
  rank: number;
  /** Otherwise it also depends on something that is not tested, such as a neighbour or the width of the screen. */
  isExact: boolean;
  /** It is about what stands before or after the element. */
  side?: string;
}

/** Each element is tried against at most this many rules for each of its names, and as many vital ones. */
const MOST_RULES_FOR_A_NAME = 50;
const LONGEST_SELECTOR = 300;
const ALWAYS = /^@(?:media\s+(?:only\s+)?(?:screen|all)$|layer|supports)/;
/** These hold only while the reader points at something. */
const PASSING = /:(?:hover|focus|active|visited|target)/;
const SIDE = /::?(before|after)$/;
const ANY = '*';
const NAME = /[.#]?[\w\x80-\uffff-]+|\[[\w-]+(?:=[^\]]*)?\]|\*/g;
const NEGATED = /:not\(([.#]?[\w-]+)\)/g;
/** A pseudo-class, a test of part of an attribute, or what names an element's neighbour. */
const UNTESTED = /(?!:not\([.#]?[\w-]+\))::?[\w-]+(?:\([^)]*\))?|\[[^\]]*[~|^$*]=[^\]]*\]|^.*[+~](?![^[(]*[\])])/g;

const weightOf = (name: string) => (name.startsWith('#') ? 10_000 : /^[.[]/.test(name) ? 100 : Number(name !== ANY));

function stepOf(source: string): Step {
  const namesIn = (text: string) =>
    (text.match(NAME) ?? []).map((name) => (/^\w/.test(name) ? name.toLowerCase() : name));
  return {
    has: namesIn(source.replace(NEGATED, '')),
    lacks: Array.from(source.matchAll(NEGATED), ([, name = '']) => namesIn(name)).flat(),
    isParent: source.endsWith('>'),
  };
}

const namesInSteps = (steps: readonly Step[]) => steps.flatMap(({ has, lacks }) => [...has, ...lacks]);

function selectionOf(selector: string): Omit<Rule<never>, 'style'> {
  const own = selector.replace(SIDE, '').replace(/["']/g, '');
  const tested = own.replace(UNTESTED, '').trim();
  const steps = tested
    .replace(/\s*>\s*/g, '> ')
    .replace(/^> /, '')
    .split(/\s+(?![^[]*\])/)
    .reverse()
    .map(stepOf);
  return {
    steps,
    rank: namesInSteps(steps).reduce((sum, name) => sum + weightOf(name), 0),
    isExact: tested === own && !own.includes('\\'),
    side: SIDE.exec(selector)?.[1],
  };
}

function rulesIn<Style>(css: string, styleOf: (declarations: string) => Style | undefined): Rule<Style>[] {
  const rules: Rule<Style>[] = [];
  const open: string[] = [];
  let text = '';
  for (const piece of css.replace(/\/\*[\s\S]*?(?:\*\/|$)|<!--|-->/g, '').split(/([{}])/)) {
    if (piece === '{') open.push(text.slice(text.lastIndexOf(';') + 1).trim());
    const selectors = piece === '}' ? (open.pop() ?? '').split(',') : [];
    const style = selectors.length > 0 && styleOf(text);
    text = piece === '{' || piece === '}' ? '' : piece;
    if (!style) continue;
    const holdsAlways = open.length < 3 && open.every((condition) => ALWAYS.test(condition));
    for (const selector of selectors.filter((one) => one.length <= LONGEST_SELECTOR && !PASSING.test(one))) {
      const { rank, isExact, ...selection } = selectionOf(selector.trim());
      rules.push({ ...selection, style, rank: rank * 1e6 + rules.length, isExact: isExact && holdsAlways });
    }
  }
  return rules;
}

function namesOf({ name, attributes }: Element, testsAttributes: boolean): string[] {
  const { id, class: classes } = attributes;
  return [
    ANY,
    name,
    ...(id ? [`#${id}`] : []),
    ...(classes?.match(/\S+/g) ?? []).map((one) => `.${one}`),
    ...(testsAttributes ? Object.entries(attributes).flatMap(([key, value]) => [`[${key}]`, `[${key}=${value}]`]) : []),
  ];
}

/** It follows a walk through the page, which enters each element and leaves it after its children. */
export class StyleSheet<Style> {
  readonly #rules: Map<string | undefined, Rule<Style>[]>;
  readonly #testsAttributes: boolean;
  /** The names of each element, from the root down to the one that was entered last. */
  readonly #path: string[][] = [];

  /** The rules of a style that `isVital` do not give way to the many that only set a colour. */
  constructor(css: string, styleOf: (declarations: string) => Style | undefined, isVital: (style: Style) => boolean) {
    const rules = rulesIn(css, styleOf);
    const lastOf = (alike: Rule<Style>[]) =>
      [...groupBy(alike, ({ style }) => isVital(style)).values()].flatMap((some) => some.slice(-MOST_RULES_FOR_A_NAME));
    const byName = groupBy(rules, ({ steps }) => steps[0]?.has.at(-1));
    this.#rules = new Map([...byName].map(([name, alike]) => [name, lastOf(alike)]));
    this.#testsAttributes = rules.some(({ steps }) => namesInSteps(steps).some((name) => name.startsWith('[')));
  }

  /** The rules that apply to the element, or may, from the weakest to the strongest. */
  enter(element: Element): Rule<Style>[] {
    const names = this.#rules.size > 0 ? namesOf(element, this.#testsAttributes) : [];
    this.#path.push(names);
    return names
      .flatMap((name) => this.#rules.get(name) ?? [])
      .filter((rule) => this.#matches(rule))
      .sort((a, b) => a.rank - b.rank);
  }

  leave(): void {
    this.#path.pop();
  }

  #matches({ steps }: Rule<Style>): boolean {
    /** The depths at which the step before may stand, the deepest first. */
    let depths = [this.#path.length];
    return steps.every(({ has, lacks, isParent }, index) => {
      const fits = (names?: string[]) =>
        names && has.every((name) => names.includes(name)) && !lacks.some((name) => names.includes(name));
      const above =
        isParent || index === 0 ? depths.map((depth) => depth - 1) : range(0, (depths[0] ?? 0) - 1).reverse();
      depths = above.filter((depth) => fits(this.#path[depth]));
      return depths.length > 0;
    });
  }
}
