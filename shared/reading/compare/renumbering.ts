// One inserted clause changes the number of every later one, and each reference to those. That is said once.
import { groupBy } from '../../documents/collections.ts';
import { counted } from '../answer.ts';
import type { Change } from './align.ts';
import type { Label } from './labels.ts';

/** A version's words, and its labels and references by their place among those. */
export interface Numbered {
  words: readonly string[];
  labels: ReadonlyMap<number, Label>;
  references: ReadonlyMap<number, string>;
}

const RUNS_NAMED = 12;
const REFERENCES_NAMED = 8;

/** The places of the words that both versions have, as pairs. */
function* keptPlaces(edits: readonly Change[], length: number): Generator<[old: number, revised: number]> {
  let [old, revised] = [0, 0];
  for (const { before, after } of edits) {
    while (old < before.start) yield [old++, revised++];
    [old, revised] = [before.end, after.end];
  }
  while (old < length) yield [old++, revised++];
}

export class Renumbering {
  readonly #old: Numbered;
  readonly #revised: Numbered;
  readonly #edits: readonly Change[];
  /** The labels of the clauses that both versions have. */
  readonly #pairs: { old: Label; revised: Label }[] = [];
  /** The same by the old number. */
  readonly #byNumber: Map<string | undefined, { old: Label; revised: Label }[]>;
  /** How many references changed just as their clauses' numbers did. */
  #followed = 0;
  /** The edits that are more than such a reference. */
  readonly realEdits: Change[];

  /** `edits` come from a diff in which all labels count as one word, and all references as another. */
  constructor(old: Numbered, revised: Numbered, edits: readonly Change[]) {
    [this.#old, this.#revised, this.#edits] = [old, revised, edits];
    for (const [from, to] of keptPlaces(edits, old.words.length)) {
      const [before, after] = [old.labels.get(from), revised.labels.get(to)];
      if (before && after) this.#pairs.push({ old: before, revised: after });
    }
    this.#byNumber = groupBy(this.#pairs, (pair) => old.words[pair.old.word]);
    this.realEdits = this.#findRealEdits();
  }

  /** The new number of what the old version refers to at this place, if that can only be one clause. */
  #newNumberAt(place: number): string | undefined {
    const [pairs, name] = [this.#byNumber.get(this.#old.words[place]), this.#old.references.get(place)];
    if (!pairs || !name) return undefined;
    const named = pairs.filter(({ old }) => old.style.startsWith(name));
    const [pair, ...others] = named.length ? named : pairs.filter(({ old }) => /^\(?(?:1|[aA]\b)/.test(old.style));
    return pair && !others.length ? this.#revised.words[pair.revised.word] : undefined;
  }

  #findRealEdits(): Change[] {
    const references: Change[] = [];
    for (const [from, to] of keptPlaces(this.#edits, this.#old.words.length)) {
      if (!this.#old.references.has(from)) continue;
      references.push({ before: { start: from, end: from + 1 }, after: { start: to, end: to + 1 } });
    }
    const all = [...this.#edits, ...references].sort(
      (a, b) => a.before.start + a.after.start - b.before.start - b.after.start,
    );
    return all.filter(({ before, after }) => {
      const words = this.#revised.words.slice(after.start, after.end);
      if (words.length !== before.end - before.start) return true;
      // The same words differ in the diff where only one version has them at the start of a line.
      const differing = [...words.keys()].filter((at) => words[at] !== this.#old.words[before.start + at]);
      if (differing.some((at) => words[at] !== this.#newNumberAt(before.start + at))) return true;
      this.#followed += differing.length;
      return false;
    });
  }

  #isRenumbered = ({ old, revised }: { old: Label; revised: Label }) =>
    this.#old.words[old.word] !== this.#revised.words[revised.word];

  /** "4.2 to 9.1 are now 4.3 to 9.2", for each stretch of one style. */
  #runs(): string[] {
    return [...groupBy(this.#pairs, ({ old }) => old.style).values()].flatMap((pairs) => {
      let stretch = 0;
      const stretches = groupBy(pairs, (pair) => (this.#isRenumbered(pair) ? stretch : -++stretch));
      return [...stretches].flatMap(([key, [first, ...rest]]) => {
        const last = rest.at(-1);
        if (key < 0 || !first) return [];
        if (!last) return `${first.old.text} is now ${first.revised.text}`;
        return `${first.old.text} to ${last.old.text} are now ${first.revised.text} to ${last.revised.text}`;
      });
    });
  }

  /** References that kept their number while their clause got another. A reference to another document does not count. */
  #staleReferences(pageOf: (word: number) => number): string[] {
    const { words } = this.#old;
    const stale: string[] = [];
    for (const [from, to] of keptPlaces(this.#edits, words.length)) {
      const number = this.#newNumberAt(from) ?? words[from];
      const isExternal = words[from + 1] === 'of' && words[from + 2] !== 'this';
      const isStale = number !== words[from] && this.#revised.words[to] === words[from];
      if (isStale && !isExternal) stale.push(`${words[from]} on page ${pageOf(to)} (now ${number})`);
    }
    return stale;
  }

  /** `pageOf` gives the page of a word in the new version. */
  remarks(pageOf: (word: number) => number): string[] {
    const count = this.#pairs.filter(this.#isRenumbered).length;
    if (!count) return [];
    const some = (items: string[], most: number) =>
      items.slice(0, most).join('; ') + (items.length > most ? '; …' : '');
    const stale = this.#staleReferences(pageOf);
    const followed = this.#followed ? ` and ${counted(this.#followed, 'reference')} to them` : '';
    return [
      `Renumbered, and not counted as differences: ${counted(count, 'clause or item', 'clauses or items')}${followed}. ` +
        `${some(this.#runs(), RUNS_NAMED)}.`,
      ...(stale.length
        ? [
            `The new version has ${counted(stale.length, 'reference')} to an old number, which may now mean another clause: ${some(stale, REFERENCES_NAMED)}.`,
          ]
        : []),
    ];
  }
}
