import { DogearError } from '../errors.ts';
import { userPartition } from './keys.ts';
import type { Table } from './table.ts';

const DAY_MS = 86_400_000;

export interface Allowance {
  counter: 'microUsd' | 'uploadBytes';
  limit: number;
  /** Completes "Your daily limit of …". */
  wording: string;
}

/** Corrects a reservation to what was really used. */
export type Settle = (used: number) => Promise<void>;

/** Counts `amount` against the user's UTC day in one conditional write, so parallel calls cannot pass the limit together. */
export async function reserve(
  table: Table,
  { user, now, amount }: { user: string; now: number; amount: number },
  { counter, limit, wording }: Allowance,
): Promise<Settle> {
  const reset = (Math.floor(now / DAY_MS) + 1) * DAY_MS;
  const key = { pk: userPartition(user), sk: `DAY#${new Date(now).toISOString().slice(0, 10)}` };
  const adding = (change: number) => ({ add: { [counter]: change }, set: { expiresAt: (reset + DAY_MS) / 1000 } });
  const hasRoom = {
    when: `attribute_not_exists(#${counter}) OR #${counter} <= :most`,
    values: { most: limit - amount },
  };
  if (amount > limit || !(await table.update(key, adding(amount), hasRoom))) {
    const message = `Your daily limit of ${wording} has no room for this. It resets at ${new Date(reset).toISOString()}.`;
    throw new DogearError('daily_limit', message);
  }
  return async (used) => {
    await table.update(key, adding(used - amount));
  };
}
