import pMap from 'p-map';
import { range } from '../../numbers.ts';

export interface Sharing {
  processes: number;
  /** Bounds on the items in one share. */
  fewest: number;
  most: number;
}

/**
 * Deals the items out like cards, so that a document's heavy pages do not all fall to one process, and returns
 * their results in the items' order.
 */
export async function inShares<Item, Result>(
  items: readonly Item[],
  { processes, fewest, most }: Sharing,
  work: (share: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const rounds = Math.ceil(items.length / most / processes);
  const count = Math.min(rounds * processes, Math.max(1, Math.floor(items.length / fewest)));
  const shares = range(0, count - 1).map((share) => items.filter((_, index) => index % count === share));
  const results = await pMap(shares, work, { concurrency: processes });
  return items.map((_, index) => results[index % count]?.[Math.floor(index / count)] as Result);
}
