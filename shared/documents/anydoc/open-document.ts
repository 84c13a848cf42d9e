// Writes an OpenDocument text or deck anew, with what anydoc would drop or run together spelled out as text.
import { DomUtils, parseDocument } from 'htmlparser2';
import { aside, type Block, oneLine, textOf } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { HEADING, toldApart } from '../colour-rules.ts';
import { type Colour, fillColour, isWhite } from '../colours.ts';
import { openZip, type Zip } from '../container.ts';
import { comment, hiddenMark, hiddenText, inserted, struckOut, tickBox } from '../marks.ts';
import { FEWEST_SHAPES, SHAPES_NOT_KEPT } from '../not-kept.ts';
import { damaged, locked } from '../refusals.ts';
import { inFont } from '../symbol-fonts.ts';
import { codeOf, lookOfColours, type Prepared, SLIDE_BREAK, TRACKED_CHANGES, withCodes } from './prepared.ts';

type Tag = NonNullable<ReturnType<typeof DomUtils.findOne>>;
type Node = Tag['children'][number];
type Properties = Record<string, string | undefined>;

const CENTIMETRES: Record<string, number> = { cm: 1, mm: 0.1, in: 2.54, pt: 2.54 / 72 };

/** Of the letters' height. Less than this only aligns them. */
const LEAST_SHIFT_PERCENT = 8;

const SHAPE = /^draw:(?:custom-shape|rect|ellipse|circle|polygon|path)$/;

const parse = (xml = '') => parseDocument(xml, { xmlMode: true }).children;
const isTag = (node: Node): node is Tag => 'attribs' in node;
const all = (name: string, nodes: Node[]) => DomUtils.getElementsByTagName(name, nodes);
const wordsIn = (tag?: Tag) =>
  oneLine(
    all('text:p', tag?.children ?? [])
      .map(DomUtils.textContent)
      .join(' '),
  );
const escaped = (text: string) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const inline = (blocks: Block[]) => blocks.map((block) => ` ${textOf(block)} `).join('');
const textBox = (xml: string) => `<draw:frame><draw:text-box>${xml}</draw:text-box></draw:frame>`;
const note = (text: string) => textBox(`<text:p>${escaped(text)}</text:p>`);

export function openOpenDocument(bytes: Uint8Array): { zip: Zip; content: string } {
  const zip = openZip(bytes);
  if (zip.text('META-INF/manifest.xml')?.includes(':encryption-data')) throw locked();
  const content = zip.text('content.xml');
  if (!content) throw damaged();
  return { zip, content };
}

/** Gives the properties of a style's text, slide or sheet, with those that it inherits. */
export function stylesIn(...files: (string | undefined)[]): (name: string | undefined) => Properties {
  const definitions = files.flatMap((xml) => parse(xml?.split('<office:body', 1)[0]));
  const fonts = new Map(all('style:font-face', definitions).map(({ attribs }) => [attribs['style:name'], attribs]));
  const styles = new Map<string | undefined, Properties>();
  for (const style of all('style:style', definitions)) {
    const [own] = ['style:text-properties', 'style:drawing-page-properties', 'style:table-properties'].flatMap((name) =>
      all(name, [style]),
    );
    const family = own?.attribs['fo:font-family'] ?? fonts.get(own?.attribs['style:font-name'])?.['svg:font-family'];
    const [cell, paragraph, graphic] = ['table-cell', 'paragraph', 'graphic'].map(
      (kind) => DomUtils.findOne(({ name }) => name.endsWith(`:${kind}-properties`), [style])?.attribs,
    );
    // A slide's cells are filled as its shapes are.
    const fill =
      graphic?.['draw:fill'] === 'none' ? 'none' : (cell?.['fo:background-color'] ?? graphic?.['draw:fill-color']);
    const shading = paragraph?.['fo:background-color'];
    styles.set(style.attribs['style:name'], {
      ...styles.get(style.attribs['style:parent-style-name']),
      ...own?.attribs,
      ...(fill && { fill }),
      ...(graphic?.['draw:fill'] && { 'draw:fill': graphic['draw:fill'] }),
      ...(shading && { shading }),
      ...(graphic?.['draw:marker-start'] && { startHead: 'true' }),
      ...(graphic?.['draw:marker-end'] && { endHead: 'true' }),
      ...(family && { font: family.replaceAll("'", '') }),
    });
  }
  return (name) => styles.get(name) ?? {};
}

function asShown(stored: string, properties: Properties): string {
  const { font = '', 'style:text-position': position = '', 'fo:background-color': background } = properties;
  const text = inFont(stored, font);
  const isUnseen = properties.onWhite && isWhite(properties['fo:color']) && !fillColour(background);
  if (properties['text:display'] === 'none' || isUnseen) return inline(hiddenText(text));
  const percent = Number.parseFloat(position.replace('super', '33').replace('sub', '-33'));
  const shift = Math.abs(percent) >= LEAST_SHIFT_PERCENT ? (percent > 0 ? 'raised' : 'lowered') : undefined;
  const look = lookOfColours(properties['fo:color'], background);
  return withCodes(text, { ...look, shift, ink: fillColour(properties.shading) ?? look.ink });
}

/** A slide's shapes from the top left, in rows of a centimetre. What has no place, such as the notes, comes last. */
function inReadingOrder(shapes: readonly Tag[]): Tag[] {
  const at = ({ attribs }: Tag, axis: string) => {
    const [, number, unit = ''] = /^(-?[\d.]+)(\w+)$/.exec(attribs[axis] ?? '') ?? [];
    return Math.round(Number(number) * (CENTIMETRES[unit] ?? 1));
  };
  const placed = shapes.filter((shape) => !Number.isNaN(at(shape, 'svg:y')));
  placed.sort((a, b) => at(a, 'svg:y') - at(b, 'svg:y') || at(a, 'svg:x') - at(b, 'svg:x'));
  return [...new Set([...placed, ...shapes])];
}

/** The colours that tell a slide's boxes apart: their fills, or else those of their short labels. */
function tellingColours(tree: Node[], styleOf: ReturnType<typeof stylesIn>): Map<Node, Colour> {
  const sideOf = (side: string) => (shape: Tag) => Number.parseFloat(shape.attribs[`svg:${side}`] ?? '').toFixed(1);
  const sizeOf = (shape: Tag) => [sideOf('width')(shape), sideOf('height')(shape)].join();
  const fillOf = ({ attribs }: Tag) => fillColour(styleOf(attribs['draw:style-name']).fill);
  const lettersOf = (shape: Tag) => styleOf(all('text:span', [shape])[0]?.attribs['text:style-name']);
  const inkOf = (shape: Tag) => lookOfColours(lettersOf(shape)['fo:color'], undefined);
  const typeOf = (shape: Tag) =>
    [lettersOf(shape)['fo:font-size'], lettersOf(shape)['fo:font-weight'] === 'bold'].join();
  const isBox = ({ name, attribs, children }: Tag) =>
    SHAPE.test(name) ||
    (name === 'draw:frame' && !attribs['presentation:class'] && all('draw:text-box', children).length > 0);
  return new Map(
    all('draw:page', tree).flatMap(({ children }) => {
      const boxes = DomUtils.findAll(isBox, children);
      const worded = boxes.filter(wordsIn);
      // Longer texts, and those in the red of a warning, are marked where they stand.
      const labels = worded.filter((box) => HEADING.test(wordsIn(box)));
      return [
        ...[...toldApart(labels, (box) => inkOf(box).ink, [typeOf])].filter(([box]) => !inkOf(box).highlight),
        ...toldApart(worded.filter(fillOf), fillOf, [sideOf('height')]),
        ...[...groupBy(boxes, sizeOf).values()].flatMap((alike) => [...toldApart(alike, fillOf, [sizeOf])]),
      ];
    }),
  );
}

/** Whether nothing but white lies under the letters of a slide, on itself or on its master. */
function isBarePaper(slide: Tag, masters: readonly Tag[], styleOf: ReturnType<typeof stylesIn>): boolean {
  const master = masters.filter(({ attribs }) => attribs['style:name'] === slide.attribs['draw:master-page-name']);
  const paints = ({ name, attribs }: Tag) => {
    const style = styleOf(attribs['draw:style-name'] ?? attribs['presentation:style-name']);
    const { fill, 'draw:fill': paper = 'none', 'draw:fill-color': colour } = style;
    const isPaper = paper === 'none' || (paper === 'solid' && isWhite(colour ?? fill));
    return (
      /^(?:draw:image|table:table)$/.test(name) || (SHAPE.test(name) ? fill !== 'none' : !isPaper || !!fillColour(fill))
    );
  };
  return !DomUtils.existsOne(paints, [slide, ...master]);
}

/** What a tick box or a list of choices shows, in a form that came from Word. */
function formFieldText({ attribs, children }: Tag): string {
  const valuesOf = (name: string) =>
    all('field:param', children).flatMap(({ attribs: own }) =>
      own['field:name'] === name ? (own['field:value'] ?? '') : [],
    );
  if (attribs['field:type']?.endsWith('CHECKBOX')) return tickBox(valuesOf('Checkbox_Checked')[0] === 'true');
  return valuesOf('Dropdown_ListEntry')[Number(valuesOf('Dropdown_Selected')[0] ?? 0)] ?? '';
}

/** What a control of LibreOffice's own forms shows. */
function controlText(control: Tag | undefined): string {
  const { 'form:label': label = '', ...state } = control?.attribs ?? {};
  if (control?.name === 'form:checkbox')
    return `${tickBox((state['form:current-state'] ?? state['form:state']) === 'checked')} ${label} `;
  if (control?.name === 'form:radio')
    return `${tickBox((state['form:current-selected'] ?? state['form:selected']) === 'true')} ${label} `;
  if (control?.name === 'form:fixed-text') return `${label} `;
  const optionsThatAre = (key: string) =>
    all('form:option', control?.children ?? []).filter(({ attribs }) => attribs[key] === 'true');
  const current = optionsThatAre('form:current-selected');
  const chosen = current.length > 0 ? current : optionsThatAre('form:selected');
  return `${state['form:current-value'] ?? state['form:value'] ?? chosen.map(({ attribs }) => attribs['form:label']).join(', ')} `;
}

/** Each different header or footer once. They hold letterheads, and notices such as "Draft". */
function marginBlocks(styles: Node[], type: 'header' | 'footer'): Block[] {
  const margins = DomUtils.findAll(({ name }) => name.replace(/-(?:first|left)$/, '') === `style:${type}`, styles);
  const texts = new Set(margins.filter(({ attribs }) => attribs['style:display'] !== 'false').map(wordsIn));
  return [...texts].filter((text) => /\p{L}/u.test(text)).flatMap((text) => aside(`Page ${type}`, text));
}

export function prepareOpenDocument(bytes: Uint8Array): Prepared {
  const { zip, content } = openOpenDocument(bytes);
  const tree = parse(content);
  const styles = parse(zip.text('styles.xml'));
  const masters = all('style:master-page', styles);
  const styleOf = stylesIn(zip.text('styles.xml'), content);
  const idOf = ({ attribs }: Tag) =>
    attribs['text:id'] ?? attribs['draw:id'] ?? attribs['form:id'] ?? attribs['xml:id'];
  const byId = new Map(DomUtils.findAll((tag) => idOf(tag) !== undefined, tree).map((tag) => [idOf(tag), tag]));
  const squares = tellingColours(tree, styleOf);
  let isInserting = false;

  /** What stands in place of an element that anydoc would misread. */
  function restated(tag: Tag): string | undefined {
    const { name, attribs, children } = tag;
    const change = byId.get(attribs['text:change-id']);
    switch (name) {
      case 'office:annotation':
      case 'officeooo:annotation': {
        const remark = inline(comment(DomUtils.textContent(all('dc:creator', children)), wordsIn(tag)));
        return (tag.parent as Tag).name === 'draw:page' ? note(remark) : escaped(remark);
      }
      case 'text:change':
        return escaped(struckOut(wordsIn(change)));
      case 'text:change-start':
      case 'text:change-end':
        isInserting = name === 'text:change-start' && all('text:insertion', change?.children ?? []).length > 0;
        return '';
      case 'field:fieldmark':
        return escaped(formFieldText(tag));
      case 'text:page-number':
        return '';
      case 'draw:control': {
        const shown = controlText(byId.get(attribs['draw:control']));
        return (tag.parent as Tag).name.startsWith('text:') ? escaped(shown) : `<text:p>${escaped(shown)}</text:p>`;
      }
      case 'draw:connector': {
        const [from, to] = ['draw:start-shape', 'draw:end-shape'].map((end) => wordsIn(byId.get(attribs[end])));
        const { startHead, endHead } = styleOf(attribs['draw:style-name']);
        const [first, second] = startHead && !endHead ? [to, from] : [from, to];
        const kind = startHead && endHead ? 'Arrow both ways' : startHead || endHead ? 'Arrow' : 'Line';
        return from && to ? note(`[${kind} from "${first}" to "${second}"] ${wordsIn(tag)}`) : undefined;
      }
      case 'draw:frame': {
        // A slide's table comes with a picture of itself.
        const table = children.filter(isTag).find((child) => child.name === 'table:table');
        if (table) return `<draw:frame>${write(table, {})}</draw:frame>`;
        // A chart is a document of its own, which holds its values as a table.
        const folder = children.filter(isTag).find((child) => child.name === 'draw:object')?.attribs['xlink:href'];
        const chart = folder ? parse(zip.text(`${folder.replace(/^\.\/|\/$/g, '')}/content.xml`)) : [];
        const [values] = all('table:table', chart);
        const title = `<text:p>[Chart: ${escaped(wordsIn(all('chart:title', chart)[0]))}]</text:p>`;
        return values && textBox(title + write(values, {}));
      }
    }
  }

  function write(node: Node, inherited: Properties): string {
    if (node.type === 'text') {
      const text = node.data.trim() ? asShown(node.data, inherited) : node.data;
      return escaped(isInserting ? inserted(text) : text);
    }
    if (!isTag(node)) return '';
    const { name, attribs } = node;
    const replacement = restated(node);
    if (replacement !== undefined) return replacement;

    // A footnote does not look like the mark that refers to it.
    const properties: Properties = {
      ...(name !== 'text:note-body' && inherited),
      ...styleOf(attribs['text:style-name']),
    };
    const attributes = Object.entries(attribs).map(([key, value]) => ` ${key}="${escaped(value)}"`);
    const element = (children: readonly Node[], first = '', last = '') =>
      `<${name}${attributes.join('')}>${first}${children.map((child) => write(child, properties)).join('')}${last}</${name}>`;
    // A slide's row gives its style to the cells that have none.
    const rowStyle = (node.parent as Tag | null)?.attribs?.['table:default-cell-style-name'];
    const fill = name === 'table:table-cell' && fillColour(styleOf(attribs['table:style-name'] ?? rowStyle).fill);
    if (fill) return element(node.children, '', `<text:p>${codeOf('fill', fill)}</text:p>`);
    // A frame has its words in a box inside it.
    const square =
      name === 'draw:frame' ? undefined : squares.get(name === 'draw:text-box' ? (node.parent as Tag) : node);
    if (square) return element(node.children, '', `<text:p>${square}</text:p>`);
    if (name !== 'draw:page') return element(node.children);
    const isHidden = styleOf(attribs['draw:style-name'])['presentation:visibility'] === 'hidden';
    if (isBarePaper(node, masters, styleOf)) properties.onWhite = 'true';
    const bare = DomUtils.findAll((tag) => SHAPE.test(tag.name) && !wordsIn(tag), node.children);
    const slide = element(
      inReadingOrder(node.children.filter(isTag)),
      isHidden ? note(hiddenMark('slide')) : '',
      bare.length >= FEWEST_SHAPES ? note(SHAPES_NOT_KEPT) : '',
    );
    return `<draw:page>${note(SLIDE_BREAK)}</draw:page>${slide}`;
  }

  return {
    bytes: zip.saveWith({ 'content.xml': tree.map((node) => write(node, {})).join('') }),
    before: [
      ...(all('text:changed-region', tree).length > 0 ? [TRACKED_CHANGES] : []),
      ...marginBlocks(styles, 'header'),
    ],
    after: marginBlocks(styles, 'footer'),
  };
}
