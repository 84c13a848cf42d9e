import { attribute, childAt, childrenOf, type Element, valueAt } from '../markup-tree.ts';
import { isOn, lookOf } from '../office/run-text.ts';
import type { Look } from '../spans.ts';

/** What matters of a paragraph's or a run's formatting, from its style or set on it directly. */
export interface Formatting {
  /** From 0. Word writes 9 for body text. */
  outlineLevel?: number;
  list?: string;
  listLevel?: number;
  bold?: boolean;
  size?: number;
  /** The English name of a built-in style, which Word stores whatever its own language. */
  style?: string;
  /** What a style does to its runs, such as striking them out. */
  look?: Look;
}

/** The styles of links, captions, quotations and code. */
const DESIGNED = /link$|^toc|caption$|^subtitle$|quote$|emphasis$|reference$|code|verbatim/;

const numberOf = (value: string | undefined) => (value === undefined ? undefined : Number.parseFloat(value));

/** The formatting that a style, a paragraph or a run sets itself, over what it inherits. */
export function formattingOf(element: Element | undefined, inherited: Formatting): Formatting {
  const paragraph = childAt(element, 'pPr');
  const bold = childAt(element, 'rPr', 'b');
  return {
    outlineLevel: numberOf(valueAt(paragraph, 'outlineLvl')) ?? inherited.outlineLevel,
    list: valueAt(paragraph, 'numPr', 'numId') ?? inherited.list,
    listLevel: numberOf(valueAt(paragraph, 'numPr', 'ilvl')) ?? inherited.listLevel,
    bold: bold ? isOn(bold) : inherited.bold,
    size: numberOf(valueAt(element, 'rPr', 'sz')) ?? inherited.size,
    style: inherited.style,
    look: inherited.look,
  };
}

export type Styles = (id: string | undefined) => Formatting;

/** Each style's formatting, with that of the styles that it is based on. No id means the default style. */
export function readStyles(root: Element | undefined): Styles {
  const styles = childrenOf(root, 'style');
  const elements = new Map(styles.map((style) => [attribute(style, 'styleId'), style]));
  const defaults = formattingOf(childAt(root, 'docDefaults', 'rPrDefault'), { size: 20 });
  const resolved = new Map<string | undefined, Formatting>();

  function resolve(id: string | undefined): Formatting {
    if (id === undefined) return defaults;
    const known = resolved.get(id);
    if (known) return known;
    // Ends a chain of styles that leads back to itself.
    resolved.set(id, defaults);
    const element = elements.get(id);
    const style = (valueAt(element, 'name') ?? id).toLowerCase();
    const base = resolve(valueAt(element, 'basedOn'));
    const rank = style === 'title' ? '1' : /^heading ?([1-9])$/.exec(style)?.[1];
    const formatting = formattingOf(element, {
      ...base,
      style,
      outlineLevel: rank ? Number(rank) - 1 : base.outlineLevel,
    });
    formatting.look = lookOf(childAt(element, 'rPr'), base.look);
    if (rank || DESIGNED.test(style)) formatting.look = { ...formatting.look, designed: true };
    // A style of another size is for another kind of text, such as small print.
    else if (formatting.look.ink && formatting.size !== base.size)
      formatting.look = { ...formatting.look, ink: undefined };
    resolved.set(id, formatting);
    return formatting;
  }

  const normal = styles.find(
    (style) => attribute(style, 'type') === 'paragraph' && /^(?:1|true|on)$/.test(attribute(style, 'default') ?? ''),
  );
  return (id) => resolve(id ?? attribute(normal, 'styleId'));
}
