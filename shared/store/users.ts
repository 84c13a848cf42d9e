// What is stored of a user beside their conversations and libraries.
import type { Bucket } from './bucket.ts';
import { cleanupStore } from './cleanups.ts';
import { listHeads } from './head.ts';
import { EVERYTHING, userPartition } from './keys.ts';
import { PREFIXES } from './prefixes.ts';
import { usageToday } from './quotas.ts';
import type { Table } from './table.ts';

export function userStore(user: string, table: Table, bucket: Bucket, now: () => number) {
  const erasureKey = { pk: userPartition(user), sk: 'ERASURE' };
  const exportFolder = `${PREFIXES.exports}${user}/`;
  return {
    conversations: () => listHeads(table, user, 'conversations'),
    libraries: () => listHeads(table, user, 'libraries'),
    today: () => usageToday(table, user, now()),
    cleanups: cleanupStore({ address: { user, conversationId: EVERYTHING }, bucket }),

    /** The user's order to delete all that they had at some moment. It stands until each head of that time is marked. */
    erasure: {
      order: (upTo: number) => table.update(erasureKey, { set: { upTo } }),
      upTo: async () => (await table.get<{ upTo: number }>(erasureKey))?.upTo,
      end: (upTo: number) => table.delete(erasureKey, { when: '#upTo = :upTo', values: { upTo } }),
    },

    exports: {
      put: (part: number, zip: AsyncIterable<Uint8Array>) => bucket.putStream(`${exportFolder}${part}`, zip),
      link: (part: number, filename: string) => bucket.downloadLink(`${exportFolder}${part}`, filename),
      removeAll: () => bucket.deleteUnder(exportFolder),
    },
  };
}
