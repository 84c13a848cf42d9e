import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CreateTableCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  ResourceInUseException,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { KeptReads } from './kept-reads.ts';
import { type Endpoint, listenOnLoopback } from './loopback.ts';
import { directHandler, type SdkRequest, type SdkResponse, signerWith } from './shortcut.ts';

type Answer = SdkResponse<Buffer>;

export interface Dynamo extends Endpoint {
  /** With these, a client in this process is spared the socket and the signature. */
  shortcut: Pick<DynamoDBClientConfig, 'requestHandler' | 'signer'>;
}

/** dynalite wants a signature to be there, and never checks it. */
const UNSIGNED = { authorization: 'AWS4-HMAC-SHA256 Credential=-, SignedHeaders=-, Signature=-', 'x-amz-date': '-' };

/** True even after the client has gone, since dynalite works on. */
const isBeingAnswered = (response: ServerResponse) => response.req.readableEnded && !response.writableEnded;

/** Calls dynalite's listener with as much of a request and a response as it uses. */
function callDirectly(answer: RequestListener, { method, path, headers, body }: SdkRequest) {
  const request = Object.assign(Readable.from([body], { objectMode: false }), { method, url: path, headers });
  return new Promise<Answer>((resolve) => {
    const response = {
      statusCode: 200,
      headers: {} as Answer['headers'],
      setHeader(name: string, value: unknown) {
        response.headers[name.toLowerCase()] = String(value);
      },
      end: (text = '') => resolve({ ...response, body: Buffer.from(text) }),
    };
    answer(request as IncomingMessage, response as unknown as ServerResponse);
  });
}

/** dynalite on disk, behind the same guard as every other port. */
export async function startDynamo(path: string): Promise<Dynamo> {
  const server = dynalite({ path, createTableMs: 0 });
  const [answer] = server.listeners('request') as [RequestListener];
  server.removeAllListeners('request');
  const running = new Set<ServerResponse>();
  const reads = new KeptReads<Answer>();
  let directCalls = 0;
  let isClosing = false;

  // dynalite throws out of the event loop when a client hangs up, and when its database closes under a call.
  const handle: RequestListener = (request, response) => {
    if (isClosing) return response.destroy();
    running.add(response.on('finish', () => running.delete(response)));
    // A call over HTTP is rare, and is taken for a write.
    response.on('finish', reads.beginWrite());
    answer(request, response);
    request.removeAllListeners('error');
  };
  function answerTo(call: SdkRequest): Promise<Answer> {
    const target = call.headers['x-amz-target'] ?? '';
    if (/\.(GetItem|Query)$/.test(target)) {
      const input = typeof call.body === 'string' ? call.body : new TextDecoder().decode(call.body);
      return reads.read(target + input, () => callDirectly(answer, call));
    }
    const endWrite = reads.beginWrite();
    return callDirectly(answer, call).finally(endWrite);
  }
  async function handleDirectly(call: SdkRequest) {
    if (isClosing) throw new Error('The local table is closed.');
    directCalls++;
    return answerTo(call).finally(() => directCalls--);
  }

  const endpoint = await listenOnLoopback(handle, { server });
  return {
    url: endpoint.url,
    shortcut: {
      requestHandler: directHandler('dynamodb', handleDirectly),
      signer: signerWith(UNSIGNED),
    },
    async close() {
      isClosing = true;
      while (directCalls > 0 || [...running].some(isBeingAnswered)) await sleep(2);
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
