import { range, scattered } from '../../numbers.ts';
import type { Pool, Run } from './pool.ts';
import type { JobTable } from './protocol.ts';

export interface Sharing {
  /** The fewest items in any share but the last. */
  fewest: number;
  /** The most in a share. A process that has done so many or more lets other files have a turn. */
  most: number;
  /** So many items are worth a process of their own. Default: `fewest`. */
  worthAProcess?: number;
}

/**
 * Shares the items out among the pool's processes, and returns their results in the items' order. A process takes its
 * next share when it is free, and the shares shrink. So all end together, although pages and cores differ in speed.
 */
export async function inShares<Jobs extends JobTable, Item, Result>(
  pool: Pick<Pool<Jobs>, 'size' | 'takeTurn'>,
  items: readonly Item[],
  { fewest, most, worthAProcess = fewest }: Sharing,
  work: (run: Run<Jobs>, share: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const processes = Math.max(1, Math.min(pool.size, Math.floor(items.length / worthAProcess)));
  const shares: Promise<Result[]>[] = [];
  let taken = 0;

  async function turn(run: Run<Jobs>): Promise<void> {
    for (let room = most; room > 0 && taken < items.length; ) {
      const size = Math.min(most, Math.max(fewest, Math.ceil((items.length - taken) / (2 * processes - 1))));
      const share = work(run, items.slice(taken, taken + size));
      shares.push(share);
      taken += size;
      room -= size;
      await share.catch((error) => {
        // The result is lost, so the other processes take nothing more.
        taken = items.length;
        throw error;
      });
    }
  }

  await Promise.all(
    range(1, processes).map(async () => {
      while (taken < items.length) await pool.takeTurn(turn);
    }),
  );
  return (await Promise.all(shares)).flat();
}

/** The same, with each share spread over all the items, so that a run of heavy pages does not fall under one job's limits. */
export const inScatteredShares: typeof inShares = async (pool, items, sharing, work) => {
  const order = items.map((item, index) => ({ item, index })).sort((a, b) => scattered(a.index) - scattered(b.index));
  const mixed = order.map(({ item }) => item);
  const results = await inShares(pool, mixed, sharing, work);
  return results
    .map((result, at) => ({ result, index: order[at]?.index ?? 0 }))
    .sort((a, b) => a.index - b.index)
    .map(({ result }) => result);
};
