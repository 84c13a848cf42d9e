import type { Table } from '../../documents/types.ts';
import { range } from '../../numbers.ts';
import { escapeText } from '../../text/markup.ts';
import { counted } from '../answer.ts';
import { groupBy } from '../group-by.ts';
import { preview } from '../snippet.ts';
import type { TableQuery } from '../tool-spec.ts';
import { aggregateOf, groupKey, groupLabel, unitsOf } from './aggregate.ts';
import { type Assumption, type Column, columnIndex, quoted, readColumn, textOf } from './column.ts';
import { collator, testOf } from './filter.ts';
import { isTotalsLabel, type TotalsRows } from './totals-rows.ts';

export interface Evaluation {
  /** Which rows were used and skipped, and then the result as a Markdown table. */
  lines: string[];
  /** Each column that the query used. */
  columns: Column[];
}

export const GROUPS_PER_RESULT = 200;
const EXAMPLES = 3;
const CELL_CHARACTERS = 200;

const markdownRow = (cells: readonly string[]) =>
  `| ${cells.map((cell) => escapeText(preview(cell, CELL_CHARACTERS)).replaceAll('|', '\\|')).join(' | ')} |`;

/** A line on some rows, with the first few as examples. Rows are counted from the first one below the header. */
function remark(rows: readonly number[], what: string, textAt: (row: number) => string | undefined): string[] {
  const examples = rows.slice(0, EXAMPLES).map((row) => `data row ${row + 1}: ${quoted(textAt(row) ?? '')}`);
  const more = rows.length > EXAMPLES ? ', …' : '';
  return rows.length ? [`${what.replace('ROWS', counted(rows.length, 'row'))} (${examples.join(', ')}${more}).`] : [];
}

function notesOn(column: Column): string[] {
  const units = column.kind === 'number' ? unitsOf(column) : [];
  const named = units.slice(0, EXAMPLES).map(quoted).join(', ');
  const unitNote =
    units.length > 1
      ? `its units differ (${named}). Totals keep them apart; where does not convert them.`
      : units[0] && `in ${named}.`;
  return [column.note, unitNote].flatMap((note) => (note ? [`${quoted(column.name)}: ${note}`] : []));
}

export function evaluate(table: Table, query: TableQuery, totals: TotalsRows, assumed: Assumption): Evaluation {
  const columns = new Map<number, Column>();
  const columnCalled = (name: string) => {
    const index = columnIndex(name, table);
    const column = columns.get(index) ?? readColumn(table, index, assumed);
    columns.set(index, column);
    return column;
  };
  const remarks: string[] = [];
  const skip = (rows: number[], by: string, column: Column) => {
    const what = `${by} skipped ROWS in which ${quoted(column.name)} is empty or not a ${column.kind === 'date' ? 'date' : 'number'}`;
    remarks.push(...remark(rows, what, (row) => column.texts[row]));
  };

  let rows = range(0, table.rows.length - 1);
  for (const condition of query.where ?? []) {
    const column = columnCalled(condition.column);
    const verdicts = groupBy(rows, testOf(column, condition));
    rows = verdicts.get(true) ?? [];
    skip(verdicts.get(undefined)?.filter((row) => !totals.certain.has(row)) ?? [], 'where', column);
  }

  if (!query.where?.some(({ op, value }) => op !== '!=' && isTotalsLabel(value))) {
    const rowText = (row: number) => table.rows[row]?.map(textOf).filter(Boolean).join(' ');
    const among = (set: Set<number>) => rows.filter((row) => set.has(row));
    remarks.push(...remark(among(totals.certain), 'Left out ROWS of totals, so as not to count twice', rowText));
    remarks.push(
      ...remark(among(totals.possible), 'Counted ROWS that may be totals; if so, leave them out with where', rowText),
    );
    rows = rows.filter((row) => !totals.certain.has(row));
  }

  const aggregates = (query.aggregates?.length ? query.aggregates : [{ fn: 'count' as const }]).map(
    ({ fn, column: name }) => {
      const column = name === undefined || name === '*' ? undefined : columnCalled(name);
      const { uses, over } = aggregateOf(fn, column);
      if (column)
        skip(
          rows.filter((row) => !uses(row)),
          fn,
          column,
        );
      return { title: column ? `${fn}(${column.name})` : fn, over: (group: number[]) => over(group.filter(uses)) };
    },
  );

  const keys = (query.group_by ?? []).map(columnCalled);
  const groups = keys.length ? [...groupBy(rows, (row) => groupKey(keys, row)).values()] : [rows];
  const results = groups.map((group) => ({
    labels: keys.map((column) => groupLabel(column, group[0] ?? 0) || '(empty)'),
    values: aggregates.map(({ over }) => over(group) || 'none'),
  }));
  // Where one result cannot show all groups, the largest are the ones most often wanted.
  const bySize = results.length > GROUPS_PER_RESULT;
  const size = ({ values }: (typeof results)[number]) =>
    Number.parseFloat(values[0] ?? '') || -Number.MAX_VALUE * Number(values[0] === 'none');
  results.sort((a, b) => (bySize ? size(b) - size(a) : 0) || collator.compare(a.labels.join(), b.labels.join()));

  const grouped = keys.length ? `, in ${counted(groups.length, 'group')}${bySize ? ', largest first' : ''}` : '';
  const lines = [
    `Used ${rows.length} of ${counted(table.rows.length, 'row')}${grouped}.`,
    ...[...columns.values()].flatMap(notesOn),
    ...remarks,
    markdownRow([...keys.map(({ name }) => name), ...aggregates.map(({ title }) => title)]),
    ...results.map(({ labels, values }) => markdownRow([...labels, ...values])),
  ];
  return { lines, columns: [...columns.values()] };
}
