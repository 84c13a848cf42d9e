import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { CONNECTIONS } from '../connections.ts';
import { openBucket } from './bucket.ts';
import { cleanupStore } from './cleanups.ts';
import { fileStore } from './files.ts';
import { frozenStore } from './frozen.ts';
import { headStore, isLive, listHeads } from './head.ts';
import { type Address, conversationPartition, folderOf } from './keys.ts';
import { type Allowance, reserve } from './quotas.ts';
import type { Scope } from './scope.ts';
import { collect, type Key, openTable } from './table.ts';
import { turnStore } from './turns.ts';
import { uploadStore } from './uploads.ts';

export interface StoreOptions {
  tableName: string;
  bucketName: string;
  dynamo?: DynamoDBClientConfig;
  s3?: S3ClientConfig;
  retentionDays?: number;
  now(): number;
}

export type Store = ReturnType<typeof openStore>;
export type ConversationStore = ReturnType<typeof conversationStore>;

/** By default the SDK waits for ever on a connection that has gone silent. */
const requestHandler = { ...CONNECTIONS, socketTimeout: 30_000 };

export function openStore({ tableName, bucketName, dynamo, s3, retentionDays, now }: StoreOptions) {
  const table = openTable(tableName, { requestHandler, ...dynamo }, now);
  const bucket = openBucket(bucketName, { requestHandler, ...s3 });
  const expiry = () => retentionDays && Math.floor(now() / 1000) + retentionDays * 86_400;
  return {
    conversation: (address: Address) => conversationStore({ address, table, bucket, now, expiry }),
    heads: (user: string) => listHeads(table, user),
    reserve: (user: string, amount: number, allowance: Allowance) =>
      reserve(table, { user, now: now(), amount }, allowance),
    close() {
      table.close();
      bucket.close();
    },
  };
}

function conversationStore(scope: Scope) {
  const { address, table, bucket } = scope;
  const head = headStore(scope);
  return {
    address,
    head,
    uploads: uploadStore(scope),
    files: fileStore(scope),
    frozen: frozenStore(scope),
    cleanups: cleanupStore(scope),
    turns: (epoch: string) => turnStore(scope, epoch),

    /**
     * Removes all but the head of a deleted conversation. Keys are listed first, and removed only if there is still no
     * live head afterwards. So however long this stalls, it takes nothing from a new conversation of the same id.
     */
    async removeContents(): Promise<void> {
      const isLeftOver = async (keys: readonly unknown[]) => keys.length > 0 && !isLive(await head.get());
      // Rows go first: a writer that then finds its row gone removes its own objects.
      const pk = conversationPartition(address);
      const rows = await collect(table.query<Key>({ pk, attributes: ['pk', 'sk'], withExpired: true }));
      if (await isLeftOver(rows)) await table.deleteAll(rows);
      const areas = ['data', 'incoming', 'enrich'] as const;
      const objects = (await Promise.all(areas.map((area) => bucket.keysUnder(folderOf(area, address))))).flat();
      if (await isLeftOver(objects)) await bucket.deleteAll(objects);
    },
  };
}
