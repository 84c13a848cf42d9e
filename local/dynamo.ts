import type { RequestListener, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CreateTableCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  ResourceInUseException,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { type Endpoint, listenOnLoopback } from './loopback.ts';

/** True even after the client has gone, since dynalite works on. */
const isBeingAnswered = (response: ServerResponse) => response.req.readableEnded && !response.writableEnded;

/** dynalite on disk, behind the same guard as every other port. */
export async function startDynamo(path: string): Promise<Endpoint> {
  const server = dynalite({ path, createTableMs: 0 });
  const [answer] = server.listeners('request') as [RequestListener];
  server.removeAllListeners('request');
  const running = new Set<ServerResponse>();
  let isClosing = false;

  // dynalite throws out of the event loop when a client hangs up, and when its database closes under a call.
  const handle: RequestListener = (request, response) => {
    if (isClosing) return response.destroy();
    running.add(response.on('finish', () => running.delete(response)));
    answer(request, response);
    request.removeAllListeners('error');
  };
  const endpoint = await listenOnLoopback(handle, { server });
  return {
    url: endpoint.url,
    async close() {
      isClosing = true;
      while ([...running].some(isBeingAnswered)) await sleep(2);
      await endpoint.close();
    },
  };
}

export async function ensureTable(config: DynamoDBClientConfig, TableName: string): Promise<void> {
  const client = new DynamoDBClient(config);
  const create = new CreateTableCommand({
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: [
      { AttributeName: 'pk', KeyType: 'HASH' },
      { AttributeName: 'sk', KeyType: 'RANGE' },
    ],
  });
  try {
    await client.send(create);
    await waitUntilTableExists({ client, minDelay: 0.005, maxDelay: 0.05, maxWaitTime: 30 }, { TableName });
  } catch (error) {
    if (!(error instanceof ResourceInUseException)) throw error;
  } finally {
    client.destroy();
  }
}
