import { Decimal } from 'decimal.js';
import { markdownRow } from '../../documents/blocks.ts';
import { groupBy } from '../../documents/collections.ts';
import { escapeText } from '../../text/markup.ts';
import { counted } from '../answer.ts';
import { preview } from '../snippet.ts';
import type { Aggregate } from './aggregate.ts';
import { type Column, looseText } from './column.ts';
import { collator, isCode } from './filter.ts';

export const GROUPS_PER_RESULT = 200;
const CELL_CHARACTERS = 200;

interface Group {
  labels: string[];
  values: string[];
}

/** One spelling for each number and date, so that 5 and 5.00 are one group. */
function labelOf({ kind, texts, amounts, dates }: Column, row: number): string {
  const [text = '', amount] = [texts[row], amounts[row]];
  if (kind === 'number' && amount && !isCode(text)) return `${new Decimal(amount.digits).toFixed()}${amount.unit}`;
  return (dates[row] ?? text) || '(empty)';
}

const rowOf = (cells: readonly string[]) =>
  escapeText(markdownRow(cells.map((cell) => preview(cell, CELL_CHARACTERS))));

const sizeOf = ({ values: [first] }: Group) => (first === 'none' ? -Number.MAX_VALUE : Number.parseFloat(first ?? ''));
const bySize = (a: Group, b: Group) => sizeOf(b) - sizeOf(a);
const byLabels = (a: Group, b: Group) => collator.compare(a.labels.join(), b.labels.join());

/** The aggregates of each group of these rows, as the rows of a table. With no keys, all are one group. */
export function groupLines(rows: number[], keys: readonly Column[], aggregates: readonly Aggregate[]): string[] {
  const labelsAt = (row: number) => keys.map((column) => labelOf(column, row));
  const members = keys.length ? [...groupBy(rows, (row) => labelsAt(row).map(looseText).join('\n')).values()] : [rows];
  const groups = members.map((group) => ({
    labels: labelsAt(group[0] ?? 0),
    values: aggregates.map(({ uses, over }) => over(group.filter(uses)) || 'none'),
  }));
  // Where one result cannot show all groups, the largest are the ones most often wanted.
  const many = groups.length > GROUPS_PER_RESULT;
  groups.sort(byLabels);
  if (many) groups.sort(bySize);
  return [
    ...(keys.length
      ? [
          `${counted(groups.length, 'group')}${many ? `, largest ${escapeText(aggregates[0]?.title ?? '')} first` : ''}:`,
        ]
      : []),
    rowOf([...keys.map(({ name }) => name), ...aggregates.map(({ title }) => title)]),
    ...groups.map(({ labels, values }) => rowOf([...labels, ...values])),
  ];
}
