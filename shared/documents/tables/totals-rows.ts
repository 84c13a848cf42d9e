import { range, sumOf } from '../../numbers.ts';
import { indexesWhere } from '../sheets/rows.ts';
import { looksLikeHeader } from '../sheets/text-row.ts';
import type { Cell, Table } from '../types.ts';
import { AMOUNTS } from './amounts.ts';
import { findSums, isStatistic } from './figure-tests.ts';
import { textOf } from './notation.ts';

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
/** In a single pattern, the first would be tried at every character of a long text too. */
const FIRST_WORD = new RegExp(`^(?:${WORDS})(?!\\p{L})`, 'iu');
const LAST_WORD = new RegExp(`\\s(?:${WORDS}):?$`, 'iu');
const BARE_LABEL = new RegExp(`^(?:${WORDS}):?$`, 'iu');

export function isTotalsLabel(cell: Cell): boolean {
  const text = typeof cell === 'string' && cell.trim();
  return text ? FIRST_WORD.test(text) || LAST_WORD.test(text) : false;
}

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
const isFilled = (cell: Cell) => (cell ?? '') !== '';
const hasOneCell = (row: readonly Cell[]) =>
  row.some(isFilled) && row.findIndex(isFilled) === row.findLastIndex(isFilled);
const hasDigits = (cell: Cell | undefined) => Number.isFinite(cell) || /\d/.test(String(cell ?? ''));
const isAmount = (cell: Cell) => Boolean(AMOUNTS.parse(cell, 0) ?? AMOUNTS.parse(cell, 1));
const wordsIn = (row: readonly Cell[] = []) => filledCells(row.filter((cell) => !isAmount(cell)));

const says = (row: readonly Cell[] | undefined, label: RegExp) => wordsIn(row).some((word) => label.test(word));
const footOf = (rows: Table['rows']) => range(Math.max(1, rows.length - FOOT), rows.length - 1);

/** The rows that add up others and do not say so: the first, the last, and subtotals with figures alone. */
function unlabelledSums(table: Table, labelled: Set<number>): number[] {
  const { rows } = table;
  if (rows.length < UNLABELLED_ROWS.fewest) return [];
  const last = rows.length - 1;
  const sumsAmong = (trial: number[]) => {
    const candidates = trial.filter((row) => !labelled.has(row));
    return [...findSums(table, candidates, { tolerance: TOLERANCE.unlabelled, ignored: labelled }).plain];
  };
  const width = filledCells(rows.at(0)).length;
  const isBare = (row: number) => filledCells(rows.at(row)).length < width && !wordsIn(rows.at(row)).length;
  if (rows.length > UNLABELLED_ROWS.most) return sumsAmong([last].filter(isBare));
  const bare = range(1, last).filter(isBare);
  const subtotals = sumsAmong(bare);
  // Among rows that only lack a name, one or two will be sums by chance.
  const areSubtotals = subtotals.length > Math.max(1, bare.length / 2);
  return [...(areSubtotals ? subtotals : []), ...sumsAmong([0]), ...sumsAmong([last])];
}

/** First or last rows that are unlike the others, and so may not be data. */
function oddEnds({ rows }: Table): number[] {
  const usual = rows.at(rows.length >> 1) ?? [];
  const lacksDigits = (row: number) => usual.some(hasDigits) && !rows.at(row)?.some(hasDigits);
  const opensWithWord = (row: number) => hasDigits(usual[0]) && rows.at(row)?.[0] && !hasDigits(rows.at(row)?.[0]);
  const foot = footOf(rows);
  return [...[0, ...foot].filter(lacksDigits), ...foot.filter(opensWithWord)];
}

/** Headings or notes in a cell by themselves, and all rows from one that looks like the header of another table. */
function strayRows({ rows, columns }: Table): number[] {
  let isUnderSecondHeader = false;
  return indexesWhere(rows, (cells, row) => {
    const below = row > 0 && !isUnderSecondHeader && !cells.some(hasDigits) ? rows.at(row + 1) : undefined;
    if (below?.some(hasDigits)) isUnderSecondHeader = looksLikeHeader(cells.map(textOf), below.map(textOf));
    return isUnderSecondHeader || (columns.length > 2 && hasOneCell(cells));
  });
}

/** The rows that end a table under the name of a statistic, and those of them whose figures are that statistic. */
function statisticsAtFoot(table: Table, isTotal: (row: number) => boolean) {
  const statisticAt = (row: number) => STATISTICS.find(([label]) => says(table.rows.at(row), label))?.[1];
  const foot = footOf(table.rows);
  const lastData = foot.findLast((row) => !isTotal(row) && !statisticAt(row)) ?? 0;
  const named = foot.filter((row) => row > lastData && statisticAt(row));
  const computed = named.filter((row) => {
    const statistic = statisticAt(row);
    return statistic && isStatistic(table, row, statistic, (other) => other <= lastData && !isTotal(other));
  });
  return { named, computed };
}

/** What follows a total at the foot is often computed too, such as a tax or a balance. */
function afterTotals({ rows }: Table, totals: Set<number>): number[] {
  const last = rows.length - 1;
  const total = footOf(rows).findLast((row) => totals.has(row) && row < last) ?? last;
  // Between "North total" and "South total" stands data.
  return totals.has(last) && !says(rows.at(total), BARE_LABEL) ? [] : range(total + 1, last);
}

export function findTotalsRows(table: Table): TotalsRows {
  const { rows } = table;
  const wordsAt = (row: number) => (row < 0 ? 0 : wordsIn(rows.at(row)).length);
  const wordsInFirst = wordsAt(0);
  // A total leaves empty the cells in which other rows have names and dates.
  const isSparse = (row: number) => wordsAt(row) < Math.max(wordsInFirst, wordsAt(row - 1));
  const isZero = (cell: Cell) => !isAmount(cell) || !/[1-9]/.test(textOf(cell));

  const labelled = indexesWhere(rows, (cells) => cells.some(isTotalsLabel));
  const hasLabel = new Set(labelled);
  const unlabelled = unlabelledSums(table, hasLabel);
  const certain = new Set(unlabelled.filter((row) => (wordsAt(row) ? says(rows.at(row), EVERYTHING) : isSparse(row))));
  const statistics = statisticsAtFoot(table, (row) => hasLabel.has(row) || certain.has(row));
  const sumsWithout = (ignored: number[]) =>
    findSums(table, labelled, { tolerance: TOLERANCE.labelled, ignored: new Set([...certain, ...ignored]) });
  let sums = sumsWithout([]);
  // A row that a total below it counts is data, whatever its name.
  const computed = statistics.computed.filter((row) => ![...sums.plain].some((total) => total > row));
  if (computed.length) sums = sumsWithout(computed);

  const { plain, nested } = sums;
  for (const row of labelled) {
    const isBelieved = plain.size > labelled.length / 2 || (row === rows.length - 1 && says(rows.at(row), BARE_LABEL));
    if (!isBelieved) continue;
    if (plain.has(row) || (isSparse(row) && (nested.has(row) || rows.at(row)?.every(isZero)))) certain.add(row);
  }
  const suspect = [labelled, unlabelled, statistics.named, afterTotals(table, certain)];
  // A player named Max may share the best score, so a statistic also needs a total or another one beside it.
  if (computed.length > 1 || footOf(rows).some((row) => certain.has(row))) {
    for (const row of computed) certain.add(row);
  }
  const possible = [...suspect, oddEnds(table), strayRows(table)].flat();
  return { certain, possible: new Set(possible.filter((row) => !certain.has(row))) };
}
