// A Bloom filter of how the words of each page start. Most words of a question are on few pages, and in a large
// library most of a search's time would go on looking through the others.

/** One page's part of a table that 32 pages share. Each start of a word sets the page's bit in the slot of its hash. */
export interface WordStarts {
  table: Int32Array;
  bit: number;
}

const PAGES_PER_TABLE = 32;

/** A page of prose sets its bit in about a fifth of this many slots. */
const SLOT_BITS = 13;

/** A table takes 32 KB, which is too much for each of thousands of short files. */
const FEWEST_PAGES = 16;

/** The hash of a run of the letters a to z, one character further on. Any other character starts a new run. */
const extend = (hash: number, code: number) => (code >= 0x61 && code <= 0x7a ? Math.imul(hash + code, 0x9e3779b1) : 0);

const slotOf = (hash: number) => hash >>> (32 - SLOT_BITS);

function enter(folded: string, { table, bit }: WordStarts): void {
  for (let at = 0, hash = 0; at < folded.length; at++) {
    hash = extend(hash, folded.charCodeAt(at));
    table[slotOf(hash)] = (table[slotOf(hash)] ?? 0) | bit;
  }
}

/** One for each of these folded pages, or none for a short document. */
export function wordStartsOf(pages: readonly string[]): WordStarts[] {
  if (pages.length < FEWEST_PAGES) return [];
  let table = new Int32Array();
  return pages.map((folded, index) => {
    if (index % PAGES_PER_TABLE === 0) table = new Int32Array(2 ** SLOT_BITS);
    const starts = { table, bit: 1 << (index % PAGES_PER_TABLE) };
    enter(folded, starts);
    return starts;
  });
}

/** False only where no word of the page starts with `prefix`. */
export function mayHaveWordStart({ table, bit }: WordStarts, prefix: string): boolean {
  for (let at = 0, hash = 0; at < prefix.length; at++) {
    hash = extend(hash, prefix.charCodeAt(at));
    if (!((table[slotOf(hash)] ?? 0) & bit)) return false;
  }
  return true;
}
