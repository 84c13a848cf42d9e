import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { CONNECTIONS } from '../connections.ts';
import { openBucket } from './bucket.ts';
import { cleanupStore } from './cleanups.ts';
import { fileStore } from './files.ts';
import { frozenStore } from './frozen.ts';
import { headStore, isLive } from './head.ts';
import { type Address, addressOfLibrary, conversationPartition, folderOf, isLibrary } from './keys.ts';
import { listingStore } from './libraries.ts';
import { type Allowance, reserve, usageOfAll } from './quotas.ts';
import type { Scope } from './scope.ts';
import { collect, type Key, openTable } from './table.ts';
import { turnStore } from './turns.ts';
import { uploadStore } from './uploads.ts';
import { userStore } from './users.ts';
import { listUses, removeUses, usersOfFile } from './uses.ts';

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
  const conversation = (address: Address) =>
    conversationStore({ address, table, bucket, now, expiry: isLibrary(address) ? () => undefined : expiry });
  return {
    conversation,
    /** Nothing where the id cannot be a library's. No right is checked here. */
    library(id: string) {
      const address = addressOfLibrary(id);
      return address && conversation(address);
    },
    listings: listingStore(table),
    usersOfFile: (uploadId: string) => usersOfFile(table, uploadId),
    user: (user: string) => userStore(user, table, bucket, now),
    usageOfAll: () => usageOfAll(table),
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
      const [rows, uses] = await Promise.all([
        collect(table.query<Key>({ pk, attributes: ['pk', 'sk'], withExpired: true })),
        listUses(scope),
      ]);
      if (await isLeftOver(rows)) {
        await removeUses(scope, uses);
        await table.deleteAll(rows);
      }
      const areas = ['data', 'incoming', 'enrich'] as const;
      const objects = (await Promise.all(areas.map((area) => bucket.keysUnder(folderOf(area, address))))).flat();
      if (await isLeftOver(objects)) await bucket.deleteAll(objects);
    },
  };
}
