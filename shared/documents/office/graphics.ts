import { aside, type Block, oneLine, paragraph, table } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { attribute, childAt, childrenOf, type Element, findAll, rawText } from '../markup-tree.ts';
import type { ImageList } from '../page-images.ts';
import { indexById, type Part } from './archive.ts';
import { numberFormat } from './number-formats.ts';
import { paragraphsText } from './run-text.ts';

/** A title or a series' name, whether typed in or taken from a cell. */
const labelOf = (element: Element | undefined) =>
  oneLine(paragraphsText(childAt(element, 'tx')) || findAll(childAt(element, 'tx'), 'v').map(rawText).join(' '));

/** The values that a chart caches, by position. Categories on several levels are joined, the outer one first. */
function pointsOf(data: Element | undefined): Map<string, string> {
  const [level] = findAll(data, 'lvl');
  const isNumeric = data?.name === 'numDim' || findAll(data, 'numCache', 'numLit').length > 0;
  const format = numberFormat(level?.attributes.formatCode ?? rawText(findAll(data, 'formatCode')[0]));
  const points = new Map<string, string>();
  for (const point of findAll(data, 'pt')) {
    const { idx = '' } = point.attributes;
    const value = rawText(point).trim();
    const text = isNumeric && value && Number.isFinite(Number(value)) ? format(Number(value))[1] : value;
    points.set(idx, `${text} ${points.get(idx) ?? ''}`.trim());
  }
  return points;
}

/** The chart's series as tables: one for all that share their categories. */
function seriesTables(chart: Element | undefined): Block[] {
  // Newer charts, such as waterfalls, keep their data apart from their series.
  const shared = new Map(findAll(chart, 'data').map((data) => [data.attributes.id, data]));
  const series = findAll(chart, 'ser', 'series').map((element, index) => {
    const data = shared.get(attribute(childAt(element, 'dataId'), 'val')) ?? element;
    const pointsIn = (...names: string[]) => pointsOf(childrenOf(data).find(({ name }) => names.includes(name)));
    const name = labelOf(element) || `Series ${index + 1}`;
    return { name, categories: pointsIn('cat', 'xVal', 'strDim'), values: pointsIn('val', 'yVal', 'numDim') };
  });
  const groups = groupBy(series, ({ categories }) => JSON.stringify([...categories]));
  return [...groups.values()].map((group) => {
    const positions = [...new Set(group.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => +a - +b);
    refuseIfTooLong(positions.length * group.length);
    const rowAt = (position: string) => [
      group[0]?.categories.get(position) ?? String(Number(position) + 1),
      ...group.map(({ values }) => values.get(position) ?? ''),
    ];
    return table(['', ...group.map(({ name }) => name)], positions.map(rowAt));
  });
}

function chartBlocks(root: Element | undefined): Block[] {
  const plots = childrenOf(childAt(root, 'chart', 'plotArea'));
  const kinds = plots.flatMap(({ name }) => /^(.+?)(?:3D)?Chart$/.exec(name)?.[1] ?? []);
  const axes = plots.map((axis) => labelOf(childAt(axis, 'title'))).filter(Boolean);
  const title = labelOf(childAt(root, 'chart', 'title'));
  const label = `Chart${kinds.length > 0 ? ` (${[...new Set(kinds)].join(', ')})` : ''}${title && `: ${title}`}`;
  return [
    { kind: title ? 'caption' : 'text', text: `[${label}]` },
    ...aside('Axes', axes.join('; ')),
    ...seriesTables(root),
  ];
}

function diagramBlocks(root: Element | undefined): Block[] {
  const items = findAll(root, 'pt').map((point) => oneLine(paragraphsText(point)));
  return [paragraph(['[Diagram]', ...items.filter(Boolean).map((item) => `- ${item}`)].join('\n'))];
}

/** What a picture, a chart or a SmartArt diagram says in words. Any other element says nothing. */
export type Graphics = (element: Element) => Block[];

/** Reads the charts and diagrams among these parts, each of which is then given once. */
export async function loadGraphics(parts: readonly Part[], images: ImageList): Promise<Graphics> {
  const byId = indexById(parts);
  const unshown = new Map<string | undefined, Block[]>();
  for (const part of parts) {
    if (part.type === 'chart' || part.type === 'chartEx') unshown.set(part.id, chartBlocks(await part.root()));
    if (part.type === 'diagramData') unshown.set(part.id, diagramBlocks(await part.root()));
  }
  return (element) => {
    const references = findAll(element, 'chart', 'relIds').map((to) => attribute(to, 'dm') ?? attribute(to, 'id'));
    const blocks = references.flatMap((id) => unshown.get(id) ?? []);
    for (const id of references) unshown.delete(id);
    const description = findAll(element, 'docPr', 'cNvPr')[0]?.attributes.descr;
    const markers = findAll(element, 'blip', 'imagedata').map((image) => {
      const name = byId.get(attribute(image, 'embed') ?? attribute(image, 'id'))?.path;
      return name ? images.add({ name, description }) : `[Image${description ? `: ${description}` : ''}]`;
    });
    return references.length > 0 ? blocks : markers.map(paragraph);
  };
}

/** The address behind a link, unless the text spells it out or it leads within the file. */
export function linkBlocks(text: string, link: Part | undefined): Block[] {
  const address = link?.type === 'hyperlink' ? link.target : '';
  const isSpelledOut = text.includes(address.replace(/^(?:mailto:|https?:\/\/)|\/$/g, ''));
  return isSpelledOut ? [] : aside('Link', `${text} → ${address}`);
}
