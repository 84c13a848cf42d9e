import { bestMatches } from '../../documents/collections.ts';
import { textOf } from '../../documents/tables/notation.ts';
import { escapeText } from '../../text/markup.ts';
import { preview } from '../snippet.ts';

const QUOTED_CHARACTERS = 60;
const COLUMN_LIST_CHARACTERS = 2000;

export const looseText = (text: string): string => textOf(text).normalize('NFKC').toLowerCase();
export const quoted = (text: string): string => `"${escapeText(preview(text, QUOTED_CHARACTERS))}"`;

/** A table's columns, as an error lists them. */
export const columnList = (names: readonly string[], separator: string): string =>
  escapeText(preview(names.join(separator), COLUMN_LIST_CHARACTERS));

const lettersOf = (name: string) => looseText(name).replace(/[^\p{L}\p{N}\p{Sc}%]/gu, '') || name;
const withoutUnit = (name: string) => name.replace(/[([][^()[\]]*[)\]]\s*$/, '');

/** The items whose names fit best: "unit_price" finds "Unit Price (EUR)" if there is nothing closer. */
export function allNamed<Item extends { name: string }>(wanted: string, items: readonly Item[]): Item[] {
  return bestMatches(items, [
    ({ name }) => name === wanted || escapeText(name) === wanted,
    ({ name }) => looseText(name) === looseText(wanted),
    ({ name }) => lettersOf(name) === lettersOf(wanted),
    ({ name }) => lettersOf(withoutUnit(name)) === lettersOf(wanted),
    // A digest shortens a long name.
    ({ name }) => wanted.endsWith('…') && name.startsWith(wanted.slice(0, -1)),
  ]);
}

/** The item that alone fits a name best. */
export function onlyNamed<Item extends { name: string }>(wanted: string, items: readonly Item[]): Item | undefined {
  const [item, ...others] = allNamed(wanted, items);
  return others.length ? undefined : item;
}
