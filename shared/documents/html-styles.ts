// The little of CSS that changes what a page means: what is struck out, highlighted, hidden, or set in a symbol font.
import { groupBy } from './collections.ts';
import { type Colour, fillColour, inkColour, isWarningRed, markerColour, YELLOW } from './colours.ts';
import { childrenOf, type Element, findAll, rawText } from './markup-tree.ts';
import type { Look } from './spans.ts';
import { isSymbolFont } from './symbol-fonts.ts';

/** An element with the look that it has from its own markup, the page's style sheets and its ancestors. */
export interface Styled extends Element {
  look?: Look;
  /** The background of a table's cell. */
  fill?: Colour;
}

/** A look, with the background that is the element's own. */
type Style = Look & Pick<Styled, 'fill'> & { isRed?: boolean };

/** Links, headings, code and a site's furniture have colours of their own. */
const DESIGNED = /^(?:h[1-6]|pre|code|kbd|samp|nav|header|footer|button|small|(?:fig)?caption|blockquote|title)$/;
const BY_TAG = new Map<string, Look>([
  ['s', { struck: true }],
  ['strike', { struck: true }],
  ['del', { struck: true }],
  ['ins', { change: 'inserted' }],
  ['mark', { highlight: YELLOW }],
  ['sup', { shift: 'raised' }],
  ['sub', { shift: 'lowered' }],
]);
/** Names from common style sheets, which a saved page links to and does not hold. */
const STRIKING_CLASS = /^(?:(?:text-decoration-)?line-through|(?:a-)?text-strike|strike-?through)$/;
/** On anything larger, a background is no marker pen. */
const HIGHLIGHTABLE = new Set(['span', 'font', 'mark', 'b', 'i', 'u', 'em', 'strong']);
const PARAGRAPHS = new Set(['p', 'li', 'dd']);
/** A selector of tags, classes and ids, with one inside the other. Anything else depends on state or position. */
const SIMPLE_SELECTOR = /^[\w\s.#>-]+$/;
/** Each element is tried against at most this many rules, so that time stays linear. */
const MOST_RULES_FOR_A_NAME = 50;

function hexOf(colour: string): string {
  const [, ...channels] = /^rgba?\((\d+)\W+(\d+)\W+(\d+)/.exec(colour) ?? [];
  if (channels.length > 0) return Buffer.from(channels.map(Number)).toString('hex');
  return /^#\w{3}$/.test(colour) ? colour.replace(/\w/g, '$&$&') : colour;
}

const fontOf = (families: string) => {
  const font = families.split(',')[0]?.replace(/["']/g, '').trim();
  return isSymbolFont(font) ? font : undefined;
};

const background = (colour: string): Style => ({ highlight: markerColour(colour), fill: fillColour(colour) });

const letters = (colour: string): Style =>
  isWarningRed(colour) ? { ink: '🟥', isRed: true } : { ink: inkColour(colour), isRed: false };

function lookIn(declarations: string): Style | undefined {
  const look: Style = {};
  for (const declaration of declarations.toLowerCase().split(';')) {
    const [name = '', value = ''] = declaration
      .replace('!important', '')
      .split(':', 2)
      .map((part) => part.trim());
    if (/^text-decoration(?:-line)?$/.test(name)) look.struck = value.includes('line-through');
    else if (/^background(?:-color)?$/.test(name)) Object.assign(look, background(hexOf(value)));
    else if (name === 'color') Object.assign(look, letters(hexOf(value)));
    else if (name === 'display') look.hidden = value === 'none';
    else if (name === 'font-family') look.font = fontOf(value);
    else if (name === 'vertical-align' && value === 'super') look.shift = 'raised';
  }
  return Object.keys(look).length > 0 ? look : undefined;
}

interface Rule {
  /** For the element and then for its ancestors, the names that each must have, such as "td" and ".old". */
  steps: string[][];
  look: Style;
  rank: number;
}

const weightOf = (name: string) => (name.startsWith('#') ? 10_000 : name.startsWith('.') ? 100 : 1);

function rulesIn(css: string): Rule[] {
  const rules: Rule[] = [];
  const open: string[] = [];
  let text = '';
  for (const piece of css.replace(/\/\*[\s\S]*?(?:\*\/|$)|<!--|-->/g, '').split(/([{}])/)) {
    if (piece === '{') open.push(text.slice(text.lastIndexOf(';') + 1).trim());
    const selectors = piece === '}' ? (open.pop() ?? '').split(',') : [];
    const look = selectors.length > 0 && lookIn(text);
    text = piece === '{' || piece === '}' ? '' : piece;
    // A rule for some screens only, or for print, can show that something is seen, but not that it is marked.
    if (!look || (open.length > 0 && look.hidden !== false)) continue;
    for (const selector of selectors.filter((one) => SIMPLE_SELECTOR.test(one))) {
      const steps = selector
        .trim()
        .split(/[\s>]+/)
        .reverse()
        .map((step) => step.split(/(?=[.#])/));
      const weight = steps.flat().reduce((sum, name) => sum + weightOf(name), 0);
      rules.push({ steps, look: open.length > 0 ? { hidden: false } : look, rank: weight * 1e6 + rules.length });
    }
  }
  return rules;
}

function namesOf({ name, attributes: { id, class: classes } }: Element): string[] {
  return [name, ...(id ? [`#${id}`] : []), ...(classes?.match(/\S+/g) ?? []).map((one) => `.${one}`)];
}

/** `path` has the names of each element from the root down to the one that is tried. */
function matches({ steps }: Rule, path: readonly string[][]): boolean {
  let depth = path.length;
  return steps.every((step, index) => {
    const fits = (at: number) => step.every((name) => path[at]?.includes(name));
    do depth--;
    while (index > 0 && depth >= 0 && !fits(depth));
    return depth >= 0 && fits(depth);
  });
}

/** Gives each element of the page its `look`. */
export function applyStyles(root: Element): void {
  const sheets = findAll(root, 'style').filter(({ attributes }) => attributes.media !== 'print');
  const rules = groupBy(rulesIn(sheets.map(rawText).join('\n')), ({ steps }) => steps[0]?.at(-1));
  const path: string[][] = [];
  const visit = (element: Styled, inherited?: Look, rowFill?: Colour) => {
    const { name, attributes } = element;
    const names = namesOf(element);
    path.push(names);
    const candidates =
      rules.size > 0 ? names.flatMap((one) => rules.get(one)?.slice(-MOST_RULES_FOR_A_NAME) ?? []) : [];
    const looks = [
      BY_TAG.get(name),
      (DESIGNED.test(name) || (name === 'a' && attributes.href)) && { designed: true },
      attributes.bgcolor && background(attributes.bgcolor),
      attributes.color && letters(attributes.color),
      attributes.face && { font: fontOf(attributes.face) },
      names.some((one) => STRIKING_CLASS.test(one.slice(1))) && { struck: true },
      ...candidates
        .filter((rule) => matches(rule, path))
        .sort((a, b) => a.rank - b.rank)
        .map(({ look }) => look),
      attributes.style && lookIn(attributes.style),
    ].filter(Boolean);
    element.look = inherited;
    if (looks.length > 0) {
      const { fill, isRed, ...own }: Style = Object.assign({}, ...looks);
      const isInline = HIGHLIGHTABLE.has(name);
      element.fill = fill;
      // A child cannot undo the line or the colour that its parent draws through it, or show what that hides.
      element.look = {
        ...inherited,
        ...own,
        struck: inherited?.struck || own.struck,
        ...(fill && (isInline || PARAGRAPHS.has(name)) && { ink: fill }),
        highlight: (isInline && (own.highlight ?? (isRed && '🟥'))) || inherited?.highlight,
        hidden: inherited?.hidden || (own.hidden && name !== 'html' && name !== 'body'),
      };
    }
    element.fill ??= rowFill;
    for (const child of childrenOf(element)) visit(child, element.look, name === 'tr' ? element.fill : undefined);
    path.pop();
  };
  visit(root);
}
