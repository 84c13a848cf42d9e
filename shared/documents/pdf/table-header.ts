// A table's header as one name for each column, however many lines and levels it is printed in.
import { type Extent, extentOf, middleOf, type Rules, sharedWidth, widthOf } from './boxes.ts';
import type { Phrase, Row } from './types.ts';
import { endsOpen, joinLines, startsSmall } from './wording.ts';

/** In font sizes, from one baseline to the next. */
const LEADING = 1.6;
/** In points. */
const ALIGNED = 1.5;

/** A line that gives the unit of the whole table. */
const UNIT = /^\((?:in |.*(?:illions|housands|000))/i;

export interface Header {
  /** What holds for the whole table, such as "Year ended 31 March". */
  titles: string[];
  names: string[];
  /** A name stands over several columns, and nothing shows over which. */
  unsure: boolean;
}

/** A cell of the header, with all its lines. */
interface Name extends Extent {
  lines: Phrase[];
}

const lastLine = ({ lines }: Name) => lines[lines.length - 1] as Phrase;
const textOf = ({ lines }: Name) => joinLines(lines.map(({ text }) => text));

/** The indices of the columns that the cell reaches into. */
export function placesOf(cell: Extent, columns: readonly Extent[]): number[] {
  const places: number[] = [];
  for (let place = 0; place < columns.length; place++) {
    if (sharedWidth(columns[place] as Extent, cell) > 0) places.push(place);
  }
  return places;
}

export function isRuledBetween(above: Phrase, below: Phrase, rules: Rules): boolean {
  // An underline is no longer than its words.
  const isUnderline = (rule: Extent) => Math.abs(rule.left - above.left) < 1 && Math.abs(rule.right - above.right) < 3;
  return rules.level
    .between(above.baseline, below.baseline - below.style.size / 2)
    .some((rule) => sharedWidth(rule, below) > 0 && !isUnderline(rule));
}

/** The lines of one name follow closely, and are drawn one after the other or line up. */
function namesOf(header: readonly Row[], rules: Rules): Name[] {
  const all = header.flatMap(({ cells }) => cells);
  const isRepeated = (cell: Phrase) => all.some((other) => other !== cell && other.text === cell.text);
  const names: Name[] = [];
  for (const { cells } of header) {
    for (const cell of cells) {
      const name = names.findLast((other) => sharedWidth(lastLine(other), cell) > 0);
      const above = name && lastLine(name);
      const isOnlyOneUnder = above && cells.every((other) => other === cell || sharedWidth(other, above) <= 0);
      const isNear = above && cell.baseline - above.baseline < LEADING * Math.max(cell.style.size, above.style.size);
      if (!name || !above || !isOnlyOneUnder || !isNear || isRuledBetween(above, cell, rules)) {
        names.push({ left: cell.left, right: cell.right, lines: [cell] });
        continue;
      }
      const linesUp = [above.left - cell.left, above.right - cell.right, middleOf(above) - middleOf(cell)].some(
        (shift) => Math.abs(shift) < ALIGNED,
      );
      // "2023" and "2024" over the same names twice are groups, unless every column has such a line.
      const peers = all.filter(({ baseline }) => Math.abs(baseline - above.baseline) < 2).length;
      const isGroup =
        isRepeated(cell) &&
        !isRepeated(above) &&
        2 * peers <= cells.length &&
        !endsOpen(above.text) &&
        !startsSmall(cell.text);
      if (!isGroup && (linesUp || cell.order === above.order + 1 || startsSmall(cell.text)))
        Object.assign(name, extentOf([name, cell])).lines.push(cell);
      else names.push({ left: cell.left, right: cell.right, lines: [cell] });
    }
  }
  return names;
}

/** A name set to the left and figures set to the right do not overlap. A name with no figures near it has an empty column. */
function addColumnsFor(names: readonly Name[], columns: Extent[]): void {
  for (const name of names) {
    if (placesOf(name, columns).length > 0) continue;
    const next = columns.findIndex(({ left }) => left > name.left);
    const at = next < 0 ? columns.length : next;
    const isFree = (column: Extent | undefined) =>
      column && !names.some((other) => other !== name && sharedWidth(other, extentOf([column, name])) > 0);
    const isCorner = at === 1 && name.left - (columns[0]?.right ?? 0) < 2 * lastLine(name).style.size;
    const column = [columns[at], at > 1 || isCorner ? columns[at - 1] : undefined].find(isFree);
    if (column) Object.assign(column, extentOf([column, name]));
    else columns.splice(at, 0, { left: name.left, right: name.right });
  }
}

/** The columns of a name that has none under it: one, unless it stands over the middles of more. */
function ownPlacesOf(name: Name, columns: readonly Extent[], others: readonly Name[]): number[] {
  const reached = placesOf(name, columns);
  const shared = (some: Extent, place: number) => sharedWidth(some, columns[place] as Extent);
  const own = reached.filter((place) => others.every((other) => shared(other, place) <= shared(name, place)));
  return own.length > 0 ? own : reached.sort((a, b) => shared(name, b) - shared(name, a)).slice(0, 1);
}

/** The stretches between the lines that are drawn under a name and on its two sides. */
function ruledExtentsOf(name: Name, rules: Rules): Extent[] {
  const { baseline, style } = lastLine(name);
  // A rule is often drawn cell by cell.
  const under: Extent[] = [];
  for (const { left, right } of rules.level.between(baseline, baseline + style.size).sort((a, b) => a.left - b.left)) {
    const last = under.at(-1);
    if (last && left < last.right + 0.5) last.right = Math.max(last.right, right);
    else under.push({ left, right });
  }
  const sides = rules.upright
    .filter(({ top, bottom }) => top < baseline - style.size / 3 && bottom > baseline - style.size / 3)
    .map(middleOf);
  const between = {
    left: Math.max(...sides.filter((x) => x < name.left + 1)),
    right: Math.min(...sides.filter((x) => x > name.right - 1)),
  };
  return [
    ...(Number.isFinite(widthOf(between)) ? [between] : []),
    ...under.filter((rule) => sharedWidth(rule, name) > widthOf(name) / 2),
  ];
}

/** The columns under the name of a group. `peers` are the groups level with it, itself among them. */
function groupPlacesOf(
  name: Name,
  peers: readonly Name[],
  columns: readonly Extent[],
  free: readonly number[],
  rules: Rules,
): number[] | undefined {
  const { size } = lastLine(name).style;
  const extentAt = (places: readonly number[]) => extentOf(places.map((place) => columns[place] as Extent));
  const others = peers.filter((other) => other !== name);
  for (const extent of ruledExtentsOf(name, rules)) {
    const places = columns.flatMap((column, place) =>
      middleOf(column) > extent.left && middleOf(column) < extent.right ? place : [],
    );
    if (
      places.length > 0 &&
      places.every((place) => free.includes(place)) &&
      others.every((other) => sharedWidth(other, extent) <= 0)
    )
      return places;
  }

  // Groups mostly have as many columns each.
  const count = free.length / peers.length;
  const shareOf = (peer: Name) => free.slice(count * peers.indexOf(peer), count * (peers.indexOf(peer) + 1));
  const standsOver = (peer: Name) => {
    const extent = extentAt(shareOf(peer));
    const isAtSide =
      peers.length > 1 && (Math.abs(peer.left - extent.left) < size || Math.abs(peer.right - extent.right) < size);
    return (
      isAtSide ||
      Math.abs(middleOf(peer) - middleOf(extent)) <
        Math.max(1.5 * size, (peers.length > 1 ? 0.25 : 0.1) * widthOf(extent))
    );
  };
  if (Number.isInteger(count) && count > 0 && peers.every(standsOver)) return shareOf(name);

  // Otherwise the widest run of columns that has the name at its middle, and keeps clear of the other names.
  const open = free.filter((place) =>
    others.every((other) => sharedWidth(other, extentOf([name, columns[place] as Extent])) <= 0),
  );
  const inner = placesOf(name, columns).filter((place) => open.includes(place));
  for (let length = open.length; length >= Math.max(1, inner.length); length--) {
    for (let from = 0; from + length <= open.length; from++) {
      const run = open.slice(from, from + length);
      const extent = extentAt(run);
      const isCentred = Math.abs(middleOf(extent) - middleOf(name)) < Math.max(size, 0.06 * widthOf(extent));
      if (isCentred && inner.every((place) => run.includes(place))) return run;
    }
  }
  return undefined;
}

/** The first lines of a header, where several are centred on the whole table and so belong to no column. */
function titleRowsOf(header: readonly Row[], columns: readonly Extent[]): Row[] {
  const middle = middleOf(extentOf(columns));
  const isCentred = ({ cells: [cell, other], size }: Row) => cell && !other && Math.abs(middleOf(cell) - middle) < size;
  const count = header.findIndex((row) => !isCentred(row));
  return count > 1 && (header[count]?.cells.length ?? 0) > 1 && columns.length > 3 ? header.slice(0, count) : [];
}

/** Words over several columns that have two names close above them are a middle line of each, and no group's name. */
function isUnderTwo(line: Phrase, header: readonly Row[]): boolean {
  const above = header.findLast(({ baseline }) => baseline < line.baseline - line.style.size / 2);
  if (!above || line.baseline - above.baseline > LEADING * line.style.size) return false;
  return above.cells.filter((cell) => sharedWidth(cell, line) > 0).length > 1;
}

/** A group's name is repeated in each of its columns. Adds to `columns` those that have a name and no values. */
export function headerOf(rows: readonly Row[], columns: Extent[], rules: Rules): Header {
  const titleRows = titleRowsOf(rows, columns);
  const header = rows.slice(titleRows.length);
  const isUnit = ({ cells: [cell, other] }: Row) =>
    cell && !other && UNIT.test(cell.text) && cell.left > (columns[0]?.right ?? 0);
  const names = namesOf(
    header.filter((row) => columns.length < 3 || !isUnit(row)),
    rules,
  );
  const isUnder = (name: Name, other: Name) => (other.lines[0]?.baseline ?? 0) > lastLine(name).baseline + 2;
  const isOverNames = (name: Name) => {
    const lower = names.filter((other) => isUnder(name, other));
    const isBetween =
      placesOf(name, columns).length === 0 &&
      lower.some(({ left }) => left > name.left) &&
      lower.some(({ right }) => right < name.right && right > (columns[0]?.right ?? 0));
    return isBetween || lower.some((other) => sharedWidth(other, name) > 0);
  };
  const groups = names.filter(isOverNames);
  const own = names.filter((name) => !groups.includes(name));
  addColumnsFor(own, columns);

  const places = new Map(
    own.map((name) => [
      name,
      ownPlacesOf(
        name,
        columns,
        own.filter((other) => other !== name),
      ),
    ]),
  );
  // Figures are narrower than their columns, whose names show how wide they are.
  const slots = columns.map((column, place) =>
    extentOf([column, ...own.filter((name) => places.get(name)?.join() === String(place))]),
  );
  const result: Header = { titles: [], names: [], unsure: false };
  // The names of several columns may stand so close that they were taken for one.
  for (const [name, some] of places) {
    // Two words over two columns, among others that each have one, may be a name for each.
    result.unsure ||=
      some.length === 2 &&
      own.length === columns.length - 1 &&
      !some.includes(0) &&
      /^\p{L}+ [\p{Lu}\p{Lo}]\p{L}+$/u.test(textOf(name));
    if (
      some.length < 2 ||
      (some.length === 2 && !some.includes(0) && (own.length < columns.length - 1 || textOf(name).length < 14))
    )
      continue;
    places.set(name, some.slice(0, 1));
    result.unsure ||= some.length > 2 && own.length > 2;
  }
  const isCorner = (name: Name) => placesOf(name, slots).join() === '0';
  // From the lowest upward, since all that stands alone above a title is a title too.
  const titles: Name[] = [];
  for (const name of groups.toReversed()) {
    const peers = groups
      .filter((other) => !isCorner(other) && !isUnder(name, other) && !isUnder(other, name))
      .sort((a, b) => a.left - b.left);
    // A column whose own name reaches as high as the group's is not under it.
    const isBeside = (place: number) =>
      own.some(
        (other) =>
          places.get(other)?.includes(place) &&
          !isUnder(name, other) &&
          lastLine(other).baseline >= lastLine(name).baseline - 2 &&
          other.lines.length < 2,
      );
    const free = slots.flatMap((_, place) => (place > 0 && !isBeside(place) ? place : []));
    const found = isCorner(name) ? [0] : groupPlacesOf(name, peers, slots, free, rules);
    const reached = found ?? placesOf(name, slots);
    const isOverAll = found
      ? found.length === columns.length - 1 && found.length > 1
      : reached.length !== 1 || name.lines[0] === header[0]?.cells[0];
    const isLarge = own.every((other) => lastLine(name).style.size > 1.1 * lastLine(other).style.size);
    const isTitle = peers.length === 1 && !isCorner(name) && (isOverAll || isLarge || titles.length > 0);
    if (isTitle || reached.length === 0) titles.push(name);
    else places.set(name, reached);
    result.unsure ||= !found && !isTitle && reached.length !== 1;
    result.unsure ||= !isTitle && reached.length > 1 && name.lines.some((line) => isUnderTwo(line, header));
  }
  const units = columns.length < 3 ? [] : header.filter(isUnit).flatMap(({ cells }) => cells);
  result.titles = [...titleRows.flatMap(({ cells }) => cells), ...titles.flatMap(({ lines }) => lines), ...units]
    .sort((a, b) => a.baseline - b.baseline)
    .map(({ text }) => text);
  // Two names over one column show that its figures belong to two.
  result.unsure ||= own.some((name) =>
    own.some(
      (other) =>
        other.left > name.right &&
        !isUnder(name, other) &&
        !isUnder(other, name) &&
        places.get(name)?.[0] !== 0 &&
        places.get(name)?.[0] === places.get(other)?.[0],
    ),
  );
  result.names = columns.map((_, place) =>
    names
      .filter((name) => places.get(name)?.includes(place))
      .map(textOf)
      .join(' '),
  );
  return result;
}
