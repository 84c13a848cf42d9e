import { aside, type Block, heading, oneLine, paragraph, textOf } from './blocks.ts';
import { type GridCell, gridBlocks } from './cell-grid.ts';
import { inkedParagraph, withInkMarks } from './colour-rules.ts';
import { dataImageName } from './data-images.ts';
import { mathMlEquation } from './equations.ts';
import { linksToShow } from './html-links.ts';
import { withFontsAsSpans } from './html-parser.ts';
import { applyStyles, type Styled } from './html-styles.ts';
import { linkNote, quoted, tickBox } from './marks.ts';
import { childAt, childrenOf, type Element, elementParser, findAll, isElement, rawText } from './markup-tree.ts';
import { spellCounter } from './office/counters.ts';
import { type ImageInFile, ImageList } from './page-images.ts';
import { flowingDocument } from './parts.ts';
import { hiddenNotes, markedText, PLAIN, plainText, type Span } from './spans.ts';
import type { ParsedDocument } from './types.ts';

const names = (list: string) => new Set(list.split(' '));
const UNSEEN = names('script style template noscript canvas audio video datalist xml rp');
const CONTAINERS = names(
  'address article aside body center dd details dialog div dl dt fieldset figure footer form head header ' +
    'hr html legend li main nav p section summary td th title tr',
);
/** Hidden, these are trackers, stores of icons, or a second form of what is shown. */
const PICTURED = names('img svg math iframe frame');
const CONTROLS = names('button label option');
const COUNTERS = new Map(Object.entries({ a: 'lowerLetter', A: 'upperLetter', i: 'lowerRoman', I: 'upperRoman' }));
const TABLE_CONTENT = names('td th caption');
/** How the common fonts of icons name one, which an empty element then shows. */
const iconNamed = (shapes: string) =>
  new RegExp(
    `(?<!\\S)(?:fa|bi|icon|glyphicon|mdi)-(?:circle-|square-)?(?:${shapes})(?:-(?:circle|square|sign|fill|lg|o|bold|outline))*(?!\\S)`,
  );
const ICONS: [RegExp, string][] = [
  [iconNamed('check(?:2|mark)?|ok|tick'), ' ✓ '],
  [iconNamed('times|xmark|x|cross|remove|close'), ' ✗ '],
];
const ROOT = 'dogear-root';
const PIXELS_PER_INCH = 96;
const ICON_PIXELS = 50;
/** Newsletters pad their hidden first line with hundreds of characters that have no width. */
const PADDING = /\p{Default_Ignorable_Code_Point}(?!\S)/gu;

const FRAME_NOT_KEPT = '[Not kept: a page that is shown here in a frame.]';
const SHEETS_NOT_KEPT = '[Not kept: the style sheets that this page links to, which may strike out or hide text.]';

/** Gives the marker of the image at an address, if the file holds that image. */
type ImageMarker = (source: string, description?: string, inches?: ImageInFile['inches']) => string | undefined;

/** What the blocks of a page refer to. */
interface Page {
  imageAt: ImageMarker;
  links: ReadonlySet<Element>;
  /** The blocks that only follow the text, and so are no part of a heading. */
  notes: Set<Block>;
}

/** It holds nothing to read. KaTeX draws an equation from loose signs, beside its MathML. */
const isSkipped = ({ name, attributes }: Element) => UNSEEN.has(name) || attributes.class === 'katex-html';

const readable = (elements: Element[]) => elements.filter((element) => !isSkipped(element));
/** It is hidden where its parent is not, and so takes no place among its neighbours. */
const isLeftOut = ({ look }: Styled, parent: Styled) => look?.hidden && !parent.look?.hidden;
const shownOf = (spans: readonly Span[]) => spans.filter(({ look }) => !look.hidden);
const asText = (block: Block) => (block.kind === 'heading' ? paragraph(block.title) : block);

function doubtsOn(element: Styled): Block[] {
  const { mayBeStruck, look, children } = element;
  if (!mayBeStruck || look?.struck || look?.hidden) return [];
  const text = children.map((node) => (isElement(node) ? rawText(node) : node)).join(' ');
  return text.trim() ? aside('May be struck out', quoted(text)) : [];
}

function listBlocks(list: Element, page: Page): Block[] {
  const scheme = COUNTERS.get(list.attributes.type ?? '') ?? 'decimal';
  const step = list.attributes.reversed === undefined ? 1 : -1;
  let number = Number(list.attributes.start || (step > 0 ? 1 : childrenOf(list, 'li').length)) - step;
  return list.children.flatMap((node) => {
    const blocks = blocksOf({ ...list, children: [node] }, page);
    const isItem = isElement(node) && node.name === 'li' && !isLeftOut(node, list);
    if (isItem) number = Number(node.attributes.value || number + step);
    const marker = list.name === 'ol' ? `${spellCounter(number, scheme)}. ` : '- ';
    return blocks.map((block, index) =>
      block.kind === 'text' ? { ...block, text: (isItem && index === 0 ? marker : '  ') + block.text } : block,
    );
  });
}

/** Cells that stand directly in a `<thead>` make a row too. */
function rowsOf(element: Element): Element[] {
  const children = readable(childrenOf(element));
  const isRow = element.name === 'tr' || children.some(({ name }) => name === 'td' || name === 'th');
  return isRow ? [element] : children.flatMap(rowsOf);
}

/** What a browser shows beside a table. Where the table is never closed, that is the rest of the page. */
function outsideCells(element: Element): Element {
  const outside = element.children.filter((node) => !(isElement(node) && TABLE_CONTENT.has(node.name)));
  return { ...element, children: outside.map((node) => (isElement(node) ? outsideCells(node) : node)) };
}

/** A cell that holds only an icon is not empty, as a list of features shows. */
function cellBlocks(cell: Styled, page: Page): Block[] {
  const blocks = blocksOf(cell, page);
  const hasIcon = () =>
    findAll(cell, 'svg', 'img', 'i').some(({ name, attributes }) => name === 'svg' || attributes.class);
  return blocks.length === 0 && !cell.look?.hidden && hasIcon() ? [paragraph('[Icon]')] : blocks;
}

function tableBlocks(element: Element, page: Page): Block[] {
  const rows = rowsOf(element);
  const cellsOf = (row: Element): Styled[] => readable(findAll(row, 'td', 'th'));
  const isLayout = element.attributes.role === 'presentation' || findAll(element, 'h1', 'h2').length > 0;
  if (isLayout || !rows.some((row) => cellsOf(row).length > 0)) return blocksOf(element, page);
  const gridCell = (cell: Styled): GridCell => ({
    blocks: [...cellBlocks(cell, page), ...doubtsOn(cell)],
    columns: Number(cell.attributes.colspan),
    rows: Number(cell.attributes.rowspan),
    fill: cell.name === 'td' ? cell.fill : undefined,
  });
  const captions = childrenOf(element, 'caption').flatMap((caption) => structureOf(caption, page) ?? []);
  const grid = rows.map((row) => {
    const cells: GridCell[] = [];
    const notes = doubtsOn(row);
    for (const cell of cellsOf(row)) {
      if (isLeftOut(cell, row)) notes.push(...blocksOf(cell, page));
      else cells.push(gridCell(cell));
    }
    const last = cells.pop() ?? { blocks: [] };
    return [...cells, { ...last, blocks: [...last.blocks, ...notes] }];
  });
  return [...captions, ...gridBlocks(grid), ...blocksOf(outsideCells(element), page)];
}

function preformatted(element: Styled): Span[] {
  const look = element.look ?? PLAIN;
  if (element.name === 'br') return [{ text: '\n', look }];
  return isSkipped(element)
    ? []
    : element.children.flatMap((node) => (isElement(node) ? preformatted(node) : { text: node, look }));
}

/** The blocks of an element that has a structure of its own. */
function structureOf(element: Element, page: Page): Block[] | undefined {
  const { name } = element;
  const asOneLine = (make: (text: string) => Block) => {
    const blocks = blocksOf(element, page);
    const line = oneLine(blocks.flatMap((block) => (page.notes.has(block) ? [] : textOf(block))).join(' '));
    return [...(line ? [make(line)] : []), ...blocks.filter((block) => page.notes.has(block))];
  };
  if (/^h[1-6]$/.test(name)) return asOneLine((title) => heading(title, Number(name[1])));
  switch (name) {
    case 'caption':
    case 'figcaption':
      return asOneLine((text) => ({ kind: 'caption', text }));
    case 'pre': {
      const spans = preformatted(element);
      const code = markedText(shownOf(spans)).replace(/^\n/, '').trimEnd();
      return [...(code ? [paragraph(`\`\`\`\n${code}\n\`\`\``)] : []), ...hiddenNotes(spans)];
    }
    // In a reply, this is all that tells the other side's words from the sender's.
    case 'blockquote':
      return blocksOf(element, page).map((block) =>
        block.kind === 'text' ? paragraph(block.text.replace(/^/gm, '> ')) : block,
      );
    case 'ul':
    case 'ol':
      return listBlocks(element, page);
    case 'table':
      return tableBlocks(element, page);
    // A site's menus are no part of the page's outline.
    case 'nav':
    case 'footer':
      return blocksOf(element, page).map(asText);
  }
}

function imageText({ attributes }: Element, imageAt: ImageMarker): string {
  const { src = '', alt: description, width, height } = attributes;
  const pixels = { width: Number(width ?? height), height: Number(height ?? width) };
  const inches = pixels.width
    ? { width: pixels.width / PIXELS_PER_INCH, height: pixels.height / PIXELS_PER_INCH }
    : undefined;
  const marker = imageAt(src, description, inches);
  if (marker) return marker;
  // Nothing is fetched. An empty description says that the image is decoration.
  if (description === undefined) return pixels.width < ICON_PIXELS ? '' : '[Image]';
  return aside('Image', description).map(textOf).join('');
}

/** A drawing without words may have a name, such as "Not included". */
function drawingText(svg: Element): string {
  const words = findAll(svg, 'text').map(rawText).join(' ').trim();
  const name = svg.attributes['aria-label'] ?? rawText(childAt(svg, 'title'));
  return aside('Drawing', words || name)
    .map(textOf)
    .join('');
}

/** A closed list shows only what is chosen in it, which is its first option unless another is. */
function chosenIn(select: Element): string {
  const options = findAll(select, 'option');
  const chosen = options.filter(({ attributes }) => attributes.selected !== undefined);
  const textsOf = (some: Element[]) => some.map((option) => oneLine(rawText(option))).join(', ');
  const shown = chosen.length > 0 || select.attributes.multiple !== undefined ? chosen : options.slice(0, 1);
  const others = aside('Not chosen', textsOf(options.filter((option) => !shown.includes(option))));
  return ` ${textsOf(shown)} ${others.map(textOf).join('')} `;
}

/** The text of an element that stands for something other than its children. */
function standIn(element: Styled, page: Page): string | undefined {
  if (element.look?.hidden && PICTURED.has(element.name)) return '';
  const { alttext, type = '', value = '', checked, max = '1' } = element.attributes;
  switch (element.name) {
    case 'br':
      return '\n';
    case 'img':
      return imageText(element, page.imageAt);
    case 'svg':
      return drawingText(element);
    case 'i':
    case 'span':
      return element.children.length === 0
        ? ICONS.find(([named]) => named.test(element.attributes.class ?? ''))?.[1]
        : undefined;
    case 'iframe':
    case 'frame':
      return Number(element.attributes.width) < ICON_PIXELS ? '' : FRAME_NOT_KEPT;
    case 'math':
      return alttext ?? mathMlEquation(element);
    case 'select':
      return chosenIn(element);
    case 'progress':
    case 'meter':
      return value && ` ${value} of ${max} `;
    case 'input':
      if (/^(?:checkbox|radio)$/i.test(type)) return `${tickBox(checked !== undefined)} `;
      return /^(?:hidden|password)$/i.test(type) ? '' : ` ${value} `;
  }
}

function blocksOf(parent: Styled, page: Page): Block[] {
  const blocks: Block[] = [];
  let spans: Span[] = [];
  let notes: Block[] = [];
  const endParagraph = () => {
    if (spans.length === 0) return;
    const block = inkedParagraph(shownOf(spans));
    const text = block.text
      .replace(/ {2,}/g, ' ')
      .replace(/ ?\n[ \n]*/g, '\n')
      .trim();
    if (text) blocks.push({ ...block, text });
    for (const note of [...hiddenNotes(spans), ...notes]) {
      blocks.push(note);
      page.notes.add(note);
    }
    [spans, notes] = [[], []];
  };
  const visitChildren = ({ children, look = PLAIN }: Styled) => {
    for (const node of children) {
      if (!isElement(node))
        spans.push({ text: (look.hidden ? node.replace(PADDING, '') : node).replace(/\s+/g, ' '), look });
      else if (!isSkipped(node)) visitElement(node);
    }
  };
  const visitElement = (element: Styled) => {
    const { name, attributes, look = PLAIN } = element;
    const structure = structureOf(element, page);
    const text = standIn(element, page);
    const standsApart = structure !== undefined || CONTAINERS.has(name);
    if (standsApart) endParagraph();
    const [line, start] = [spans, spans.length];
    const ticked = attributes['aria-checked'];
    if (ticked && name !== 'input') spans.push({ text: `${tickBox(ticked === 'true')} `, look: PLAIN });
    if (structure) for (const block of structure) blocks.push(block);
    else if (text !== undefined) spans.push({ text, look: { ...look, font: undefined } });
    else visitChildren(element);
    if (page.links.has(element) && !look.hidden) {
      notes.push(...linkNote(plainText(line.slice(start)), attributes.href?.trim()));
      spans.push({ text: '', look });
    }
    if (element.mayBeStruck) {
      notes.push(...doubtsOn(element));
      spans.push({ text: '', look });
    }
    if (standsApart) endParagraph();
    else if (CONTROLS.has(name)) spans.push({ text: ' ', look });
  };
  visitChildren(parent);
  endParagraph();
  return blocks;
}

/** What a reader of the page sees, as Markdown. `sheets` are the style sheets that came with it. */
export function htmlBlocks(
  html: string,
  imageAt: ImageMarker = () => undefined,
  sheets: readonly string[] = [],
): Block[] {
  let blocks: Block[] = [];
  const parser = elementParser(
    'html',
    () => true,
    (root) => {
      const { lacksSheets } = applyStyles(root, sheets);
      const { links, notice } = linksToShow(root);
      const content = withInkMarks(blocksOf(root, { imageAt, links, notes: new Set() }));
      blocks = [...(lacksSheets && content.length > 0 ? [paragraph(SHEETS_NOT_KEPT)] : []), ...content, ...notice];
    },
  );
  // One root around everything, since a fragment may have many elements, or bare text, at its top.
  parser.write(`<${ROOT}>`);
  parser.write(withFontsAsSpans(html).replace(/\r\n?/g, '\n'));
  parser.end();
  return blocks;
}

export function htmlDocument(html: string): ParsedDocument {
  const images = new ImageList();
  const blocks = htmlBlocks(html, (source, description, inches) => {
    const name = dataImageName(source);
    return name && images.add({ name, description, inches });
  });
  return flowingDocument('html', blocks, images);
}
