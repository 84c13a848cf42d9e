import { DogearError } from '../errors.ts';
import { userPartition } from './keys.ts';
import type { Key, Table } from './table.ts';

const DAY_MS = 86_400_000;

/** How long an operator can look back at each user's spend. */
const KEPT_MS = 62 * DAY_MS;

const PREFIX = 'DAY#';
const keyOf = (user: string, now: number) => ({
  pk: userPartition(user),
  sk: PREFIX + new Date(now).toISOString().slice(0, 10),
});

export const endOfDay = (now: number): number => (Math.floor(now / DAY_MS) + 1) * DAY_MS;

/** What a user has used in one UTC day. */
export interface Usage {
  microUsd?: number;
  uploadBytes?: number;
  exports?: number;
}

export interface Allowance {
  counter: keyof Usage;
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
  const reset = endOfDay(now);
  const key = keyOf(user, now);
  const adding = (change: number) => ({ add: { [counter]: change }, set: { expiresAt: (reset + KEPT_MS) / 1000 } });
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

export const usageToday = async (table: Table, user: string, now: number): Promise<Usage> =>
  (await table.get<Usage>(keyOf(user, now))) ?? {};

/** Every user's every day that is still kept. It reads the whole table, so it is for an operator's command alone. */
export async function* usageOfAll(table: Table): AsyncGenerator<Usage & { user: string; day: string }> {
  for await (const { pk, sk, microUsd, uploadBytes } of table.scan<Key & Usage>(PREFIX)) {
    yield { user: pk.slice(userPartition('').length), day: sk.slice(PREFIX.length), microUsd, uploadBytes };
  }
}
