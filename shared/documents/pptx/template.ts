// What slides take from their layouts and masters: where placeholders stand, and text that is printed on every slide.
import { childAt, type Element, findAll } from '../markup-tree.ts';
import { ofType, type Part } from '../office/archive.ts';
import { frameOf } from '../office/drawing.ts';
import { paragraphsText } from '../office/run-text.ts';
import { readColourScheme, type Theme, themeOf } from '../office/theme.ts';

export interface Template {
  /** The layout and its master, in that order. */
  parts: (Element | undefined)[];
  /** The `clrScheme` of its theme. */
  scheme?: Element;
  frameOf(shape: Element): Element | undefined;
  /** The placeholder in the layout, whose lists a shape's own follow. */
  parentOf(shape: Element): Element | undefined;
  /** Such as "Confidential". */
  texts: string[];
  theme: Theme;
}

export const placeholderOf = (shape: Element) =>
  (
    childAt(shape, 'nvSpPr', 'nvPr', 'ph') ??
    childAt(shape, 'nvPicPr', 'nvPr', 'ph') ??
    childAt(shape, 'nvGraphicFramePr', 'nvPr', 'ph')
  )?.attributes;

/** A placeholder's role, such as "title". One for content has none written. A free shape is no placeholder. */
export function roleOf(shape: Element): string | undefined {
  const placeholder = placeholderOf(shape);
  return placeholder && (placeholder.type ?? 'body');
}

async function readTemplate(layout: Part): Promise<Template> {
  const root = await layout.root();
  const own = findAll(root, 'sp');
  const masterPart = ofType(await layout.related(), 'slideMaster');
  const masterRoot = await masterPart?.root();
  const master = findAll(masterRoot, 'sp');
  const scheme = await readColourScheme((await masterPart?.related()) ?? []);
  const shown = /^(?:0|false)$/.test(root?.attributes.showMasterSp ?? '') ? own : [...master, ...own];
  const inRoleOf = (shape: Element, shapes: readonly Element[]) =>
    shapes.find((other) => roleOf(other) === roleOf(shape));
  const parentOf = (shape: Element) => {
    if (!roleOf(shape)) return undefined;
    const index = placeholderOf(shape)?.idx;
    return own.find((other) => index !== undefined && placeholderOf(other)?.idx === index) ?? inRoleOf(shape, own);
  };
  return {
    parentOf,
    parts: [root, masterRoot],
    scheme,
    theme: themeOf(scheme),
    frameOf: (shape) => (roleOf(shape) ? (frameOf(parentOf(shape)) ?? frameOf(inRoleOf(shape, master))) : undefined),
    texts: shown.flatMap((shape) => (roleOf(shape) ? [] : paragraphsText(shape))).filter((text) => /\p{L}/u.test(text)),
  };
}

/** Gives the template of the slide with these parts, reading each layout once. */
export function createTemplates(): (related: readonly Part[]) => Promise<Template> | undefined {
  const known = new Map<string | undefined, Promise<Template>>();
  return (related) => {
    const layout = ofType(related, 'slideLayout');
    if (layout && !known.has(layout.path)) known.set(layout.path, readTemplate(layout));
    return layout && known.get(layout.path);
  };
}
