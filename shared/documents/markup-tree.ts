import { LIMITS } from '../limits.ts';
import { htmlParser } from './html-parser.ts';
import { tooDeep, tooManyNodes } from './refusals.ts';
import { type MarkupHandlers, XmlParser } from './xml-parser.ts';

/** An HTML or XML element. An XML name has no prefix, so that any writer's namespaces, and Strict OOXML, read alike. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
}

/** HTML is written to its parser as text, and XML as UTF-8. */
interface Chunks {
  html: string;
  xml: Buffer;
}

interface Parser<Syntax extends keyof Chunks> {
  write(chunk: Chunks[Syntax]): void;
  end(): void;
}

const PARSERS: { [Syntax in keyof Chunks]: (handlers: MarkupHandlers) => Parser<Syntax> } = {
  html: htmlParser,
  xml: (handlers) => new XmlParser(handlers),
};

/** A parser that hands over each outermost element that is wanted as it ends, and keeps nothing else. */
export function elementParser<Syntax extends keyof Chunks>(
  syntax: Syntax,
  wanted: (name: string) => boolean,
  visit: (element: Element) => void,
): Parser<Syntax> {
  const open: Element[] = [];
  let depth = 0;
  let held = 0;
  const hold = (node: Element | string, parent: Element | undefined) => {
    if (++held > LIMITS.markupNodes) throw tooManyNodes();
    if (!parent) return;
    // Most elements have one child, and an array that has been pushed to reserves room for seventeen.
    if (parent.children.length === 0) parent.children = [node];
    else parent.children.push(node);
  };
  return PARSERS[syntax]({
    onopentag(name, attributes) {
      if (++depth > LIMITS.nesting) throw tooDeep();
      if (open.length === 0 && !wanted(name)) return;
      const element = { name, attributes, children: [] };
      // Office repeats newer content in an older form for old readers.
      hold(element, name === 'Fallback' ? undefined : open.at(-1));
      open.push(element);
    },
    ontext(text) {
      if (open.length > 0) hold(text, open.at(-1));
    },
    onclosetag() {
      depth--;
      const element = open.pop();
      if (!element || open.length > 0) return;
      held = 0;
      visit(element);
    },
  });
}

export const isElement = (node: Element | string): node is Element => typeof node !== 'string';

export const childrenOf = (parent: Element | undefined, name?: string): Element[] =>
  parent?.children.filter((node): node is Element => isElement(node) && (!name || node.name === name)) ?? [];

function childNamed(parent: Element, name: string): Element | undefined {
  for (const node of parent.children) if (isElement(node) && node.name === name) return node;
}

/** The first element at the end of this path of names. */
export function childAt(parent: Element | undefined, ...path: string[]): Element | undefined {
  let element = parent;
  for (const name of path) element = element && childNamed(element, name);
  return element;
}

/** The outermost descendants with one of these names, in document order. */
export function findAll(parent: Element | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  const search = (element: Element) => {
    for (const node of element.children) {
      if (!isElement(node)) continue;
      if (names.includes(node.name)) found.push(node);
      else search(node);
    }
  };
  if (parent) search(parent);
  return found;
}

/** An attribute under any prefix. A prefixed one wins, as `r:id` must over `id`. */
export function attribute(element: Element | undefined, name: string): string | undefined {
  for (const key in element?.attributes) {
    if (key.endsWith(name) && key.at(-name.length - 1) === ':') return element.attributes[key];
  }
  return element?.attributes[name];
}

/** Office keeps most settings in the `val` of a child. */
export const valueAt = (parent: Element | undefined, ...path: string[]) => attribute(childAt(parent, ...path), 'val');

export function rawText(element: Element | undefined): string {
  let text = '';
  if (element) for (const node of element.children) text += isElement(node) ? rawText(node) : node;
  return text;
}
