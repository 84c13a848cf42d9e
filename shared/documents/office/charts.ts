// Charts and SmartArt diagrams, as the values and words that they are drawn from.
import { aside, type Block, oneLine, paragraph, table } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { attribute, childAt, childrenOf, type Element, findAll, rawText } from '../markup-tree.ts';
import { numberFormat } from './number-formats.ts';
import { paragraphsText } from './run-text.ts';

const DEEPEST_DIAGRAM = 20;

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

export function chartBlocks(root: Element | undefined): Block[] {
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

/** SmartArt as a list, nested as its boxes are, under the kind of its layout, such as "process" or "hierarchy". */
export function diagramBlocks(root: Element | undefined): Block[] {
  const points = findAll(root, 'pt');
  const texts = new Map(
    points.map((point, index) => [point.attributes.modelId ?? `#${index}`, oneLine(paragraphsText(point))]),
  );
  const links = findAll(root, 'cxn')
    .map(({ attributes }) => attributes)
    .filter(({ type = 'parOf' }) => type === 'parOf')
    .sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd));
  const linksFrom = groupBy(links, ({ srcId }) => srcId);
  const lines: string[] = [];
  const list = (id = '', depth = 0) => {
    const text = texts.get(id);
    if (depth > DEEPEST_DIAGRAM || !texts.delete(id)) return;
    if (text) lines.push(`${'  '.repeat(depth)}- ${text}`);
    for (const { destId } of linksFrom.get(id) ?? []) list(destId, depth + (text ? 1 : 0));
  };
  const top = points.find(({ attributes }) => attributes.type === 'doc');
  for (const id of [top?.attributes.modelId, ...texts.keys()]) list(id);
  const kind = childAt(top, 'prSet')?.attributes.loCatId;
  return [paragraph([kind ? `[Diagram (${kind})]` : '[Diagram]', ...lines].join('\n'))];
}
