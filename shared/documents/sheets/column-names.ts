import { filledIn, saysUnit, type TextRow } from './text-row.ts';

/** A row above the header, whose labels may each name a group of columns. */
export interface UpperRow {
  texts: TextRow;
  /** For each label that is merged across, the last column that it covers. */
  ends?: readonly (number | undefined)[];
}

/** Each name, with how often it has occurred so far. */
function numbered(names: readonly string[]): [name: string, occurrence: number][] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const occurrence = (seen.get(name) ?? 0) + 1;
    seen.set(name, occurrence);
    return [name, occurrence];
  });
}

const repeatedIn = (names: TextRow) =>
  new Set(numbered(names).flatMap(([name, occurrence]) => (name && occurrence > 1 ? name : [])));

/** For each column, the one whose label it stands under. */
function startsIn(texts: TextRow, width: number): number[] {
  let start = -1;
  return Array.from({ length: width }, (_, column) => {
    if (texts[column]) start = column;
    return start;
  });
}

/** Merged cells say exactly what each label covers. */
function mergedGroups(names: TextRow, { texts, ends = [] }: UpperRow): string[] | undefined {
  if (!ends.some(Boolean)) return undefined;
  const groups = startsIn(texts, names.length).map(
    (start, column) => (column <= (ends[start] ?? start) && texts[start]) || '',
  );
  // One merged label is a title or a unit, unless it tells names apart or stands among the names of other columns.
  const tellsApart =
    repeatedIn(names.map((name, column) => name && groups[column] + name)).size < repeatedIn(names).size;
  const isAmongNames = texts.some((text, column) => text && !ends[column] && [text, ''].includes(names[column] ?? ''));
  return ends.filter(Boolean).length > 1 || tellsApart || isAmongNames ? groups : undefined;
}

/**
 * Without merged cells, a label covers the columns up to the next. That is believed only if the first name that repeats
 * starts a group and none repeats within one, which labels that are centred over their groups fail. Where none repeats,
 * the row must name columns that the header leaves without a name.
 */
function impliedGroups(names: TextRow, { texts }: UpperRow): string[] | undefined {
  const repeated = repeatedIn(names);
  const first = names.findIndex((name) => repeated.has(name));
  const last = names.findLastIndex((name) => (first < 0 ? name : repeated.has(name)));
  const starts = startsIn(texts, names.length);
  const isUpperLevel =
    first < 0
      ? filledIn(texts) > 1 &&
        Boolean(texts[0]) &&
        !names[0] &&
        starts.every((start, column) => start === column || names[start])
      : (starts[first] ?? -1) >= Math.min(first, 1) &&
        repeatedIn(names.map((name, column) => name && `${starts[column]} ${name}`)).size === 0;
  return isUpperLevel ? starts.map((at, column) => (column <= last ? texts[at] : texts[column]) ?? '') : undefined;
}

/** A label may also stand in the middle or at the end of its group. The names then show where each group starts again. */
function recurringGroups(names: TextRow, { texts }: UpperRow): string[] | undefined {
  const repeated = repeatedIn(names);
  const opener = names.find((name) => repeated.has(name));
  const starts = names.flatMap((name, column) => (name === opener ? column : []));
  const end = names.findLastIndex((name) => repeated.has(name)) + 1;
  const labels = starts.map((start, index) => texts.slice(start, starts[index + 1] ?? end).filter(Boolean));
  if (labels.length === 0 || labels.some((found) => found.length !== 1)) return undefined;
  const groupAt = (column: number) => labels[starts.findLastIndex((start) => start <= column)]?.[0];
  return names.map((_, column) => (column < end && groupAt(column)) || '');
}

/** The names with those of their groups before them, level by level: "2025 H1 Actual". */
function withGroups(header: TextRow, above: readonly UpperRow[]): { names: TextRow; isNeeded: boolean } {
  let names = header;
  let below = header;
  let isNeeded = repeatedIn(header).size > 0;
  for (const row of above) {
    const groups = mergedGroups(names, row) ?? impliedGroups(names, row) ?? recurringGroups(names, row);
    if (!groups) break;
    // A label that is merged down stands in each of its rows.
    names = names.map((name, column) => (groups[column] === below[column] ? name : `${groups[column]} ${name}`.trim()));
    isNeeded ||= new Set(groups.filter((group) => /\d/.test(group))).size > 1;
    below = groups;
  }
  return { names, isNeeded };
}

const withUnit = (name: string, unit = '') =>
  saysUnit(unit) ? `${name} (${unit.replace(/^[([](.*)[)\]]$/, '$1')})` : name;

/** A different name for each, so that a query can name any of them. */
export const distinct = (names: readonly string[]): string[] =>
  numbered(names).map(([name, occurrence]) => (occurrence === 1 ? name : `${name} (${occurrence})`));

export const placeholderName = (column: number) => `Column ${column + 1}`;

/**
 * The names of a table's columns. `above` has the rows over the header, the nearest first. Names that are clear by
 * themselves stay short, and only the page, which has them as `shown`, adds their groups.
 */
export function columnNames(width: number, header: TextRow = [], above: readonly UpperRow[] = [], units: TextRow = []) {
  const own = Array.from({ length: width }, (_, column) => header[column] ?? '');
  const { names, isNeeded } = withGroups(own, above);
  const chosen = own.map((name, column) => (!isNeeded && name) || names[column] || placeholderName(column));
  const columns = distinct(chosen.map((name, column) => withUnit(name, units[column])));
  const shown = columns.map((name, column) => {
    const group = isNeeded || !own[column] ? '' : names[column]?.slice(0, -own[column].length).trim();
    return group ? `${group}: ${name}` : name;
  });
  return { columns, shown };
}
