// Finds the rules of a style sheet that apply to each element, in time that grows only with the page.
import { groupBy } from './collections.ts';
import type { Element } from './markup-tree.ts';

export interface Rule<Style> {
  /** For the element and then for its ancestors, the names that each must have, such as "td", ".old" and "[open]". */
  steps: string[][];
  style: Style;
  rank: number;
  /** Otherwise it also depends on something that is not tested, such as a neighbour or the width of the screen. */
  isExact: boolean;
  /** It is about what stands before or after the element. */
  side?: string;
}

/** Each element is tried against at most this many rules for each of its names. */
const MOST_RULES_FOR_A_NAME = 50;
const LONGEST_SELECTOR = 300;
const ALWAYS = /^@(?:media\s+(?:only\s+)?(?:screen|all)$|layer|supports)/;
/** These hold only while the reader points at something. */
const PASSING = /:(?:hover|focus|active|visited|target)/;
const SIDE = /::?(before|after)$/;
const NAME = /[.#]?[\w-]+|\[[\w-]+(?:=[^\]]*)?\]/g;
/** A pseudo-class, a test of part of an attribute, or what names an element's neighbour. */
const UNTESTED = /::?[\w-]+(?:\([^)]*\))?|\[[^\]]*[~|^$*]=[^\]]*\]|^.*[+~](?![^[(]*[\])])/g;

const weightOf = (name: string) => (name.startsWith('#') ? 10_000 : /^[.[]/.test(name) ? 100 : 1);

function selectionOf(selector: string): Omit<Rule<never>, 'style'> {
  const own = selector.replace(SIDE, '').replace(/["']/g, '');
  const tested = own.replace(UNTESTED, '').trim();
  const steps = tested
    .split(/[\s>]+(?![^[]*\])/)
    .reverse()
    .map((step) => step.match(NAME) ?? []);
  return {
    steps,
    rank: steps.flat().reduce((sum, name) => sum + weightOf(name), 0),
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

  constructor(css: string, styleOf: (declarations: string) => Style | undefined) {
    const rules = rulesIn(css, styleOf);
    this.#rules = groupBy(rules, ({ steps }) => steps[0]?.at(-1));
    this.#testsAttributes = rules.some(({ steps }) => steps.flat().some((name) => name.startsWith('[')));
  }

  /** The rules that apply to the element, or may, from the weakest to the strongest. */
  enter(element: Element): Rule<Style>[] {
    const names = this.#rules.size > 0 ? namesOf(element, this.#testsAttributes) : [];
    this.#path.push(names);
    return names
      .flatMap((name) => this.#rules.get(name)?.slice(-MOST_RULES_FOR_A_NAME) ?? [])
      .filter((rule) => this.#matches(rule))
      .sort((a, b) => a.rank - b.rank);
  }

  leave(): void {
    this.#path.pop();
  }

  #matches({ steps }: Rule<Style>): boolean {
    let depth = this.#path.length;
    return steps.every((step, index) => {
      const fits = (at: number) => step.every((name) => this.#path[at]?.includes(name));
      do depth--;
      while (index > 0 && depth >= 0 && !fits(depth));
      return depth >= 0 && fits(depth);
    });
  }
}
