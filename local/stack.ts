import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { createParsers } from '../shared/documents/pool/parsers.ts';
import type { Parsers } from '../shared/documents/types.ts';
import { createAuthenticator } from '../shared/http/auth.ts';
import { createLog } from '../shared/log.ts';
import { createServices, type ServiceOptions } from '../shared/services.ts';
import { parseSettings } from '../shared/settings.ts';
import { PREFIXES } from '../shared/store/prefixes.ts';
import type { ModelCall } from './bedrock/endpoint.ts';
import type { Respond } from './bedrock/reply.ts';
import { holdDataFolder } from './data-folder.ts';
import { createIssuer } from './issuer.ts';
import { hostLambdas, type LambdaName } from './lambdas.ts';
import { appendLinesTo } from './log-file.ts';
import { listenOnLoopback, ownOrigins } from './loopback.ts';
import { offlineModel } from './offline/model.ts';
import { pageRoutes } from './page.ts';
import { localRoutes } from './routes.ts';
import { ObjectFolder } from './s3/folder.ts';
import { confineSdk } from './sdk.ts';
import { findBedrock, startBucket, startModel, startTable } from './stand-ins.ts';

const RESOURCES = { tableName: 'dogear', bucketName: 'dogear' };
const LAMBDA_TIMEOUT_MS = 900_000;

export interface StackOptions {
  dataDir: string;
  /** 0, the default, picks a free one. */
  port?: number;
  /** A function scripts both models, and the stack then keeps every request in `calls`. */
  model?: 'offline' | 'bedrock' | Respond;
  /** By their names in the environment. */
  settings?: Record<string, unknown>;
  bedrockEndpoint?: string;
  /** One pool for all three Lambdas, in place of one each. It stays the caller's to close. */
  parsers?: Parsers;
  /** The time that each invocation is told it has. */
  timeoutMs?: number;
  /** Changes one Lambda's wiring, for example to give a client a `requestHandler` that fails. */
  rewire?: (options: ServiceOptions, lambda: LambdaName) => ServiceOptions;
}

export type LocalStack = Awaited<ReturnType<typeof startLocalStack>>;

type Closer = () => unknown;

/** The real handlers, in this process, on stand-ins for the AWS services. */
export async function startLocalStack(options: StackOptions) {
  const closers: Closer[] = [];
  /** Newest first. Unfinished work is dropped, as in a crash, and uploads resume at the next start. */
  async function close(): Promise<void> {
    for (const closer of closers.splice(0).reverse()) await closer();
  }
  try {
    return { ...(await assemble(options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(options: StackOptions, onClose: (closer: Closer) => void) {
  const { dataDir, port, model = 'offline', timeoutMs = LAMBDA_TIMEOUT_MS, rewire = (same) => same } = options;
  confineSdk();
  const issuer = createIssuer();
  const settings = { ...parseSettings(options.settings ?? {}), ...issuer.settings };
  const logPath = join(dataDir, 'logs.jsonl');
  const appendLine = appendLinesTo(logPath);
  let isOpen = true;
  const write = (line: string) => isOpen && appendLine(line);
  let offsetMs = 0;
  const now = () => Date.now() + offsetMs;
  const advanceClock = (seconds: number) => {
    offsetMs += seconds * 1000;
  };
  function kept<Resource extends { close: Closer }>(resource: Resource): Resource {
    onClose(() => resource.close());
    return resource;
  }

  onClose(await holdDataFolder(dataDir));
  // The pools close after the stores, so that no handler can record a stopped parser as its file's fault.
  const poolOfLambda = () => options.parsers ?? kept(createParsers());
  const pools = { chat: poolOfLambda(), complete: poolOfLambda(), enrich: poolOfLambda() };

  // The bucket must know the page's origin, so the port is bound before there is anything to serve.
  let serve: RequestListener = (_, response) => response.writeHead(503, { 'retry-after': '1' }).end();
  const origins = settings.ALLOWED_ORIGINS;
  const { url } = kept(await listenOnLoopback((request, response) => serve(request, response), { port, origins }));

  const calls: ModelCall[] = [];
  const script = typeof model === 'function' && { respond: model, onCall: (call: ModelCall) => calls.push(call) };
  const answers = script || { respond: offlineModel(settings.DOCUMENT_DIGEST_MODEL_ID) };
  const bedrock =
    model === 'bedrock'
      ? await findBedrock(options.bedrockEndpoint)
      : kept(await startModel({ ...answers, parsers: pools.chat, now })).config;
  const table = kept(await startTable(dataDir, RESOURCES.tableName));
  const objects = new ObjectFolder(join(dataDir, 'bucket'));
  const bucket = kept(
    await startBucket({
      folder: objects,
      bucket: RESOURCES.bucketName,
      origins: [...ownOrigins(url), ...origins],
      onCreated: (key) => lambdas.notify(key),
    }),
  );

  const clients = { dynamo: table.config, s3: bucket.config, bedrock };
  function servicesOf(lambda: LambdaName) {
    const parsers = { ...pools[lambda], close: async () => {} };
    return kept(createServices(rewire({ ...RESOURCES, settings, clients, parsers, now, write }, lambda)));
  }
  const services = { chat: servicesOf('chat'), complete: servicesOf('complete'), enrich: servicesOf('enrich') };
  const authenticate = createAuthenticator(settings, issuer.jwks);
  const log = createLog(write);
  const lambdas = kept(hostLambdas({ services, authenticate, bucket: RESOURCES.bucketName, timeoutMs, log }));
  onClose(() => {
    isOpen = false;
  });

  const { tokenFor } = issuer;
  const modelName = model === 'bedrock' ? model : 'offline';
  const app = new Hono()
    .all('/api/*', (c) => lambdas.fetch(c.req.raw))
    .route('/local', localRoutes({ model: modelName, origins, logPath, tokenFor, advanceClock, now }))
    .route('/', pageRoutes(bucket.url));
  serve = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  for (const key of [PREFIXES.incoming, PREFIXES.enrich].flatMap((prefix) => objects.keys(prefix))) lambdas.notify(key);

  const { queues, turnsEnded } = lambdas;
  return {
    ...{ url, tokenFor, advanceClock, now, turnsEnded },
    ...{ calls, queues, services, clients, objects, logPath, pools, ...RESOURCES },
    /** Settles when no Lambda is running and no message waits. */
    async idle(): Promise<void> {
      await turnsEnded();
      await queues.complete.idle();
      await queues.enrich.idle();
    },
  };
}
