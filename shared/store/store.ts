import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { CONNECTIONS } from '../connections.ts';
import { openBucket } from './bucket.ts';
import { fileStore } from './files.ts';
import { frozenStore } from './frozen.ts';
import { headStore, listHeads } from './head.ts';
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
  return {
    address,
    head: headStore(scope),
    uploads: uploadStore(scope),
    files: fileStore(scope),
    frozen: frozenStore(scope),
    turns: (epoch: string) => turnStore(scope, epoch),

    /** All but the head. Rows go first: a writer that then finds its row gone removes its own objects. */
    async removeContents(): Promise<void> {
      const rows = table.query<Key>({
        pk: conversationPartition(address),
        attributes: ['pk', 'sk'],
        withExpired: true,
      });
      await table.deleteAll(await collect(rows));
      await Promise.all(
        (['data', 'incoming', 'enrich'] as const).map((area) => bucket.deleteUnder(folderOf(area, address))),
      );
    },
  };
}
