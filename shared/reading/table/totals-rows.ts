import { looksLikeHeader } from '../../documents/sheets/text-row.ts';
import type { Cell, Table } from '../../documents/types.ts';
import { range, sumOf } from '../../numbers.ts';
import { AMOUNTS } from './amounts.ts';
import { textOf } from './column.ts';
import { createFigureTests, type FigureTests } from './sums.ts';

export interface TotalsRows {
  /** Rows that add up others. Counting them would count those twice. */
  certain: Set<number>;
  /** Rows with only the label or only the figures of a total ("Total" is also a company), and what may not be data. */
  possible: Set<number>;
}

const WORDS = [
  '(?:grand |sub[- ]?)?total(?:s|e|es|t)?|totaal|sum|summa|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|razem',
  'итого|всего|合计|合計|总计|總計|総計|小计|小計|합계',
].join('|');
const LABEL = new RegExp(`^(?:${WORDS})(?!\\p{L})|\\s(?:${WORDS}):?$`, 'iu');
const BARE_LABEL = new RegExp(`^(?:${WORDS}):?$`, 'iu');

export const isTotalsLabel = (cell: Cell): boolean => typeof cell === 'string' && LABEL.test(cell.trim());

const meanOf = (values: number[]) => sumOf(values, Number) / values.length;

function medianOf(values: number[]): number {
  const sorted = Float64Array.from(values).sort();
  return meanOf([sorted[(values.length - 1) >> 1] ?? 0, sorted[values.length >> 1] ?? 0]);
}

/** Of a sample, and of a population. */
function deviationsOf(values: number[]): number[] {
  const mean = meanOf(values);
  const squares = sumOf(values, (value) => (value - mean) ** 2);
  return [values.length - 1, values.length].map((count) => Math.sqrt(squares / count));
}

/** What else people compute at the foot of a table, and the values that it may then have. */
const STATISTICS: [label: RegExp, compute: (values: number[]) => number[]][] = [
  [/^(?:average|avg\.?|mean|durchschnitt|mittelwert|moyenne|promedio):?$/i, (values) => [meanOf(values)]],
  [/^median:?$/i, (values) => [medianOf(values)]],
  [/^min(?:imum)?:?$/i, (values) => [values.reduce((a, b) => Math.min(a, b))]],
  [/^max(?:imum)?:?$/i, (values) => [values.reduce((a, b) => Math.max(a, b))]],
  [/^count:?$/i, (values) => [values.length]],
  [/^std\.? ?dev\.?:?$/i, deviationsOf],
];
const EVERYTHING = /^(?:all|overall)\b/i;

/** A labelled total may be the sum of figures that were rounded afterwards. Without a label it must be exact. */
const TOLERANCE = { labelled: 0.002, unlabelled: 1e-9 };

/** Trying rows that have no label costs a pass over every cell. In a long table, only a last row with gaps is tried. */
const UNLABELLED_ROWS = { fewest: 4, most: 5000 };
/** The rows at the end that may be a foot. */
const FOOT = 6;

const filledCells = (row: readonly Cell[] = []) => row.map(textOf).filter(Boolean);
const hasDigits = (cell: Cell | undefined) => /\d/.test(String(cell ?? ''));
const isAmount = (cell: Cell) => Boolean(AMOUNTS.parse(cell, 0) ?? AMOUNTS.parse(cell, 1));
const wordsIn = (row: readonly Cell[] = []) => filledCells(row.filter((cell) => !isAmount(cell)));

const says = (row: Cell[] | undefined, label: RegExp) => wordsIn(row).some((word) => label.test(word));
const footOf = (rows: Table['rows']) => range(Math.max(1, rows.length - FOOT), rows.length - 1);

/** The rows that add up others and do not say so: the first, the last, and subtotals with figures alone. */
function unlabelledSums({ rows }: Table, figures: FigureTests, labelled: Set<number>): number[] {
  if (rows.length < UNLABELLED_ROWS.fewest) return [];
  const last = rows.length - 1;
  const isLong = rows.length > UNLABELLED_ROWS.most;
  const sumsAmong = (trial: number[]) =>
    figures.sums(
      trial.filter((row) => !labelled.has(row)),
      { tolerance: TOLERANCE.unlabelled, ignored: labelled },
    );
  const width = filledCells(rows[0]).length;
  const isBare = (row: number) => filledCells(rows[row]).length < width && !wordsIn(rows[row]).length;
  if (isLong) return sumsAmong([last].filter(isBare));
  const bare = range(1, last).filter(isBare);
  const subtotals = sumsAmong(bare);
  // Among rows that only lack a name, one or two will be sums by chance.
  const areSubtotals = subtotals.length > Math.max(1, bare.length / 2);
  return [...(areSubtotals ? subtotals : []), ...sumsAmong([0]), ...sumsAmong([last])];
}

/** What may not be data: a heading or a note in a cell by itself, and first or last rows unlike the others. */
function oddRows({ rows, columns }: Table): number[] {
  const usual = rows[rows.length >> 1] ?? [];
  const isAlone = (row: number) => columns.length > 2 && rows[row]?.filter((cell) => (cell ?? '') !== '').length === 1;
  const lacksDigits = (row: number) => usual.some(hasDigits) && !rows[row]?.some(hasDigits);
  const opensWithWord = (row: number) => hasDigits(usual[0]) && rows[row]?.[0] && !hasDigits(rows[row][0]);
  const foot = footOf(rows);
  return [
    ...range(0, rows.length - 1).filter(isAlone),
    ...[0, ...foot].filter(lacksDigits),
    ...foot.filter(opensWithWord),
  ];
}

/** The rows from one that looks like a second header, where nothing else showed that another table starts. */
function underSecondHeader({ rows }: Table): number[] {
  const textsAt = (row: number) => rows[row]?.map(textOf) ?? [];
  const isHeader = (cells: Cell[], row: number) =>
    row > 0 &&
    !cells.some(hasDigits) &&
    rows[row + 1]?.some(hasDigits) &&
    looksLikeHeader(textsAt(row), textsAt(row + 1));
  const header = rows.findIndex(isHeader);
  return header < 0 ? [] : range(header, rows.length - 1);
}

/** The rows that end a table under the name of a statistic, and those of them whose figures are that statistic. */
function statisticsAtFoot({ rows }: Table, figures: FigureTests, totals: ReadonlySet<number>) {
  const statisticAt = (row: number) => STATISTICS.find(([label]) => says(rows[row], label))?.[1];
  const foot = footOf(rows);
  const lastData = foot.findLast((row) => !totals.has(row) && !statisticAt(row)) ?? 0;
  const named = foot.filter((row) => row > lastData && statisticAt(row));
  if (!named.length) return { named, computed: [] };
  const data = range(0, lastData).filter((row) => !totals.has(row));
  const computed = named.filter((row) => {
    const statistic = statisticAt(row);
    return statistic && figures.isStatistic(row, statistic, data);
  });
  return { named, computed };
}

/** What follows a total at the foot is often computed too, such as a tax or a balance. */
function afterTotals({ rows }: Table, totals: Set<number>): number[] {
  const last = rows.length - 1;
  const total = footOf(rows).findLast((row) => totals.has(row) && row < last) ?? last;
  // Between "North total" and "South total" stands data.
  return totals.has(last) && !says(rows[total], BARE_LABEL) ? [] : range(total + 1, last);
}

export function findTotalsRows(table: Table): TotalsRows {
  const { rows } = table;
  const figures = createFigureTests(table);
  // A total leaves empty the cells in which other rows have names and dates.
  const isSparse = (row: number) =>
    wordsIn(rows[row]).length < Math.max(wordsIn(rows[0]).length, wordsIn(rows[row - 1]).length);
  const isZero = (cell: Cell) => !isAmount(cell) || !/[1-9]/.test(textOf(cell));

  const labelled = new Set(range(0, rows.length - 1).filter((row) => rows[row]?.some(isTotalsLabel)));
  const unlabelled = unlabelledSums(table, figures, labelled);
  const certain = new Set(
    unlabelled.filter((row) => (wordsIn(rows[row]).length ? says(rows[row], EVERYTHING) : isSparse(row))),
  );
  const statistics = statisticsAtFoot(table, figures, new Set([...labelled, ...certain]));
  const plainSums = figures.sums([...labelled], { tolerance: TOLERANCE.labelled, ignored: certain });
  // A row that a total below it counts is data, whatever its name.
  const computed = statistics.computed.filter((row) => !plainSums.some((total) => total > row));
  const search = { tolerance: TOLERANCE.labelled, ignored: new Set([...certain, ...computed]) };
  const summing = new Set(computed.length ? figures.sums([...labelled], search) : plainSums);
  const nested = new Set(summing.size < labelled.size ? figures.sums([...labelled], { ...search, nested: true }) : []);
  for (const row of labelled) {
    const isBelieved = summing.size > labelled.size / 2 || (row === rows.length - 1 && says(rows[row], BARE_LABEL));
    const isBorneOut = summing.has(row) || (isSparse(row) && (nested.has(row) || rows[row]?.every(isZero)));
    if (isBelieved && isBorneOut) certain.add(row);
  }
  const suspect = [...labelled, ...unlabelled, ...statistics.named, ...afterTotals(table, certain)];
  // A player named Max may share the best score, so a statistic also needs a total or another one beside it.
  if (computed.length > 1 || footOf(rows).some((row) => certain.has(row))) {
    for (const row of computed) certain.add(row);
  }
  const possible = [...suspect, ...oddRows(table), ...underSecondHeader(table)];
  return { certain, possible: new Set(possible.filter((row) => !certain.has(row))) };
}
