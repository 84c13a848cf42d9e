import { aside, type Block, heading, oneLine, paragraph, superscript, textOf } from './blocks.ts';
import { type GridCell, gridBlocks } from './cell-grid.ts';
import { hidesContent } from './html-parser.ts';
import { struckOut } from './marks.ts';
import { childrenOf, type Element, elementParser, findAll, isElement } from './markup-tree.ts';
import { spellCounter } from './office/counters.ts';
import { flowingDocument } from './parts.ts';
import type { ParsedDocument } from './types.ts';

const names = (list: string) => new Set(list.split(' '));
const UNSEEN = names('script style template noscript svg iframe canvas audio video datalist annotation xml rp');
const CONTAINERS = names(
  'address article aside blockquote body center dd details dialog div dl dt fieldset figure footer form head header ' +
    'hr html legend li main nav p section summary td th title tr',
);
const CONTROLS = names('button label option');
const COUNTERS = new Map(Object.entries({ a: 'lowerLetter', A: 'upperLetter', i: 'lowerRoman', I: 'upperRoman' }));
const TABLE_CONTENT = names('td th caption');
const ROOT = 'dogear-root';

function isHidden({ name, attributes }: Element): boolean {
  // A page that hides all of itself waits for a script to show it.
  if (name === 'html' || name === 'body') return false;
  return UNSEEN.has(name) || hidesContent(attributes);
}

const visible = (elements: Element[]) => elements.filter((element) => !isHidden(element));
const lineOf = (element: Element) => oneLine(blocksOf(element).map(textOf).join(' '));
const asText = (block: Block) => (block.kind === 'heading' ? paragraph(block.title) : block);

function listBlocks(list: Element): Block[] {
  const scheme = COUNTERS.get(list.attributes.type ?? '') ?? 'decimal';
  let number = Number(list.attributes.start || 1) - 1;
  return list.children.flatMap((node) => {
    const blocks = blocksOf({ ...list, children: [node] });
    const isItem = isElement(node) && node.name === 'li';
    if (isItem) number = Number(node.attributes.value || number + 1);
    const marker = list.name === 'ol' ? `${spellCounter(number, scheme)}. ` : '- ';
    return blocks.map((block, index) =>
      block.kind === 'text' ? paragraph((isItem && index === 0 ? marker : '  ') + block.text) : block,
    );
  });
}

/** Cells that stand directly in a `<thead>` make a row too. */
function rowsOf(element: Element): Element[] {
  const children = visible(childrenOf(element));
  const isRow = element.name === 'tr' || children.some(({ name }) => name === 'td' || name === 'th');
  return isRow ? [element] : children.flatMap(rowsOf);
}

/** What a browser shows beside a table. Where the table is never closed, that is the rest of the page. */
function outsideCells(element: Element): Element {
  const outside = element.children.filter((node) => !(isElement(node) && TABLE_CONTENT.has(node.name)));
  return { ...element, children: outside.map((node) => (isElement(node) ? outsideCells(node) : node)) };
}

function tableBlocks(element: Element): Block[] {
  const rows = rowsOf(element);
  const cellsOf = (row: Element) => visible(findAll(row, 'td', 'th'));
  const isLayout = element.attributes.role === 'presentation' || findAll(element, 'h1', 'h2').length > 0;
  if (isLayout || !rows.some((row) => cellsOf(row).length > 0)) return blocksOf(element);
  const gridCell = (cell: Element): GridCell => ({
    blocks: blocksOf(cell),
    columns: Number(cell.attributes.colspan),
    rows: Number(cell.attributes.rowspan),
  });
  const captions = childrenOf(element, 'caption').flatMap((caption) => structureOf(caption) ?? []);
  const grid = rows.map((row) => cellsOf(row).map(gridCell));
  return [...captions, ...gridBlocks(grid), ...blocksOf(outsideCells(element))];
}

const preformatted = (node: Element | string): string => {
  if (!isElement(node)) return node;
  return node.name === 'br' ? '\n' : isHidden(node) ? '' : node.children.map(preformatted).join('');
};

/** The blocks of an element that has a structure of its own. */
function structureOf(element: Element): Block[] | undefined {
  const { name } = element;
  const ifAny = (text: string, make: (text: string) => Block) => (text ? [make(text)] : []);
  if (/^h[1-6]$/.test(name)) return ifAny(lineOf(element), (title) => heading(title, Number(name[1])));
  switch (name) {
    case 'caption':
    case 'figcaption':
      return ifAny(lineOf(element), (text) => ({ kind: 'caption', text }));
    case 'pre':
      return ifAny(preformatted(element).replace(/^\n/, '').trimEnd(), (code) => paragraph(`\`\`\`\n${code}\n\`\`\``));
    case 'ul':
    case 'ol':
      return listBlocks(element);
    case 'table':
      return tableBlocks(element);
    // A site's menus are no part of the page's outline.
    case 'nav':
    case 'footer':
      return blocksOf(element).map(asText);
  }
}

/** The text of an element that stands for something other than its children. */
function standIn(element: Element): string | undefined {
  const { alt = '', alttext, type, value = '', checked } = element.attributes;
  switch (element.name) {
    case 'br':
      return '\n';
    case 'img':
      return aside('Image', alt).map(textOf).join('');
    case 'math':
      return alttext;
    case 'sup':
      return superscript(lineOf(element));
    case 'del':
    case 's':
    case 'strike':
      return struckOut(lineOf(element));
    case 'input':
      if (type === 'checkbox' || type === 'radio') return checked === undefined ? '☐ ' : '☒ ';
      return type === 'hidden' || type === 'password' ? '' : ` ${value} `;
  }
}

function blocksOf(parent: Element): Block[] {
  const blocks: Block[] = [];
  let line = '';
  const endParagraph = () => {
    const text = line
      .replace(/ {2,}/g, ' ')
      .replace(/ ?\n[ \n]*/g, '\n')
      .trim();
    if (text) blocks.push(paragraph(text));
    line = '';
  };
  const visit = (node: Element | string) => {
    if (!isElement(node)) line += node.replace(/\s+/g, ' ');
    else if (!isHidden(node)) visitElement(node);
  };
  const visitElement = (element: Element) => {
    const structure = structureOf(element);
    const text = standIn(element);
    const standsApart = structure !== undefined || CONTAINERS.has(element.name);
    if (standsApart) endParagraph();
    if (structure) for (const block of structure) blocks.push(block);
    else if (text !== undefined) line += text;
    else element.children.forEach(visit);
    if (standsApart) endParagraph();
    else if (CONTROLS.has(element.name)) line += ' ';
  };
  parent.children.forEach(visit);
  endParagraph();
  return blocks;
}

/** What a reader of the page sees, as Markdown. */
export function htmlDocument(html: string): ParsedDocument {
  let blocks: Block[] = [];
  const parser = elementParser(
    'html',
    () => true,
    (root) => {
      blocks = blocksOf(root);
    },
  );
  // One root around everything, since a fragment may have many elements, or bare text, at its top.
  parser.write(`<${ROOT}>`);
  parser.write(html.replace(/\r\n?/g, '\n'));
  parser.end();
  return flowingDocument('html', blocks);
}
