import { textOf } from '../../documents/tables/notation.ts';
import { escapeText } from '../../text/markup.ts';
import { preview } from '../snippet.ts';

const QUOTED_CHARACTERS = 60;

export const looseText = (text: string): string => textOf(text).normalize('NFKC').toLowerCase();
export const quoted = (text: string): string => `"${escapeText(preview(text, QUOTED_CHARACTERS))}"`;

const lettersOf = (name: string) => looseText(name).replace(/[^\p{L}\p{N}\p{Sc}%]/gu, '') || name;
const withoutUnit = (name: string) => name.replace(/[([][^()[\]]*[)\]]\s*$/, '');

/** The places of the names that fit best: "unit_price" finds "Unit Price (EUR)" if there is nothing closer. */
export function placesOf(wanted: string, names: readonly string[]): number[] {
  const tests: ((name: string) => boolean)[] = [
    (name) => name === wanted || escapeText(name) === wanted,
    (name) => looseText(name) === looseText(wanted),
    (name) => lettersOf(name) === lettersOf(wanted),
    (name) => lettersOf(withoutUnit(name)) === lettersOf(wanted),
    // A digest shortens a long name.
    (name) => wanted.endsWith('…') && name.startsWith(wanted.slice(0, -1)),
  ];
  for (const test of tests) {
    const places = names.flatMap((name, place) => (test(name) ? [place] : []));
    if (places.length) return places;
  }
  return [];
}

/** The item that alone fits a name best. */
export function onlyNamed<Item>(
  wanted: string,
  items: readonly Item[],
  nameOf: (item: Item) => string,
): Item | undefined {
  const [place = -1, ...others] = placesOf(wanted, items.map(nameOf));
  return others.length ? undefined : items[place];
}
