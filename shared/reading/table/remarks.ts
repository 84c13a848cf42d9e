import type { Table } from '../../documents/types.ts';
import { counted } from '../answer.ts';
import { unitsOf } from './amounts.ts';
import { type Column, quoted, textOf } from './column.ts';
import type { TotalsRows } from './totals-rows.ts';

// What a result says beside its figures, so that nothing is left out or assumed silently.

const EXAMPLES = 3;

/** Rows are counted from the first one below the header. */
function remarkOn(
  rows: readonly number[],
  say: (count: string) => string,
  textAt: (row: number) => string | undefined,
): string[] {
  const examples = rows.slice(0, EXAMPLES).map((row) => `data row ${row + 1}: ${quoted(textAt(row) ?? '')}`);
  const more = rows.length > EXAMPLES ? ', …' : '';
  return rows.length ? [`${say(counted(rows.length, 'row'))} (${examples.join(', ')}${more}).`] : [];
}

export function skippedRemarks(step: string, rows: readonly number[], { name, kind, texts }: Column): string[] {
  const fault = rows.some((row) => texts[row]) ? `empty or not a ${kind === 'date' ? 'date' : 'number'}` : 'empty';
  return remarkOn(
    rows,
    (count) => `${step} skipped ${count} in which ${quoted(name)} is ${fault}`,
    (row) => texts[row],
  );
}

export function totalsRemarks(rows: readonly number[], totals: TotalsRows, table: Table): string[] {
  const rowText = (row: number) => table.rows[row]?.map(textOf).filter(Boolean).join(' ');
  const certain = rows.filter((row) => totals.certain.has(row));
  const possible = rows.filter((row) => totals.possible.has(row));
  return [
    ...remarkOn(certain, (count) => `Left out ${count} of totals, so as not to count twice`, rowText),
    ...remarkOn(
      possible,
      (count) => `Included ${count} that may be totals or notes; if so, exclude with where`,
      rowText,
    ),
  ];
}

export function columnRemarks({ name, kind, texts, amounts, note }: Column): string[] {
  const units = kind === 'number' ? unitsOf(amounts) : [];
  const named = units.slice(0, EXAMPLES).map(quoted).join(', ');
  const remarks = [
    note,
    units.length === 1 && units[0] && `in ${named}.`,
    units.length > 1 && `its units differ (${named}). Totals keep them apart, and where does not convert them.`,
    kind === 'date' && texts.some((text) => /:\d\d\S*? ?[+-](?!00:?00)\d\d/.test(text)) && 'times were put in UTC.',
  ];
  return remarks.flatMap((remark) => (remark ? [`${quoted(name)}: ${remark}`] : []));
}
