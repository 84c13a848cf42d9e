import { escapeText } from '../text/markup.ts';
import { ReadError } from './read-error.ts';
import { offeredSchema, type ReadInput, readInputSchema } from './tool-spec.ts';

// An error costs a whole model call, so whatever has only one meaning is accepted.

type Fields = Record<string, unknown>;
type Repair = (value: unknown) => unknown;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isBlank = (value: unknown) =>
  value === null || value === undefined || (typeof value === 'string' && !value.trim());

const toNumber: Repair = (value) => (typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value);
const toText: Repair = (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value);
const toPageNumber: Repair = (value) => (toNumber(value) === 0 ? 1 : toNumber(value));
const toKeyword =
  (synonyms: Record<string, string>): Repair =>
  (value) => {
    const word = typeof value === 'string' ? value.trim().toLowerCase() : undefined;
    return word && Object.hasOwn(synonyms, word) ? synonyms[word] : (word ?? value);
  };

/** Models sometimes send a nested value as a string of JSON. */
function unquoted(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const listOf =
  (repair: Repair): Repair =>
  (value) =>
    [unquoted(value)].flat().map(repair);

/** Drops the fields that hold nothing, then repairs the rest. */
const fieldsOf =
  (repairs: Record<string, Repair>): Repair =>
  (value) => {
    const fields = unquoted(value);
    if (!isFields(fields)) return fields;
    const given = Object.entries(fields).filter(([, field]) => !isBlank(field));
    return Object.fromEntries(
      given.map(([key, field]) => [key, Object.hasOwn(repairs, key) ? repairs[key]?.(field) : field]),
    );
  };

/** Also takes 7, "7-9" and [7, 9]. */
const toPageRange: Repair = (value) => {
  const given = unquoted(value);
  const ends = typeof given === 'object' ? given : String(given).split(/[-–]/);
  const fields = Array.isArray(ends) && ends.length <= 2 ? { start: ends[0], end: ends[1] } : ends;
  const range = fieldsOf({ start: toPageNumber, end: toPageNumber })(fields);
  if (!isFields(range)) return range;
  return Object.keys(range).length ? { start: 1, ...range } : undefined;
};

/** Also takes 7 and [2, "7-8"]. */
const toPageList: Repair = (value) => {
  const items = [unquoted(value)].flat().map(toText);
  return items.every((item) => typeof item === 'string') ? items.join(',') || undefined : value;
};

/** A missing value asks for empty cells. */
const toCondition: Repair = (value) => {
  const op = toKeyword({ '==': '=', '<>': '!=' });
  const condition = fieldsOf({
    column: toText,
    op,
    value: (cell) => (typeof cell === 'boolean' ? String(cell) : cell),
  })(value);
  return isFields(condition) ? { op: '=', value: '', ...condition } : condition;
};

const repairInput = fieldsOf({
  upload_id: toText,
  query: toText,
  pattern: toText,
  pages: toPageList,
  page_range: toPageRange,
  page_label: toText,
  max_pages: (value) => toNumber(value) || undefined,
  as: toKeyword({ picture: 'image' }),
  compare_with: toText,
  sql: (value) => (typeof value === 'string' ? value.replace(/^\s*```(?:sql)?|```\s*$/gi, '') : value),
  table: fieldsOf({
    sheet: toText,
    where: listOf(toCondition),
    group_by: listOf(toText),
    aggregates: listOf(
      fieldsOf({
        fn: toKeyword({ average: 'avg', mean: 'avg' }),
        column: (name) => (name === '*' ? undefined : toText(name)),
      }),
    ),
  }),
  offset: toNumber,
});

const EXAMPLES = '{"query":"notice period"} or {"pages":"3-5"}';

export function parseInput(input: unknown, canScan = false): ReadInput {
  const parsed = readInputSchema.safeParse(repairInput(input || {}));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => escapeText(`${path.join('.') || 'input'}: ${message.slice(0, 200)}.`));
  const fields = Object.keys(offeredSchema.shape)
    .filter((field) => canScan || field !== 'scan')
    .join(', ');
  throw new ReadError(`${faults.join(' ')} The fields are ${fields}. For example: ${EXAMPLES}`);
}
