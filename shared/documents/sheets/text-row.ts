/** Each cell's text. A row ends with its last filled cell, so an empty row has none. */
export type TextRow = readonly string[];

export function kindOf(text: string): 'empty' | 'year' | 'date' | 'number' | 'label' {
  if (!text) return 'empty';
  if (/^(?:19|20)\d\d$/.test(text)) return 'year';
  if (/^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[T ]\d|$)/.test(text)) return 'date';
  return /\d/.test(text) && !/\p{L}/u.test(text) ? 'number' : 'label';
}

const FIGURES = ['number', 'date'];

export const isFigure = (text = '') => FIGURES.includes(kindOf(text));
export const isLabels = (row: TextRow) => !row.some((text) => isFigure(text));
export const filledIn = (row: TextRow = []) => row.filter(Boolean).length;

/** What people and programs write where a value is missing. */
export const isMissing = (text: string) => /^(?:|[-–—?.]+|n\/?a|nan|null|none|#.*)$/i.test(text);

/** In a row of units, a cell that is neither a placeholder nor the row's own label. */
export const saysUnit = (text: string) => !isMissing(text) && !/^units?:?$/i.test(text);

/** A line such as "Account: | 4711" above a table. */
export const isField = (row: TextRow) =>
  filledIn(row) === 2 && /:$/.test(row.find(Boolean) ?? '') && !row.at(-1)?.endsWith(':');

const countsYears = (row: TextRow) =>
  row.some((text, column) => kindOf(text) === 'year' && Math.abs(Number(text) - Number(row[column + 1])) === 1);

/** The names that a row has over the figures of the next, or none unless each figure has one. */
export function namesOver(row: TextRow, below: TextRow = []): string[] {
  if (!isLabels(row)) return [];
  const isName = (text: string) => !isMissing(text) && (kindOf(text) === 'label' || countsYears(row));
  const names = below.flatMap((text, column) => (column > 0 && isFigure(text) ? [row[column] ?? ''] : []));
  return names.every(isName) ? names : [];
}

/** A row of data may have a word where its figures are missing, such as "closed", but seldom different ones. */
export const looksLikeHeader = (row: TextRow, below?: TextRow) => new Set(namesOver(row, below)).size > 1;
