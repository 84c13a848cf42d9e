import { textOf } from './characters.ts';
import { IntList } from './int-list.ts';

/** Random, so that nobody can write a file whose words all have one hash. */
const MULTIPLIER = (Math.random() * 2 ** 32) | 0x10001;

export const WORD_START = '|';

/** Numbers words as they are met. A `Map` would need a string for each of millions, and take three times as long. */
export class Vocabulary {
  /** The UTF-16 units of the words, each word after a `WORD_START`. */
  readonly #units = new IntList();
  /** Where each word's `WORD_START` is, and where the last word ends. */
  readonly bounds = new IntList();
  /** A hash table with open addressing. Each slot has a hash, and its word's number plus 1. */
  #slots = new Int32Array(2 ** 12);

  constructor() {
    this.bounds.push(0);
  }

  numberOf(text: Uint16Array, start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ (text[at] ?? 0), MULTIPLIER);
    const slots = this.#slots;
    for (let slot = firstSlot(slots, hash); ; slot = nextSlot(slots, slot)) {
      const number = (slots[slot + 1] ?? 0) - 1;
      if (number < 0) return this.#add(text, start, end, hash, slot);
      if (slots[slot] === hash && this.#isAt(number, text, start, end)) return number;
    }
  }

  toString(): string {
    return textOf(new Uint16Array(this.#units.toArray()));
  }

  #isAt(number: number, text: Uint16Array, start: number, end: number): boolean {
    const offset = this.bounds.get(number) + WORD_START.length - start;
    if (offset + end !== this.bounds.get(number + 1)) return false;
    for (let at = start; at < end; at++) if (this.#units.get(offset + at) !== text[at]) return false;
    return true;
  }

  #add(text: Uint16Array, start: number, end: number, hash: number, slot: number): number {
    const count = this.bounds.length;
    this.#units.push(WORD_START.charCodeAt(0));
    for (let at = start; at < end; at++) this.#units.push(text[at] ?? 0);
    this.bounds.push(this.#units.length);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = count;
    if (4 * count > this.#slots.length) this.#slots = rehashed(this.#slots);
    return count - 1;
  }
}

const firstSlot = ({ length }: Int32Array, hash: number) => (hash >>> (Math.clz32(length) + 1)) & ~1;
const nextSlot = ({ length }: Int32Array, slot: number) => (slot + 2) & (length - 1);

function rehashed(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(4 * slots.length);
  for (let from = 0; from < slots.length; from += 2) {
    if (!slots[from + 1]) continue;
    let to = firstSlot(larger, slots[from] ?? 0);
    while (larger[to + 1]) to = nextSlot(larger, to);
    larger[to] = slots[from] ?? 0;
    larger[to + 1] = slots[from + 1] ?? 0;
  }
  return larger;
}
