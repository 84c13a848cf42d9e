// The little of CSS that changes what a page means: what is struck out, highlighted, hidden, or set in a symbol font.
import { type Colour, fillColour, inkColour, isWarningRed, isWhite, markerColour, YELLOW } from './colours.ts';
import { type Rule, StyleSheet } from './css-rules.ts';
import { childrenOf, type Element, findAll, rawText } from './markup-tree.ts';
import type { Look } from './spans.ts';
import { isSymbolFont } from './symbol-fonts.ts';

/** An element with the look that it has from its own markup, the page's style sheets and its ancestors. */
export interface Styled extends Element {
  look?: Look;
  /** The background of a table's cell. */
  fill?: Colour;
  /** A rule that cannot be tested strikes it out, or its class is named as if a missing style sheet does. */
  mayBeStruck?: boolean;
}

/** A look, with what is the element's own. `content` is text that a rule puts before or after it, and `important` the part that outranks all else. */
type Style = Look &
  Pick<Styled, 'fill' | 'mayBeStruck'> & { isRed?: boolean; hasGround?: boolean; content?: string; important?: Style };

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
const STRIKING_CLASS = /(?<!\S)(?:(?:text-decoration-)?line-through|(?:a-)?text-strike|strike-?through)(?!\S)/;
const HIDING_CLASS = /(?<!\S)(?:d-none|(?:is-|ng-|u-)?hid(?:e|den)|invisible)(?!\S)/;
const SHOWING_CLASS = /\bd-(?:sm|md|lg|xx?l)-|:(?:block|flex|grid|inline|table)/;
const DOUBTFUL_CLASS =
  /(?:old|was|list|original|compare(?:-at)?)[-_]*price|price[-_]*(?:old|was|before|compare)|strike|struck|crossed|cancell?ed|deleted/i;
/** On anything larger, a background is no marker pen. */
const HIGHLIGHTABLE = new Set(['span', 'font', 'mark', 'b', 'i', 'u', 'em', 'strong']);
const PARAGRAPHS = new Set(['p', 'li', 'dd']);

function hexOf(colour: string): string {
  const [, ...channels] = /^rgba?\((\d+)\W+(\d+)\W+(\d+)/.exec(colour) ?? [];
  if (channels.length > 0) return Buffer.from(channels.map(Number)).toString('hex');
  return /^#\w{3}$/.test(colour) ? colour.replace(/\w/g, '$&$&') : colour;
}

const fontOf = (families: string) => {
  const font = families.split(',')[0]?.replace(/["']/g, '').trim();
  return isSymbolFont(font) ? font : undefined;
};

const background = (colour: string): Style => ({
  highlight: markerColour(colour),
  fill: fillColour(colour),
  hasGround: !isWhite(colour) && !/^(?:none|transparent)$/.test(colour),
});

const letters = (colour: string): Style =>
  isWarningRed(colour) ? { ink: '🟥', isRed: true } : { ink: inkColour(colour), isRed: false, white: isWhite(colour) };

function lookIn(declarations: string): Style | undefined {
  const look: Style = {};
  // Escapes and lone signs are mostly icons and separators.
  const content = /(?<![\w-])content\s*:\s*(["'])([^"'\\]{1,100})\1\s*(?:;|$)/.exec(declarations)?.[2];
  if (content && /[\p{L}\p{N}\p{Sc}%✓✔✗✘]/u.test(content)) look.content = content;
  for (const declaration of declarations.toLowerCase().split(';')) {
    const [name = '', value = ''] = declaration
      .replace('!important', '')
      .split(':', 2)
      .map((part) => part.trim());
    if (/^text-decoration(?:-line)?$/.test(name)) look.struck = value.includes('line-through');
    else if (/^background(?:-color)?$/.test(name)) Object.assign(look, background(hexOf(value)));
    else if (name === 'background-image' && value !== 'none') look.hasGround = true;
    else if (name === 'color') Object.assign(look, letters(hexOf(value)));
    else if (name === 'display') look.hidden = value === 'none' || look.hidden === true;
    else if (name === 'visibility' && value !== 'inherit') look.hidden = value !== 'visible' || look.hidden === true;
    else if (name === 'font-family') look.font = fontOf(value);
    else if (name === 'vertical-align' && value === 'super') look.shift = 'raised';
  }
  const important = declarations.split(';').filter((one) => one.includes('!important'));
  if (important.length > 0) look.important = lookIn(important.join(';').replaceAll('!important', ''));
  return Object.keys(look).length > 0 ? look : undefined;
}

/** Text that is shrunk or faded to nothing. Around other elements, the same styles only serve layout or animation. */
const VANISHING = /(?:^|;)\s*(?:font-size|opacity)\s*:\s*0(?:\.0+)?(?:px|pt|em|%)?\s*(?:!important\s*)?(?:;|$)/i;

function hidesItself(element: Element): boolean {
  const { hidden, open, style = '' } = element.attributes;
  if (element.name === 'dialog') return open === undefined;
  return (
    (hidden !== undefined && hidden !== 'until-found') || (VANISHING.test(style) && childrenOf(element).length === 0)
  );
}

/** What the names of its classes suggest of an element, where the style sheet that defines them is not at hand. */
function guessedFrom(classes: string): Style {
  return {
    hidden: HIDING_CLASS.test(classes) && !SHOWING_CLASS.test(classes),
    mayBeStruck: DOUBTFUL_CLASS.test(classes),
  };
}

/** A rule that may not apply, such as one for wide screens, shows only that something can be seen or struck out. */
const possibly = ({ hidden, struck, hasGround, important }: Style): Style => ({
  hasGround,
  important: important && possibly(important),
  ...(hidden === false && { hidden }),
  ...(struck && { mayBeStruck: true }),
});

/** From the weakest to the strongest. */
function stylesOf(element: Element, rules: readonly Rule<Style>[], lacksSheets: boolean): Style[] {
  const { name, attributes } = element;
  const ruled = rules.flatMap(({ isExact, side, style }) => (side ? [] : isExact ? style : possibly(style)));
  const inline = attributes.style ? lookIn(attributes.style) : undefined;
  const styles: (Style | '' | false | undefined)[] = [
    BY_TAG.get(name),
    (DESIGNED.test(name) || (name === 'a' && attributes.href)) && { designed: true },
    attributes.bgcolor && background(attributes.bgcolor),
    attributes.color && letters(attributes.color),
    attributes.face && { font: fontOf(attributes.face) },
    attributes.class && STRIKING_CLASS.test(attributes.class) && { struck: true },
    attributes.class && lacksSheets && guessedFrom(attributes.class),
    ...ruled,
    inline,
    ...[...ruled, inline].map((style) => style?.important),
    hidesItself(element) && { hidden: true },
  ];
  return styles.filter((style): style is Style => Boolean(style));
}

function linksToSheets(root: Element, css: string): boolean {
  const links = findAll(root, 'link').flatMap(({ attributes: { rel = '', media, href = '' } }) =>
    /^stylesheet$/i.test(rel) && media !== 'print' ? href : [],
  );
  return [...links, ...(css.match(/@import[^;]*/g) ?? [])].some((address) => !/font/i.test(address));
}

/**
 * Gives each element of the page its `look`. `linked` has the style sheets that came with the page.
 * The result says whether it links to sheets that did not.
 */
export function applyStyles(root: Element, linked: readonly string[] = []): { lacksSheets: boolean } {
  const sheets = findAll(root, 'style').filter(({ attributes }) => attributes.media !== 'print');
  const css = [...linked, ...sheets.map(rawText)].join('\n');
  const lacksSheets = linked.length === 0 && linksToSheets(root, css);
  const sheet = new StyleSheet(css, lookIn, (style) => 'struck' in style || 'hidden' in style);
  const visit = (element: Styled, inherited?: Look, rowFill?: Colour, isOnGround = lacksSheets) => {
    const { name, attributes } = element;
    const rules = sheet.enter(element);
    for (const { side, isExact, style } of rules) {
      if (side && isExact && style.content) element.children[side === 'before' ? 'unshift' : 'push'](style.content);
    }
    const looks = stylesOf(element, rules, lacksSheets);
    element.look = inherited;
    // White letters are design wherever something may lie under them.
    const mayHaveGround = isOnGround || 'background' in attributes || looks.some(({ hasGround }) => hasGround);
    if (looks.length > 0) {
      const { fill, isRed, mayBeStruck, important, ...own }: Style = Object.assign({}, ...looks);
      const isInline = HIGHLIGHTABLE.has(name);
      element.fill = fill;
      element.mayBeStruck = mayBeStruck;
      // A child cannot undo the line or the colour that its parent draws through it, or show what that hides.
      element.look = {
        ...inherited,
        ...own,
        white: !mayHaveGround && (own.white ?? inherited?.white),
        struck: inherited?.struck || own.struck,
        ...(fill && (isInline || PARAGRAPHS.has(name)) && { ink: fill }),
        highlight: (isInline && (own.highlight ?? (isRed && '🟥'))) || inherited?.highlight,
        hidden: inherited?.hidden || (own.hidden && name !== 'html' && name !== 'body'),
      };
    }
    element.fill ??= rowFill;
    for (const child of childrenOf(element))
      visit(child, element.look, name === 'tr' ? element.fill : undefined, mayHaveGround);
    sheet.leave();
  };
  visit(root);
  return { lacksSheets };
}
