// What a query refers to, from the engine's own syntax tree.
import { escapeText } from '../../text/markup.ts';
import { ReadError } from '../read-error.ts';
import { parseSql } from './engine.ts';

/** A text that a column is compared with, as in `Region = 'North'`, in IN or in LIKE. */
export interface TextComparison {
  column: string;
  text: string;
  operator: '=' | 'LIKE' | 'ILIKE';
  /** The query asks for the rows that differ from it. */
  isNegated: boolean;
}

export interface Syntax {
  /** Each with the names before its dots. Those that WITH defines are not among them. */
  tables: string[][];
  columns: Set<string>;
  /** The names that the query gives to anything, in lower case. */
  aliases: Set<string>;
  /** What the query calls its tables, in lower case. As a column, such a name stands for a whole row. */
  rowNames: Set<string>;
  /** It may use columns that it does not name. */
  hasStar: boolean;
  comparisons: TextComparison[];
  /** It asks for a value between two others, as a median is. */
  interpolates: boolean;
  castsToFloat: boolean;
  /** The columns that are compared with a day in a way that would cut a timestamp off at that day's start. */
  comparedWithADay: Set<string>;
  /** It is `SELECT *` of one table, with at most a LIMIT and an OFFSET. */
  plainSelect?: { limit: number; offset: number };
}

interface Node {
  type?: unknown;
  alias?: string;
  column_name_alias?: string[];
  catalog_name?: string;
  schema_name?: string;
  table_name?: string;
  function_name?: string;
  function?: Node;
  column_names?: string[];
  using_columns?: string[];
  ref_type?: string;
  cast_type?: { id?: string };
  cte_map?: { map?: { key: string; value: Node }[] };
  aliases?: string[];
  cte_name?: string;
  left?: Node;
  right?: Node;
  input?: Node;
  upper?: Node;
  child?: Node;
  children?: Node[];
  value?: { value?: unknown; type?: { id?: string } };
  node?: Node;
  select_list?: Node[];
  from_table?: Node;
  modifiers?: Node[];
  limit?: Node;
  offset?: Node;
  columns?: boolean;
  aggregate_handling?: string;
}

/** Those that make rows out of their arguments alone. The others read files, change settings or run more SQL. */
const TABLE_FUNCTIONS = new Set(['range', 'generate_series', 'unnest', 'json_each']);

const COMPARING: Record<string, Pick<TextComparison, 'operator' | 'isNegated'>> = {
  COMPARE_EQUAL: { operator: '=', isNegated: false },
  COMPARE_IN: { operator: '=', isNegated: false },
  COMPARE_NOTEQUAL: { operator: '=', isNegated: true },
  COMPARE_NOT_IN: { operator: '=', isNegated: true },
  '~~': { operator: 'LIKE', isNegated: false },
  '~~*': { operator: 'ILIKE', isNegated: false },
};

function comparisonsIn(node: Node, isUnderNot: boolean): TextComparison[] {
  const how = COMPARING[node.function_name ?? String(node.type)];
  const operands = node.children ?? [node.left, node.right];
  const column = how && operands.find((operand) => operand?.column_names)?.column_names?.at(-1);
  if (!column) return [];
  const texts = operands.map((operand) => operand?.value?.value).filter((value) => typeof value === 'string');
  return texts.map((text) => ({ column, text, operator: how.operator, isNegated: how.isNegated !== isUnderNot }));
}

function columnComparedWithADay({ type, left, right, input, upper }: Node): string | undefined {
  if (!/^COMPARE_(?:EQUAL|LESSTHANOREQUALTO|GREATERTHAN|BETWEEN)$/.test(String(type))) return undefined;
  const bound = upper ?? right;
  const isDay = /^\d{4}-\d\d-\d\d$/.test(String((bound?.child ?? bound)?.value?.value));
  return isDay ? (input ?? left)?.column_names?.at(-1) : undefined;
}

/** Where a node stands: under which names of WITH, in lower case, and whether under NOT. */
interface Surroundings {
  defined: readonly string[];
  isUnderNot: boolean;
}

function collectFrom(node: Node, syntax: Syntax, { defined, isUnderNot }: Surroundings): void {
  const { type, catalog_name, schema_name, table_name, column_names = [], using_columns = [] } = node;
  const called = node.function?.function_name?.toLowerCase() ?? '';
  if (type === 'TABLE_FUNCTION' && !TABLE_FUNCTIONS.has(called)) {
    throw new ReadError(`${escapeText(called.slice(0, 50))}() cannot be used. Name an upload's table after FROM.`);
  }
  const path = [catalog_name, schema_name, table_name].flatMap((name) => name || []);
  if (type === 'BASE_TABLE' && !defined.includes(path.join('\n').toLowerCase())) syntax.tables.push(path);
  if (type === 'BASE_TABLE') syntax.rowNames.add((node.alias ?? table_name ?? '').toLowerCase());
  const namesByPlace = type === 'POSITIONAL_REFERENCE' || (type === 'BASE_TABLE' && node.column_name_alias);
  if (type === 'STAR' || type === 'PIVOT' || node.ref_type === 'NATURAL' || namesByPlace) syntax.hasStar = true;
  for (const alias of [node.alias, node.column_name_alias, node.aliases].flat()) {
    if (alias) syntax.aliases.add(alias.toLowerCase());
  }
  for (const column of [...column_names.slice(-1), ...using_columns]) syntax.columns.add(column);
  if (type === 'SHOW_REF' && table_name) syntax.tables.push([table_name.replaceAll('"', '')]);
  syntax.interpolates ||= /^(?:median|mad|quantile_cont|percentile_cont)$/i.test(node.function_name ?? '');
  syntax.castsToFloat ||= node.cast_type?.id === 'FLOAT';
  const ending = columnComparedWithADay(node);
  if (ending) syntax.comparedWithADay.add(ending);
  syntax.comparisons.push(...comparisonsIn(node, isUnderNot));
}

function walk({ cte_map, ...node }: Node, syntax: Syntax, above: Surroundings): void {
  // A name counts only after its definition, unless that is recursive: in `WITH data AS (FROM data)` the second is a table.
  const defined = [
    ...above.defined,
    ...(node.type === 'RECURSIVE_CTE_NODE' ? [node.cte_name?.toLowerCase() ?? ''] : []),
  ];
  for (const { key, value } of cte_map?.map ?? []) {
    walk(value, syntax, { ...above, defined });
    defined.push(key.toLowerCase());
  }
  collectFrom(node, syntax, { ...above, defined });
  const isUnderNot = above.isUnderNot !== (node.type === 'OPERATOR_NOT');
  for (const child of Object.values(node).flat()) {
    if (child && typeof child === 'object') walk(child as Node, syntax, { defined, isUnderNot });
  }
}

const hasOnly = (node: Node, ...keys: string[]) =>
  Object.keys(node).every((key) => key === 'type' || key === 'query_location' || keys.includes(key));

function plainSelectOf(query: Node = {}): Syntax['plainSelect'] {
  const { select_list: [star, ...more] = [], from_table: table, modifiers = [] } = query;
  const isPlain =
    hasOnly(query, 'select_list', 'from_table', 'modifiers', 'aggregate_handling') &&
    query.aggregate_handling === 'STANDARD_HANDLING' &&
    star?.type === 'STAR' &&
    hasOnly(star, 'class', 'columns') &&
    !star.columns &&
    more.length === 0 &&
    table?.type === 'BASE_TABLE' &&
    hasOnly(table, 'catalog_name', 'schema_name', 'table_name', 'alias') &&
    modifiers.every(({ type }) => type === 'LIMIT_MODIFIER');
  const numberIn = (bound: Node | undefined, otherwise: number) =>
    bound ? Number(bound.value?.type?.id === 'INTEGER' ? bound.value.value : undefined) : otherwise;
  const [limit, offset] = [numberIn(modifiers[0]?.limit, Infinity), numberIn(modifiers[0]?.offset, 0)];
  return isPlain && limit >= 0 && offset >= 0 ? { limit, offset } : undefined;
}

/** Throws unless the text is a single query that only reads. */
export async function syntaxOf(sql: string): Promise<Syntax> {
  const tree = (await parseSql(sql)) as { statements?: Node[]; error_type?: string; error_message?: string };
  if (tree.error_type === 'parser') {
    const fault = escapeText(tree.error_message?.slice(0, 300) ?? '');
    throw new ReadError(`This is not valid in DuckDB: ${fault}. Names take double quotes, and texts single ones.`);
  }
  const [statement, ...others] = tree.statements ?? [];
  if (!statement || others.length)
    throw new ReadError('sql takes one SELECT. Nothing can be created or changed, and PIVOT needs its IN list.');
  const syntax: Syntax = {
    tables: [],
    columns: new Set(),
    aliases: new Set(),
    rowNames: new Set(),
    hasStar: false,
    comparisons: [],
    interpolates: false,
    castsToFloat: false,
    comparedWithADay: new Set(),
    plainSelect: plainSelectOf(statement.node),
  };
  walk(statement, syntax, { defined: [], isUnderNot: false });
  syntax.hasStar ||= [...syntax.columns].some((name) => syntax.rowNames.has(name.toLowerCase()));
  return syntax;
}
