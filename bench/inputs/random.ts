import { createHash } from 'node:crypto';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** The same sequence for the same seed. */
export function randomFrom(seed: string | number): Random {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32LE();
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export const below = (limit: number, random: Random): number => Math.floor(random() * limit);

export const pick = <Item>(items: readonly Item[], random: Random): Item => items[below(items.length, random)] as Item;
