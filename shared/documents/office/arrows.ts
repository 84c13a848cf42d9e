// Says which shapes the arrows of a drawing join. Few are glued to their shapes: most only end near them.
import { type Block, clip, paragraph } from '../blocks.ts';
import { areaOf, type Box, centreOf, distanceTo, holds, type Point } from './boxes.ts';

/** A shape that an arrow may touch. */
export interface Node {
  id?: string;
  box?: Box;
  blocks: Block[];
  text: string;
}

interface End {
  /** The shape that it is glued to. */
  id?: string;
  point?: Point;
  hasHead: boolean;
}

export interface Arrow {
  start: End;
  end: End;
  /** A broad arrow, which stands between its shapes and does not touch them. */
  isBlock?: boolean;
  label?: string;
  box?: Box;
}

/** How far from its shape an arrow may end, and how far from an arrow its label may stand. */
const INCHES = { line: 0.35, block: 0.8, plainLine: 0.05, label: 0.3 };
const NAME_TOKENS = 20;
const LONGEST_LABEL = 30;
/** Beyond this many pairs of an arrow and a shape, as on a map, only glued arrows are followed. */
const MOST_PAIRS = 250_000;
const DIRECTIONS = ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'];

/** The closest shape within reach, and of several that the point is in, the smallest. */
function nearest(nodes: readonly Node[], point: Point, reach: number): Node | undefined {
  let best: { node: Node; rank: number } | undefined;
  for (const node of nodes) {
    if (!node.box || distanceTo(node.box, point) > reach) continue;
    const rank = distanceTo(node.box, point) + areaOf(node.box) / 1000;
    if (!best || rank < best.rank) best = { node, rank };
  }
  return best?.node;
}

function directionOf({ start, end }: Arrow): string {
  if (!start.point || !end.point) return '→';
  const [from, to] = end.hasHead ? [start.point, end.point] : [end.point, start.point];
  const eighths = Math.round(Math.atan2(to.y - from.y, to.x - from.x) / (Math.PI / 4));
  if (start.hasHead && end.hasHead) return Math.abs(eighths) === 2 ? '↕' : '↔';
  return DIRECTIONS.at(eighths) ?? '→';
}

/**
 * `lines` has one for each pair of shapes that is joined, and `joined` those shapes. An arrow that joins no two, such
 * as one that shows a trend, is `loose`: a sign to be read where it stands.
 */
export function describeArrows(arrows: readonly Arrow[], nodes: readonly Node[]) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nearby = arrows.length > 0 && (arrows.length + nodes.length) * nodes.length <= MOST_PAIRS ? nodes : [];
  /** A box often has its words in a text box that lies on top of it. */
  const wordsOn = (node: Node) =>
    node.text ? [node] : nearby.filter(({ box, text }) => text && box && node.box && holds(node.box, box));
  const nameOf = (node: Node) =>
    clip(
      wordsOn(node)
        .map(({ text }) => text)
        .join(' '),
      NAME_TOKENS,
    );
  const named = nearby.filter(nameOf);

  const shapeAt = ({ id, point }: End, other: End, reach: number) => {
    // A frame around both ends is what the arrow is drawn on.
    const isBehind = ({ box }: Node) =>
      box && point && other.point && distanceTo(box, point) + distanceTo(box, other.point) === 0;
    return (
      (id && byId.get(id)) ||
      (point &&
        nearest(
          named.filter((node) => !isBehind(node)),
          point,
          reach,
        ))
    );
  };
  const links = arrows.map((arrow) => {
    const { start, end, isBlock } = arrow;
    const reach = isBlock ? INCHES.block : start.hasHead || end.hasHead ? INCHES.line : INCHES.plainLine;
    const [from, to] = [shapeAt(start, end, reach), shapeAt(end, start, reach)];
    return { arrow, ends: from && to && from !== to ? [from, to] : [] };
  });
  const joined = new Set(links.flatMap(({ ends }) => ends.flatMap(wordsOn)));
  const labels = named.filter((node) => !joined.has(node) && node.text && node.text.length <= LONGEST_LABEL);

  const lines = new Set<string>();
  const loose: Node[] = [];
  for (const { arrow, ends } of links) {
    const { start, end, box } = arrow;
    const names = ends.map((node) => nameOf(node) || '(a shape without words)');
    if (ends.some(nameOf)) {
      const label = arrow.label || (box && nearest(labels, centreOf(box), INCHES.label)?.text);
      const sign = start.hasHead && end.hasHead ? '↔' : start.hasHead || end.hasHead ? '→' : '—';
      if (start.hasHead && !end.hasHead) names.reverse();
      lines.add(names.join(` ${sign} `) + (label ? ` (${label})` : ''));
    } else if (start.hasHead || end.hasHead) {
      const text = `${directionOf(arrow)} ${arrow.label ?? ''}`.trim();
      loose.push({ box, text, blocks: [paragraph(text)] });
    }
  }
  return { lines: [...lines], joined, loose };
}
