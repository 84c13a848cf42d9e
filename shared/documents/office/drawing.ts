// The shapes of a slide, or of a canvas in Word, read in the order of their layout and followed by their arrows.
import { aside, type Block, oneLine, paragraph, textOf } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { toldApart } from '../colour-rules.ts';
import { type Colour, isSignal } from '../colours.ts';
import { hiddenMark } from '../marks.ts';
import { childAt, childrenOf, type Element, findAll } from '../markup-tree.ts';
import { FEWEST_SHAPES, SHAPES_NOT_KEPT } from '../not-kept.ts';
import type { ImageInFile } from '../page-images.ts';
import { type Arrow, describeArrows, type Node } from './arrows.ts';
import { areaOf, type Box, holds, overlaps, type Point } from './boxes.ts';
import { inReadingOrder } from './reading-order.ts';
import { isTrue } from './run-text.ts';
import { fillOf, type Theme } from './theme.ts';

export const EMU_PER_INCH = 914_400;

export interface DrawingOptions {
  blocksOf(shape: Element, inches: ImageInFile['inches']): Block[];
  /** The `xfrm` of a shape that has none of its own, as a placeholder takes that of its layout. */
  inheritedFrame?(shape: Element): Element | undefined;
  /** The area that is shown, in inches. */
  area?: Box;
  theme?: Theme;
}

const SHAPES = ['sp', 'pic', 'graphicFrame', 'cxnSp', 'wsp', 'grpSp', 'wgp'];
const GROUPS = new Set(['grpSp', 'wgp']);
const LARGEST_DOT_INCHES = 0.7;
/** Anything thinner is a rule. */
const THINNEST_SHAPE_INCHES = 0.08;
const MOST_SHAPES_COMPARED = 200;
const LINE = /^line$|Connector\d$/;
/** Where each block arrow points before it is turned, in degrees clockwise from the right. */
const BLOCK_ARROWS = new Map(
  Object.entries({
    rightArrow: 0,
    notchedRightArrow: 0,
    stripedRightArrow: 0,
    chevron: 0,
    leftRightArrow: 0,
    downArrow: 90,
    upDownArrow: 90,
    leftArrow: 180,
    upArrow: 270,
  }),
);

/** From the coordinates of a group to inches on the slide. */
type Transform = (point: Point) => Point;

interface Shape {
  element: Element;
  id?: string;
  isHidden: boolean;
  /** Gives the point at these shares of its width and height, once it is flipped and turned. */
  pointAt?: (across: number, down: number) => Point;
}

function pairIn(frame: Element | undefined, name: string): Point {
  const { x, y, cx, cy } = childAt(frame, name)?.attributes ?? {};
  return { x: Number(x ?? cx) || 0, y: Number(y ?? cy) || 0 };
}

function placeOf(frame: Element, outer: Transform): NonNullable<Shape['pointAt']> {
  const [corner, size] = [pairIn(frame, 'off'), pairIn(frame, 'ext')];
  const { rot, flipH, flipV } = frame.attributes;
  const angle = ((Number(rot) || 0) / 60_000) * (Math.PI / 180);
  return (across, down) => {
    const x = (across - 0.5) * size.x * (isTrue(flipH) ? -1 : 1);
    const y = (down - 0.5) * size.y * (isTrue(flipV) ? -1 : 1);
    return outer({
      x: corner.x + size.x / 2 + x * Math.cos(angle) - y * Math.sin(angle),
      y: corner.y + size.y / 2 + x * Math.sin(angle) + y * Math.cos(angle),
    });
  };
}

export const frameOf = (shape: Element | undefined) =>
  childAt(shape, 'spPr', 'xfrm') ?? childAt(shape, 'grpSpPr', 'xfrm') ?? childAt(shape, 'xfrm');

/** Every shape, grouped or not. A person sees no groups, so they have no say in the order. */
function* shapesIn(
  parent: Element,
  outer: Transform,
  options: Pick<DrawingOptions, 'inheritedFrame'>,
  inHidden = false,
): Generator<Shape> {
  for (const element of findAll(parent, ...SHAPES)) {
    const [properties] = childrenOf(element).flatMap((child) =>
      child.name === 'cNvPr' ? child : childrenOf(child, 'cNvPr'),
    );
    const isHidden = inHidden || isTrue(properties?.attributes.hidden);
    const frame = frameOf(element) ?? options.inheritedFrame?.(element);
    const pointAt = frame && placeOf(frame, outer);
    if (!GROUPS.has(element.name)) {
      yield { element, id: properties?.attributes.id, isHidden, pointAt };
      continue;
    }
    const [corner, size] = [pairIn(frame, 'chOff'), pairIn(frame, 'chExt')];
    const inner: Transform | undefined =
      pointAt && size.x && size.y ? ({ x, y }) => pointAt((x - corner.x) / size.x, (y - corner.y) / size.y) : undefined;
    yield* shapesIn(element, inner ?? outer, options, isHidden);
  }
}

function boxOf({ pointAt }: Shape): Box | undefined {
  if (!pointAt) return undefined;
  const corners = [pointAt(0, 0), pointAt(1, 0), pointAt(0, 1), pointAt(1, 1)];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}

const inInches: Transform = ({ x, y }) => ({ x: x / EMU_PER_INCH, y: y / EMU_PER_INCH });

export const placedShapes = (root: Element, inheritedFrame: DrawingOptions['inheritedFrame']) =>
  Array.from(shapesIn(root, inInches, { inheritedFrame }), (shape) => ({ element: shape.element, box: boxOf(shape) }));

const presetOf = (shape: Element) => childAt(shape, 'spPr', 'prstGeom')?.attributes.prst ?? '';

const hasHead = (shape: Element, end: 'headEnd' | 'tailEnd') =>
  /^(?:triangle|arrow|stealth)$/.test(childAt(shape, 'spPr', 'ln', end)?.attributes.type ?? '');

export const hasArrowhead = (shape: Element) =>
  hasHead(shape, 'headEnd') || hasHead(shape, 'tailEnd') || BLOCK_ARROWS.has(presetOf(shape));

/** The shape as a line or an arrow, if it is one. */
function arrowOf({ element, pointAt }: Shape): Arrow | undefined {
  const preset = presetOf(element);
  const degrees = BLOCK_ARROWS.get(preset);
  if (degrees !== undefined && pointAt) {
    const [across, down] = [Math.cos((degrees * Math.PI) / 180) / 2, Math.sin((degrees * Math.PI) / 180) / 2];
    return {
      isBlock: true,
      start: { point: pointAt(0.5 - across, 0.5 - down), hasHead: /^(?:leftRight|upDown)/.test(preset) },
      end: { point: pointAt(0.5 + across, 0.5 + down), hasHead: true },
    };
  }
  if (element.name !== 'cxnSp' && !LINE.test(preset)) return undefined;
  const gluedTo = (end: string) => findAll(element, end)[0]?.attributes.id;
  // The file calls the start of a line its head.
  return {
    start: { id: gluedTo('stCxn'), point: pointAt?.(0, 0), hasHead: hasHead(element, 'headEnd') },
    end: { id: gluedTo('endCxn'), point: pointAt?.(1, 1), hasHead: hasHead(element, 'tailEnd') },
  };
}

/** The colour of a small dot without words, which on a status slide is a traffic light. */
function lightOf(shape: Element, box: Box | undefined, theme?: Theme): Block[] {
  const isDot =
    box && box.right - box.left < LARGEST_DOT_INCHES && /^(?:ellipse|flowChartConnector)$/.test(presetOf(shape));
  const colour = isDot && fillOf(shape, theme);
  return colour && isSignal(colour) ? [paragraph(colour)] : [];
}

export const isFilled = (shape: Element): boolean =>
  ['solidFill', 'gradFill', 'pattFill', 'grpFill'].some((fill) => childAt(shape, 'spPr', fill)) ||
  (Number(childAt(shape, 'style', 'fillRef')?.attributes.idx) > 0 && !childAt(shape, 'spPr', 'noFill'));

/** It is seen for itself, as a text box or a placeholder is not. */
const isDrawn = (shape: Element, { left, top, right, bottom }: Box) =>
  shape.name !== 'pic' && isFilled(shape) && Math.min(right - left, bottom - top) >= THINNEST_SHAPE_INCHES;

/** Whether several are equally thick, lie side by side, and all differ in length. */
function hasBars(boxes: readonly Box[]): boolean {
  const tenths = (inches: number) => Math.round(10 * inches);
  const lying = boxes.map(({ left, top, right, bottom }) => ({
    at: top,
    thickness: bottom - top,
    length: right - left,
  }));
  const upright = boxes.map(({ left, top, right, bottom }) => ({
    at: left,
    thickness: right - left,
    length: bottom - top,
  }));
  return [lying, upright].some((bars) =>
    [...groupBy(bars, ({ thickness }) => tenths(thickness)).values()].some((alike) =>
      (['at', 'length'] as const).every((key) => new Set(alike.map((bar) => tenths(bar[key]))).size >= FEWEST_SHAPES),
    ),
  );
}

/** Whether shapes say something by their look. A panel behind words does not, nor does a row of like ornaments. */
function isDiagram(drawn: readonly Drawn[], nodes: readonly Node[]): boolean {
  if (drawn.length > MOST_SHAPES_COMPARED) return true;
  const isPanel = (outer: Box) => nodes.some(({ box, text }) => text && box && holds(outer, box));
  const bare = drawn.filter(({ box, blocks }) => blocks.length === 0 && !isPanel(box));
  const sizes = new Set(bare.map(({ box }) => areaOf(box).toFixed(2)));
  return (bare.length >= FEWEST_SHAPES && sizes.size > 1) || hasBars(drawn.map(({ box }) => box));
}

type Drawn = Node & { box: Box; fill?: Colour };

type Worded = Pick<Node, 'blocks'> & { type: string };

/** The size and weight of a shape's letters, which tell a label from the text under it. */
function typeOf(shape: Element): string {
  const { sz, b } = findAll(shape, 'rPr')[0]?.attributes ?? {};
  return [sz, isTrue(b)].join();
}

const inkOf = ({ blocks: [first] }: Worded) => (first?.kind === 'text' ? first.ink : undefined);

/** Adds a square to each box whose fill, or else the colour of whose letters, tells it apart from others. */
function markColours(drawn: readonly Drawn[], worded: readonly Worded[]): void {
  const heightOf = ({ box }: Drawn) => (box.bottom - box.top).toFixed(1);
  const sizeOf = (shape: Drawn) => [(shape.box.right - shape.box.left).toFixed(1), heightOf(shape)].join();
  const labelled = drawn.filter(({ text }) => text);
  const fills = [
    // Shapes without words may be panels or ornaments, so they are compared only with those of their own size.
    ...toldApart(labelled, ({ fill }) => fill, [heightOf]),
    ...[...groupBy(drawn, sizeOf).values()].flatMap((alike) => [...toldApart(alike, ({ fill }) => fill, [sizeOf])]),
  ];
  const inks = toldApart(worded, inkOf, [({ type }) => type]);
  for (const [blocks, colour] of new Map([...inks, ...fills].map(([{ blocks }, colour]) => [blocks, colour]))) {
    const last = blocks.at(-1);
    if (last && textOf(last).endsWith(colour)) continue;
    if (last?.kind === 'text') blocks.splice(-1, 1, paragraph(`${last.text} ${colour}`));
    else blocks.push(paragraph(colour));
  }
}

export function drawingBlocks(root: Element, options: DrawingOptions): Block[] {
  const nodes: Node[] = [];
  const drawn: Drawn[] = [];
  const worded: Worded[] = [];
  const arrows: Arrow[] = [];
  const unseen: Block[] = [];
  for (const shape of shapesIn(root, inInches, options)) {
    const box = boxOf(shape);
    const isSized = box && box.right > box.left && box.bottom > box.top;
    const blocks = options.blocksOf(
      shape.element,
      isSized ? { width: box.right - box.left, height: box.bottom - box.top } : undefined,
    );
    const text = oneLine(blocks.map(textOf).join(' '));
    const arrow = arrowOf(shape);
    if (shape.isHidden) unseen.push(...(text ? [paragraph(`${hiddenMark('shape')} ${text}`)] : []));
    else if (isSized && options.area && !overlaps(box, options.area)) unseen.push(...aside('Outside the slide', text));
    // A chevron with words in it is a step of a process, and not the arrow between two.
    else if (arrow && !(text && presetOf(shape.element) === 'chevron')) arrows.push({ ...arrow, label: text, box });
    else {
      const node = { id: shape.id, box, blocks: text ? blocks : lightOf(shape.element, box, options.theme), text };
      nodes.push(node);
      if (text && blocks.length === 1) worded.push({ blocks, type: typeOf(shape.element) });
      if (box && isDrawn(shape.element, box)) drawn.push({ ...node, box, fill: fillOf(shape.element, options.theme) });
    }
  }
  const notice = isDiagram(drawn, nodes) ? [paragraph(SHAPES_NOT_KEPT)] : [];
  markColours(drawn, worded);
  const { lines, joined, loose } = describeArrows(arrows, nodes);
  const items = [...nodes, ...loose].map((node) => ({ ...node, isJoined: joined.has(node) }));
  const list =
    lines.length > 0 ? [paragraph(['[Arrows and lines]', ...lines.map((line) => `- ${line}`)].join('\n'))] : [];
  return [...inReadingOrder(items), ...list, ...notice, ...unseen];
}
