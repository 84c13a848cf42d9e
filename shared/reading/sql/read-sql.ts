import { companionName, type Mark, type PackedColumn } from '../../documents/tables/packed-table.ts';
import { type Answer, counted, listing, uploadElement } from '../answer.ts';
import { ReadError } from '../read-error.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import { columnsOf, explain, nearValues, numbersHint } from './advice.ts';
import { runQuery, SqlError } from './engine.ts';
import type { Assumption } from './fields.ts';
import { findTables, namesOf } from './find-tables.ts';
import { firstRowsOf } from './first-rows.ts';
import { quoted } from './names.ts';
import { literal } from './protocol.ts';
import {
  columnRemarks,
  FIRST_READING,
  type Lines,
  MARK_REMARKS,
  OPTIONAL_MARKS,
  remarkOn,
  rowLine,
  rowsToFetch,
  TITLES_WITHOUT,
  whyUnusable,
  withEachReading,
} from './remarks.ts';
import { type Syntax, syntaxOf } from './syntax.ts';
import { MARK_COLUMNS, type TableView, viewsOf } from './table-view.ts';

const ROWS_PER_RESULT = 100;
/** A second result, without some rows, is shown only if it has no more lines than this. */
const LINES_OF_A_SECOND_RESULT = 15;
const MOST_REMARKS = 20;
const MOST_VALUES_CHECKED = 6;
/** The count of rows and the header. */
const HEAD_LINES = 2;

type Run = (assumed: Assumption, without?: Mark) => Promise<Lines>;

function elementOf({ found: { entry, table, siblings } }: TableView): string {
  return uploadElement(entry.uploadId, entry.filename, { sheet: siblings.length ? table.name : undefined });
}

/** The columns whose values a query may use: those that it names, or with `*` all. */
function columnsUsed({ found, named }: TableView, { hasStar }: Syntax): PackedColumn[] {
  return hasStar ? found.table.columns : [...new Set([...named.values()].map(({ column }) => column))];
}

function remarksOnColumn(column: PackedColumn, { named }: TableView): string[] {
  const { name, kind, asText, unread, twins, units } = column;
  const holdsCodes = kind === 'number' && asText && units.length < 2;
  const parts = new Set([...named.values()].flatMap((one) => (one.column === column ? one.part : [])));
  const written = quoted(companionName(column, 'text'));
  const usesValues = parts.has('number') || (!asText && (parts.has('own') || !parts.size));
  const hasWords = unread.examples.some(([, text]) => text);
  // An empty cell shows as one in a listing. It needs a remark only where the query computes with the column.
  const nulls = usesValues && (hasWords || parts.size) ? unread : undefined;
  const isNull = (rows: string) => `${quoted(name)} is NULL in ${rows} in which it is ${whyUnusable(column, unread)}`;
  return [
    ...columnRemarks(column, parts.has('unit') ? 'They are not converted.' : numbersHint(column)),
    ...(holdsCodes && parts.has('own') ? [`${quoted(name)}: ${numbersHint(column)}`] : []),
    ...remarkOn(nulls, isNull).map((remark) => (hasWords ? `${remark} ${written} has them as written.` : remark)),
    ...(twins && !parts.has('text')
      ? [
          `${quoted(name)}: ${quoted(twins[0])} is given as ${quoted(twins[1])}, and so on. ${written} keeps each cell's case.`,
        ]
      : []),
  ];
}

/** `<= '2024-03-31'` looks as if it took in all of that day. */
function remarksOnDays({ named }: TableView, { comparedWithADay }: Syntax): string[] {
  return [...comparedWithADay].flatMap((name) => {
    const { column, part } = named.get(name.toLowerCase()) ?? {};
    if (part !== 'own' || column?.valueType !== 'TIMESTAMP' || column.asText) return [];
    return `${quoted(name)} has times, and a day alone means its first moment. To compare whole days, cast it to DATE.`;
  });
}

function remarksOnTable(view: TableView, syntax: Syntax, views: readonly TableView[]): string[] {
  const { table, siblings } = view.found;
  const { totals, overrun } = table.marked;
  // Where a sheet was divided in the wrong place, this is all that shows it.
  const sheetOf = ({ name }: { name: string }) => name.replace(/ \(.*\)$/, '');
  const isUsed = ({ name }: { name: string }) => views.some(({ found }) => found.table.name === name);
  const unusedTables = siblings.filter((other) => sheetOf(other) === sheetOf(table) && !isUsed(other));
  const remarks = columnsUsed(view, syntax).flatMap((column) => remarksOnColumn(column, view));
  return [
    elementOf(view),
    ...(table.notes ?? []),
    ...(unusedTables.length ? [`Not counted, as other tables of that sheet: ${namesOf(unusedTables)}.`] : []),
    ...(view.keepsTotals
      ? remarkOn(totals, (rows) => `Kept ${rows} of totals, as the query asks for them`)
      : remarkOn(totals, MARK_REMARKS.totals).map((remark) => `${remark} WHERE "${MARK_COLUMNS.totals}" gives them.`)),
    ...remarkOn(overrun, MARK_REMARKS.overrun),
    ...remarksOnDays(view, syntax),
    ...remarks.slice(0, MOST_REMARKS),
    ...(remarks.length > MOST_REMARKS ? ['There are remarks on more columns. Select fewer to see them.'] : []),
  ];
}

/** Rows that the user may not want counted are named wherever they change the result. */
async function remarksOnOptionalRows(views: readonly TableView[], result: Lines, run: Run): Promise<string[]> {
  const remarks: string[] = [];
  for (const mark of OPTIONAL_MARKS) {
    const marked = views.filter(({ found, namedMarks }) => found.table.marked[mark] && !namedMarks.includes(mark));
    if (!marked.length) continue;
    const without = await run(FIRST_READING, mark).catch((error) => {
      if (!(error instanceof SqlError)) throw error;
    });
    if (JSON.stringify(without) === JSON.stringify(result)) continue;
    remarks.push(...marked.flatMap(({ found }) => remarkOn(found.table.marked[mark], MARK_REMARKS[mark])));
    if (without && without.count <= LINES_OF_A_SECOND_RESULT) {
      remarks.push(TITLES_WITHOUT[mark], ...without.lines.slice(HEAD_LINES - 1), 'With them:');
    } else remarks.push(`WHERE NOT "${MARK_COLUMNS[mark]}" leaves them out.`);
  }
  return remarks;
}

/** A text that no cell has is usually misspelled, and the result then lacks its rows without any error. */
async function remarksOnValues(views: readonly TableView[], { comparisons }: Syntax): Promise<string[]> {
  const remarks: string[] = [];
  const all = views.map(({ fields }) => fields);
  for (const { column: name, text, operator } of comparisons.filter(({ text }) => text).slice(0, MOST_VALUES_CHECKED)) {
    const misses: string[][] = [];
    for (const view of views) {
      const named = view.named.get(name.toLowerCase());
      if (!named || named.part === 'number' || (named.part === 'own' && !named.column.asText)) continue;
      const cell = view.sqlOf(named, FIRST_READING);
      misses.push(
        await nearValues(view.fields, { name, text, cell, matches: `${cell} ${operator} ${literal(text)}` }, all),
      );
    }
    // Of two tables with a column of this name, one may well lack the value.
    if (misses.every((miss) => miss.length)) remarks.push(...(misses[0] ?? []));
  }
  return remarks;
}

async function answer(
  sql: string,
  syntax: Syntax,
  views: TableView[],
  input: ReadInput,
  context: ReadContext,
  wholeCount?: number,
) {
  const run: Run = async (assumed, without) => {
    const shown = views.map((view) => view.view(assumed, without && [without]));
    const sources = views.map(({ fields }) => fields.source);
    const result = await runQuery({ sources, views: shown, sql, rows: rowsToFetch(input.offset) });
    const { columns, rows } = result;
    const count = wholeCount ?? result.count;
    const body = rows.map((cells) => rowLine(cells.map((cell) => cell ?? 'NULL')));
    return { lines: [`${counted(count, 'row')}:`, rowLine(columns), ...body], count: HEAD_LINES + count };
  };
  const plain = await run(FIRST_READING).catch((error) => {
    // A workbook's formulas leave 15 decimals, and a product of those has more digits than an exact number can.
    if (!(error instanceof SqlError) || !/Overflow in multiplication|Needed scale/.test(error.message)) throw error;
    for (const view of views) view.isApproximate = true;
    return run(FIRST_READING);
  });
  const result = await withEachReading(
    views.flatMap((view) => columnsUsed(view, syntax)),
    plain,
    run,
  );
  // A single result has its header again in each part.
  const repeated = result === plain ? HEAD_LINES : 0;
  const head = [
    ...new Set(views.flatMap((view) => remarksOnTable(view, syntax, views))),
    views[0]?.isApproximate ? 'An exact result has too many digits, so this one has about 15.' : undefined,
    syntax.castsToFloat ? 'FLOAT and REAL keep only 7 digits. Leave out that cast for an exact result.' : undefined,
    ...(await remarksOnValues(views, syntax)),
    ...(await remarksOnOptionalRows(views, plain, run)),
    ...result.lines.slice(0, repeated),
  ];
  const [items, total] = [result.lines.slice(repeated), result.count - repeated];
  return listing({ head, items, total, render: String, most: ROWS_PER_RESULT }, input, context);
}

export async function readSql(input: ReadInput, context: ReadContext): Promise<Answer> {
  const sql = input.sql ?? '';
  const syntax = await syntaxOf(sql);
  const found = await findTables(syntax, input.upload_id, context.shelf);
  const firstRows = found[0] && firstRowsOf(found[0].table, syntax, rowsToFetch(input.offset));
  const views = viewsOf(
    found.map((one) => ({ ...one, table: firstRows?.table ?? one.table })),
    syntax,
  );
  try {
    return await answer(sql, syntax, views, input, context, firstRows?.count);
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    // Errors quote cells and column names, so they too must name the uploads.
    const tables = views.flatMap((view) => [
      elementOf(view),
      columnsOf(view),
      ...[...view.named.values()].flatMap(({ column }) => (column.asText ? remarksOnColumn(column, view) : [])),
    ]);
    throw new ReadError([explain(error.message), ...tables].join('\n'));
  }
}
