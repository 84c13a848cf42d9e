import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient, type DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import {
  BatchWriteCommand,
  type BatchWriteCommandInput,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  QueryCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import { type Change, type Condition, placeholdersOf, updateOf } from './expression.ts';
import { assertReadable, FORMAT_VERSION } from './format.ts';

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

type Item = Record<string, unknown>;
type Write = NonNullable<BatchWriteCommandInput['RequestItems']>[string][number];

const BATCH_ITEMS = 25;
const BATCH_ATTEMPTS = 8;

export type Table = ReturnType<typeof openTable>;

/** DynamoDB as Dogear uses it: consistent reads, and single conditional writes that say whether they held. */
export function openTable(TableName: string, config: DynamoDBClientConfig, now: () => number) {
  const client = DynamoDBDocumentClient.from(new DynamoDBClient(config), {
    marshallOptions: { removeUndefinedValues: true },
  });

  /** Expired items linger for days, so reads pass over them. */
  function isLive(item: Item): boolean {
    assertReadable(item.v);
    return typeof item.expiresAt !== 'number' || item.expiresAt * 1000 > now();
  }

  async function writeAll(writes: Write[]): Promise<void> {
    for (let start = 0; start < writes.length; start += BATCH_ITEMS) {
      let left = writes.slice(start, start + BATCH_ITEMS);
      for (let attempt = 0; left.length > 0; attempt++) {
        if (attempt === BATCH_ATTEMPTS) throw new Error('DynamoDB kept leaving a batch unprocessed.');
        if (attempt > 0) await sleep(25 * 2 ** attempt);
        const { UnprocessedItems } = await client.send(new BatchWriteCommand({ RequestItems: { [TableName]: left } }));
        left = UnprocessedItems?.[TableName] ?? [];
      }
    }
  }

  return {
    async get<T>(Key: Key): Promise<T | undefined> {
      const { Item } = await client.send(new GetCommand({ TableName, Key, ConsistentRead: true }));
      return Item && isLive(Item) ? (Item as T) : undefined;
    },

    /** False where the condition did not hold. */
    async put(item: Key & Item, { when, values }: Condition): Promise<boolean> {
      const input = { TableName, Item: { ...item, v: FORMAT_VERSION }, ConditionExpression: when };
      return Boolean(await unlessRefused(client.send(new PutCommand({ ...input, ...placeholdersOf([when], values) }))));
    },

    /** The item as it now is, or nothing where the condition did not hold. */
    async update<T>(Key: Key, change: Change, condition?: Condition): Promise<T | undefined> {
      const versioned = { ...change, setIfAbsent: { ...change.setIfAbsent, v: FORMAT_VERSION } };
      const command = new UpdateCommand({ TableName, Key, ReturnValues: 'ALL_NEW', ...updateOf(versioned, condition) });
      const item = (await unlessRefused(client.send(command)))?.Attributes;
      assertReadable(item?.v);
      return item as T | undefined;
    },

    async *query<T>({ pk, prefix, upTo = `${prefix}~`, ...options }: Query): AsyncGenerator<T> {
      const KeyConditionExpression = prefix ? '#pk = :pk AND #sk BETWEEN :prefix AND :upTo' : '#pk = :pk';
      const ProjectionExpression =
        options.attributes && [...options.attributes, 'v', 'expiresAt'].map((name) => `#${name}`).join(', ');
      let ExclusiveStartKey: Item | undefined;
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
        yield* (page.Items ?? []).filter((item) => isLive(item) || options.withExpired) as T[];
        ExclusiveStartKey = page.LastEvaluatedKey;
      } while (ExclusiveStartKey);
    },

    putAll: (items: readonly (Key & Item)[]) =>
      writeAll(items.map((item) => ({ PutRequest: { Item: { ...item, v: FORMAT_VERSION } } }))),

    deleteAll: (keys: readonly Key[]) => writeAll(keys.map(({ pk, sk }) => ({ DeleteRequest: { Key: { pk, sk } } }))),

    close: () => client.destroy(),
  };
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
