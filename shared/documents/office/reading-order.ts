// The order in which a person reads the shapes of a slide. The file has them in the order in which they were drawn.
import { type Block, table, textOf } from '../blocks.ts';
import { areaOf, type Box, holds } from './boxes.ts';

export interface Item {
  box?: Box;
  /** None, for a shape that only frames others. */
  blocks: Block[];
  /** An arrow starts or ends at it. */
  isJoined?: boolean;
}

type Placed = Item & { box: Box };
type Axis = readonly ['top', 'bottom'] | readonly ['left', 'right'];

const DOWN: Axis = ['top', 'bottom'];
const ACROSS: Axis = ['left', 'right'];
/** Text boxes are larger than their text, and so overlap a little where their texts do not. */
const SLACK = { share: 0.2, inches: 0.2 };
/** What stands further below a set of columns than this is no part of them, unless it has just the same columns. */
const COLUMN_BREAK_INCHES = 0.5;
const LONGEST_CELL = 80;
/** The share of its cells that a grid must fill to be a table. */
const LEAST_FILLED = 0.7;
/** More shapes, as on a map, are read from the top down, since the cuts take quadratic time. */
const MOST_SHAPES = 400;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/gu;

/** Cuts the items apart wherever a straight line passes between them. */
function cut(items: readonly Placed[], [start, end]: Axis): Placed[][] {
  const extents = items.map((item) => {
    const slack = Math.min(SLACK.share * (item.box[end] - item.box[start]), SLACK.inches);
    return { item, from: item.box[start] + slack, to: item.box[end] - slack };
  });
  const pieces: Placed[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const { item, from, to } of extents.sort((a, b) => a.from - b.from)) {
    if (from > reach) pieces.push([]);
    pieces.at(-1)?.push(item);
    reach = Math.max(reach, to);
  }
  return pieces;
}

const gapBetween = (before: readonly Placed[], after: readonly Placed[], [start, end]: Axis) =>
  Math.min(...after.map(({ box }) => box[start])) - Math.max(...before.map(({ box }) => box[end]));

const widestGap = (pieces: readonly Placed[][], axis: Axis) =>
  Math.max(...pieces.slice(1).map((piece, index) => gapBetween(pieces[index] ?? [], piece, axis)));

/** The bands from the top down, with those that share their columns taken together. */
function sectionsOf(items: readonly Placed[]): Placed[][] {
  const sections: Placed[][] = [];
  for (const band of cut(items, DOWN)) {
    const last = sections.at(-1) ?? [];
    const [above, own, together] = [last, band, [...last, ...band]].map((part) => cut(part, ACROSS).length) as [
      number,
      number,
      number,
    ];
    const isNear = (own === above && together === above) || gapBetween(last, band, DOWN) < COLUMN_BREAK_INCHES;
    if (above > 1 && together >= above && together >= own && isNear) last.push(...band);
    else sections.push(band);
  }
  return sections;
}

/** Short texts that line up both ways, as a table. Neither order alone would keep both their rows and their columns. */
function asTable(rows: readonly Placed[][], columns: readonly Placed[][]): Block | undefined {
  const items = rows.flat();
  const textIn = (cell: readonly Placed[]) => cell.flatMap(({ blocks }) => blocks.map(textOf)).join('\n');
  const isShort = (item: Placed) =>
    !item.isJoined && textIn([item]).length <= LONGEST_CELL && !textIn([item]).includes('\n');
  // Three or more headings with a line under each are cards, which read well in turn.
  const areCards = rows.length === 2 && columns.length > 2;
  if (areCards || items.length < LEAST_FILLED * rows.length * columns.length || !items.every(isShort)) return undefined;
  const cells = rows.map((row) => columns.map((column) => row.filter((item) => column.includes(item))));
  if (cells.flat().some((cell) => cell.length > 1)) return undefined;
  const [header = [], ...body] = cells.map((row) => row.map(textIn));
  return table(header, body);
}

const fromTopLeft = (items: readonly Placed[]) =>
  items.toSorted((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);

function read(items: readonly Placed[], isRightToLeft: boolean): Block[] {
  if (items.length <= 1) return items[0]?.blocks ?? [];
  const each = (pieces: readonly Placed[][]) => pieces.flatMap((piece) => read(piece, isRightToLeft));
  const sections = sectionsOf(items);
  if (sections.length > 1) return each(sections);

  const [rows, columns] = [cut(items, DOWN), cut(items, ACROSS)];
  const isFurtherApart = widestGap(columns, ACROSS) >= widestGap(rows, DOWN);
  if (isRightToLeft) columns.reverse();
  if (rows.length > 1 && columns.length > 1) {
    const grid = asTable(rows, columns);
    if (grid) return [grid];
    return each(readsByColumn(rows, columns, isFurtherApart) ? columns : rows);
  }
  if (columns.length > 1) return each(columns);
  if (rows.length > 1) return each(rows);

  // Nothing passes between them, so the largest lies behind the others, as a picture or a frame does.
  const largest = items.reduce((best, item) => (areaOf(item.box) > areaOf(best.box) ? item : best));
  const rest = items.filter((item) => item !== largest);
  const isAbove = ({ box }: Placed) => box.top < largest.box.top && !holds(largest.box, box);
  return each([rest.filter(isAbove), [largest], rest.filter((item) => !isAbove(item))]);
}

/** Short texts along the top head columns, and short texts down the side head rows. Otherwise what is closer belongs together. */
function readsByColumn(rows: readonly Placed[][], columns: readonly Placed[][], isFurtherApart: boolean): boolean {
  const lengthOf = ({ blocks }: Placed) => blocks.map(textOf).join('').length;
  const heads = ([first = [], ...others]: readonly Placed[][]) =>
    Math.max(...first.map(lengthOf)) < Math.min(...others.flat().map(lengthOf));
  if (heads(rows) !== heads(columns)) return heads(rows);
  return isFurtherApart;
}

/** Bands from the top down, and within one its columns in turn. Shapes without a place come first, as the file has them. */
export function inReadingOrder(items: readonly Item[]): Block[] {
  const unplaced = items.flatMap(({ box, blocks }) => (box ? [] : blocks));
  const placed = items.filter((item): item is Placed => item.box !== undefined);
  const filled = placed.filter(({ blocks }) => blocks.length > 0);
  if (placed.length > MOST_SHAPES) return [...unplaced, ...fromTopLeft(filled).flatMap(({ blocks }) => blocks)];
  // An empty shape behind several others is a card, and keeps them together.
  const cards = placed.filter(
    ({ box, blocks }) => blocks.length === 0 && filled.filter((item) => holds(box, item.box)).length > 1,
  );
  const text = filled.flatMap(({ blocks }) => blocks.map(textOf)).join('');
  const isRightToLeft = 2 * (text.match(RIGHT_TO_LEFT)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0);
  return [...unplaced, ...read([...cards, ...filled], isRightToLeft)];
}
