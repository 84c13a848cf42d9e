import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { inScatteredShares, inShares } from '../../../../shared/documents/pool/shares.ts';
import { range } from '../../../../shared/numbers.ts';

/** In place of a way to run jobs, each turn gets a list in which the test notes its items. */
function poolOf(size: number) {
  const turns: number[][] = [];
  return { size, turns, takeTurn: (work: any) => work(turns[turns.push([]) - 1]) };
}

async function ticks(count: number) {
  for (const _ of range(1, count)) await setImmediate();
}

describe('sharing out', () => {
  it('gives out every item once, within the bounds, and returns the results in order', () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(200),
        fc.integer({ min: 1, max: 4 }),
        fc.integer({ min: 1, max: 5 }),
        async (count, size, fewest) => {
          const [pool, most] = [poolOf(size), 3 * fewest];
          const results = await inShares(pool, range(1, count), { fewest, most }, async (turn: any, share) => {
            expect(turn.length).toBeLessThan(most);
            expect(share.length).toBeLessThanOrEqual(most);
            if (share.at(-1) !== count) expect(share.length).toBeGreaterThanOrEqual(fewest);
            turn.push(...share);
            await ticks(share[0]! % 3);
            return share.map(String);
          });
          expect(results).toEqual(range(1, count).map(String));
          expect(pool.turns.flat()).toHaveLength(count);
        },
      ),
    ));

  it('gives a process that is twice as fast twice as many items', async () => {
    const pool = poolOf(2);
    await inShares(pool, range(1, 90), { fewest: 1, most: 400 }, async (turn: any, share) => {
      turn.push(...share);
      await ticks(share.length * (turn === pool.turns[0] ? 1 : 2));
      return share;
    });
    expect(pool.turns.map(({ length }) => length)).toEqual([60, 30]);
  });

  it('gives a few items to one process, in one share', async () => {
    const shares: number[][] = [];
    await inShares(poolOf(4), range(1, 5), { fewest: 1, most: 400, worthAProcess: 3 }, async (_, share) => {
      shares.push(share);
      return share;
    });
    expect(shares).toEqual([range(1, 5)]);
  });

  it('can spread a share over all the items, and still returns the results in order', async () => {
    const shares: number[][] = [];
    const results = await inScatteredShares(poolOf(2), range(1, 90), { fewest: 1, most: 400 }, async (_, share) => {
      shares.push(share);
      return share.map(String);
    });
    expect(results).toEqual(range(1, 90).map(String));
    expect(new Set(shares[0]!.map((item) => Math.ceil(item / 10))).size).toBe(9);
  });

  it('starts no share after one has failed', async () => {
    let started = 0;
    const sharing = inShares(poolOf(2), range(1, 90), { fewest: 1, most: 400 }, async (_, share) => {
      if (++started === 1) throw new Error('It broke.');
      await ticks(1);
      return share;
    });
    await expect(sharing).rejects.toThrow('It broke.');
    await ticks(20);
    expect(started).toBe(2);
  });
});
