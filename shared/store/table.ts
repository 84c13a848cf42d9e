import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AttributeValue,
  BatchWriteItemCommand,
  DeleteItemCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  GetItemCommand,
  PutItemCommand,
  paginateScan,
  QueryCommand,
  UpdateItemCommand,
  type WriteRequest,
} from '@aws-sdk/client-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import pMap from 'p-map';
import { range } from '../numbers.ts';
import { attributesOf, type Change, type Condition, placeholdersOf, updateOf } from './expression.ts';
import { assertReadable, VERSIONS } from './format.ts';

export interface Key {
  pk: string;
  sk: string;
}

export interface Query {
  pk: string;
  /** Sort keys that start with this, or all of them. */
  prefix?: string;
  /** The last sort key to include. */
  upTo?: string;
  newestFirst?: boolean;
  /** The size of the first page. Later ones are as large as DynamoDB allows. */
  expected?: number;
  attributes?: readonly string[];
  /** Also the items that have expired and that DynamoDB has yet to remove. */
  withExpired?: boolean;
}

type Item = Key & Record<string, unknown>;
type Attributes = Record<string, AttributeValue>;

const BATCH = { items: 25, attempts: 8, atOnce: 8 };

export type Table = ReturnType<typeof openTable>;

/** DynamoDB as Dogear uses it: consistent reads, and single conditional writes that say whether they held. */
export function openTable(TableName: string, config: DynamoDBClientConfig, now: () => number) {
  // The document client cannot cache its middleware, and builds it anew for every call.
  const client = new DynamoDBClient({ cacheMiddleware: true, ...config });
  const versioned = (item: Item) => attributesOf({ v: VERSIONS.first, ...item });

  /** Expired items linger for days, so reads pass over them. */
  const isLive = ({ expiresAt }: Attributes) => !expiresAt || Number(expiresAt.N) * 1000 > now();

  async function writeBatch(writes: WriteRequest[], attempt = 1): Promise<void> {
    const { UnprocessedItems } = await client.send(
      new BatchWriteItemCommand({ RequestItems: { [TableName]: writes } }),
    );
    const left = UnprocessedItems?.[TableName] ?? [];
    if (left.length === 0) return;
    if (attempt === BATCH.attempts) throw new Error('DynamoDB kept leaving a batch unprocessed.');
    await sleep(25 * 2 ** attempt);
    return writeBatch(left, attempt + 1);
  }

  async function writeAll(writes: WriteRequest[]): Promise<void> {
    const starts = range(0, Math.ceil(writes.length / BATCH.items) - 1).map((batch) => batch * BATCH.items);
    await pMap(starts, (start) => writeBatch(writes.slice(start, start + BATCH.items)), { concurrency: BATCH.atOnce });
  }

  return {
    async get<T>(key: Key): Promise<T | undefined> {
      const { Item } = await client.send(
        new GetItemCommand({ TableName, Key: attributesOf(key), ConsistentRead: true }),
      );
      return Item && isLive(Item) ? itemOf<T>(Item) : undefined;
    },

    /** False where the condition did not hold. */
    async put(item: Item, { when, values }: Condition): Promise<boolean> {
      const input = { TableName, Item: versioned(item), ConditionExpression: when, ...placeholdersOf([when], values) };
      return Boolean(await unlessRefused(client.send(new PutItemCommand(input))));
    },

    /** The item as it now is, or nothing where the condition did not hold. */
    async update<T>(key: Key, change: Change, condition?: Condition): Promise<T | undefined> {
      const update = updateOf({ ...change, setIfAbsent: { ...change.setIfAbsent, v: VERSIONS.first } }, condition);
      const command = new UpdateItemCommand({ TableName, Key: attributesOf(key), ReturnValues: 'ALL_NEW', ...update });
      const updated = (await unlessRefused(client.send(command)))?.Attributes;
      return updated && itemOf<T>(updated);
    },

    /** Does nothing where the condition does not hold. */
    async delete(key: Key, { when, values }: Condition): Promise<void> {
      const input = { TableName, Key: attributesOf(key), ConditionExpression: when, ...placeholdersOf([when], values) };
      await unlessRefused(client.send(new DeleteItemCommand(input)));
    },

    async *query<T>({ pk, prefix, upTo = `${prefix}~`, ...options }: Query): AsyncGenerator<T> {
      const KeyConditionExpression = prefix ? '#pk = :pk AND #sk BETWEEN :prefix AND :upTo' : '#pk = :pk';
      const ProjectionExpression =
        options.attributes && [...options.attributes, 'v', 'expiresAt'].map((name) => `#${name}`).join(', ');
      let ExclusiveStartKey: Attributes | undefined;
      do {
        const page = await client.send(
          new QueryCommand({
            TableName,
            KeyConditionExpression,
            ProjectionExpression,
            ...placeholdersOf([KeyConditionExpression, ProjectionExpression], { pk, prefix, upTo }),
            ConsistentRead: true,
            ScanIndexForward: !options.newestFirst,
            Limit: ExclusiveStartKey ? undefined : options.expected,
            ExclusiveStartKey,
          }),
        );
        yield* (page.Items ?? []).filter((item) => options.withExpired || isLive(item)).map(itemOf<T>);
        ExclusiveStartKey = page.LastEvaluatedKey;
      } while (ExclusiveStartKey);
    },

    /** The items of every partition whose sort keys start so. No Lambda has the right to this. */
    async *scan<T>(prefix: string): AsyncGenerator<T> {
      const FilterExpression = 'begins_with(#sk, :prefix)';
      const input = { TableName, FilterExpression, ...placeholdersOf([FilterExpression], { prefix }) };
      for await (const { Items = [] } of paginateScan({ client }, input)) yield* Items.filter(isLive).map(itemOf<T>);
    },

    putAll: (items: readonly Item[]) => writeAll(items.map((item) => ({ PutRequest: { Item: versioned(item) } }))),

    deleteAll: (keys: readonly Key[]) =>
      writeAll(keys.map(({ pk, sk }) => ({ DeleteRequest: { Key: attributesOf({ pk, sk }) } }))),

    close: () => client.destroy(),
  };
}

function itemOf<T>(attributes: Attributes): T {
  assertReadable(attributes.v?.N);
  return unmarshall(attributes) as T;
}

async function unlessRefused<T>(write: Promise<T>): Promise<T | undefined> {
  try {
    return await write;
  } catch (error) {
    if (error instanceof Error && error.name === 'ConditionalCheckFailedException') return undefined;
    throw error;
  }
}

/** `Array.fromAsync`, which Node 20 lacks. */
export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
