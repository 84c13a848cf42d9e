// A `table` query is turned into two SQL queries: one for its figures, and one for the rows that it skips or doubts.
import { EXAMPLE_ROWS, type Mark, type PackedTable, type RowSample } from '../../documents/tables/packed-table.ts';
import { isTotalsLabel } from '../../documents/tables/totals-rows.ts';
import { escapeText } from '../../text/markup.ts';
import { counted } from '../answer.ts';
import { preview } from '../snippet.ts';
import { nearValues } from '../sql/advice.ts';
import { runQuery } from '../sql/engine.ts';
import { type Assumption, rowCountOf, TableFields } from '../sql/fields.ts';
import { quoted } from '../sql/names.ts';
import {
  columnRemarks,
  joinLines,
  type Lines,
  MARK_REMARKS,
  OPTIONAL_MARKS,
  remarkOn,
  rowLine,
  TITLES_WITHOUT,
  whyUnusable,
} from '../sql/remarks.ts';
import type { TableQuery } from '../tool-spec.ts';
import { type Aggregate, aggregateOf, groupKeyOf } from './aggregate.ts';
import { type Column, columnCalled } from './columns.ts';
import { testOf } from './conditions.ts';

export const GROUPS_PER_RESULT = 200;
const CELL_CHARACTERS = 200;
const MIXED_UNITS = 'Totals keep them apart, and where does not convert them.';

/** Rows that a result remarks on, if there are any. `where` and `text` are SQL. */
interface RowRemark {
  where: string;
  text: string;
  say(rows: string, sample: RowSample): string;
  mark?: Mark;
}

const allOf = (tests: readonly string[]) => ['true', ...tests.map((test) => `(${test})`)].join(' AND ');

const skipped = (step: string, column: Column, where: string): RowRemark => ({
  where,
  text: column.text(),
  say: (rows, sample) => `${step} skipped ${rows} in which ${quoted(column.name)} is ${whyUnusable(column, sample)}`,
});

const select = (fields: TableFields, sql: string, rows = 1) =>
  runQuery({ sources: [fields.source], views: [], sql, rows });

/** How many rows are used, and a sample of each kind that is watched. */
async function takeSamples(fields: TableFields, used: string, watched: readonly RowRemark[]) {
  const samples = watched.map(
    ({ where, text }) => `, json_object('count', count(*) FILTER (${where}), 'examples',
      coalesce(arg_min(json_array("row", left(${text}, 80)), "row", ${EXAMPLE_ROWS}) FILTER (${where}), []))`,
  );
  const { rows } = await select(fields, `SELECT count(*) FILTER (${used})${samples.join('')} FROM ${fields.from}`);
  const [count, ...found] = rows[0] ?? [];
  return { count: Number(count), samples: found.map((sample): RowSample => JSON.parse(sample ?? '')) };
}

/** The aggregates of each group of rows, as the rows of a table. With no keys, all are one group. */
async function figuresOf(fields: TableFields, where: string, keys: Column[], aggregates: Aggregate[], rows: number) {
  const groups = keys.map(groupKeyOf);
  const selected = [...groups.map(({ label }) => label), ...aggregates.flatMap(({ parts }) => parts)];
  // Where one result cannot show all groups, the largest are the ones most often wanted.
  const bySize = `if(count(*) OVER () > ${GROUPS_PER_RESULT}, ${aggregates[0]?.size}, NULL) DESC NULLS LAST`;
  const grouping = `GROUP BY ${groups.map(({ key }) => key)} ORDER BY ${bySize}, ${groups.map(({ order }) => order)}`;
  const result = await select(
    fields,
    `SELECT ${selected} FROM ${fields.from} WHERE ${where} ${keys.length ? grouping : ''}`,
    rows,
  );

  const lineOf = (cells: readonly string[]) => rowLine(cells.map((cell) => preview(cell, CELL_CHARACTERS)));
  const lines = result.rows.map((values) => {
    const labels = values.splice(0, keys.length).map(String);
    return lineOf([...labels, ...aggregates.map(({ parts, show }) => show(values.splice(0, parts.length)) || 'none')]);
  });
  const order = result.count > GROUPS_PER_RESULT ? `, largest ${escapeText(aggregates[0]?.title ?? '')} first` : '';
  return joinLines([
    keys.length ? [`${counted(result.count, 'group')}${order}:`] : [],
    [lineOf([...keys.map(({ name }) => name), ...aggregates.map(({ title }) => title)])],
    { lines, count: result.count },
  ]);
}

/** Which rows were used and skipped, and then the figures of the first `rows` groups. */
export async function evaluate(table: PackedTable, query: TableQuery, assumed: Assumption, rows: number) {
  const { where = [], group_by = [], aggregates: asked = [] } = query;
  const fields = new TableFields(table);
  const columns = new Map<string, Column>();
  const use = (name: string) => {
    const column = columnCalled(name, fields, assumed);
    columns.set(column.sqlName, column);
    return column;
  };
  const isData = `NOT ${fields.isMarked('totals')}`;
  const keepsTotals = where.some(({ op, value }) => op !== '!=' && isTotalsLabel(value));

  const conditions = where.map((condition) => ({
    ...condition,
    column: use(condition.column),
    test: testOf(use(condition.column), condition),
  }));
  const tests = conditions.map(({ test }) => test);
  const watched = conditions.map(({ column, test }, index) =>
    skipped('where', column, allOf([isData, ...tests.slice(0, index), `(${test}) IS NULL`])),
  );
  for (const mark of keepsTotals ? (['hidden', 'struck'] as const) : (['totals', ...OPTIONAL_MARKS] as const)) {
    const where = allOf([...tests, fields.isMarked(mark), mark === 'totals' ? 'true' : isData]);
    if (table.marked[mark]) watched.push({ where, text: fields.rowText, say: MARK_REMARKS[mark], mark });
  }
  const used = allOf(keepsTotals ? tests : [...tests, isData]);
  const aggregates = (asked.length ? asked : [{ fn: 'count' as const }]).map(({ fn, column: name }) => {
    const column = name ? use(name) : undefined;
    const aggregate = aggregateOf(fn, column);
    if (column) watched.push(skipped(fn, column, allOf([used, `NOT (${aggregate.uses})`])));
    return aggregate;
  });
  const keys = group_by.map(use);

  const { count, samples } = await takeSamples(fields, used, watched);
  const remarks = [
    `Used ${count} of ${counted(rowCountOf(table), 'row')}.`,
    ...[...columns.values()].flatMap((column) => columnRemarks(column, MIXED_UNITS)),
    ...remarkOn(table.marked.overrun, MARK_REMARKS.overrun),
    ...samples.flatMap((sample, index) => remarkOn(sample, (some) => watched[index]?.say(some, sample) ?? '')),
  ];
  for (const { column, op, value, test } of count ? [] : conditions) {
    if (column.kind !== 'text' || (op !== '=' && op !== 'contains')) continue;
    remarks.push(
      ...(await nearValues(fields, {
        name: column.name,
        text: String(value),
        cell: `nullif(${column.text()}, '')`,
        matches: test,
      })),
    );
  }
  for (const mark of keys.length ? [] : OPTIONAL_MARKS) {
    if (!samples[watched.findIndex((one) => one.mark === mark)]?.count) continue;
    const without = await figuresOf(fields, allOf([used, `NOT ${fields.isMarked(mark)}`]), [], aggregates, 1);
    remarks.push(`${TITLES_WITHOUT[mark]} ${without.lines.at(-1)}`);
  }
  const result: Lines = joinLines([remarks, await figuresOf(fields, used, keys, aggregates, rows)]);
  return { result, columns: [...columns.values()] };
}
