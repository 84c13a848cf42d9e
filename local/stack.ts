import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { createParsers, type ParserOptions } from '../shared/documents/pool/parsers.ts';
import type { Parsers } from '../shared/documents/types.ts';
import { createAuthenticator } from '../shared/http/auth.ts';
import { NO_EMBEDDINGS } from '../shared/model/embedder.ts';
import { DEFAULT_MODELS, parseSettings } from '../shared/settings.ts';
import { PREFIXES } from '../shared/store/prefixes.ts';
import type { ModelCall } from './bedrock/endpoint.ts';
import { createClock } from './clock.ts';
import { holdDataFolder } from './data-folder.ts';
import { issuerFor } from './issuer.ts';
import { hostLambdas } from './lambdas.ts';
import { openLogFile } from './log-file.ts';
import { listenOnLoopback, ownOrigins } from './loopback.ts';
import { offlineModel } from './offline/model.ts';
import { pageRoutes } from './page.ts';
import { connectProvider } from './providers.ts';
import { Resources } from './resources.ts';
import { localRoutes } from './routes.ts';
import { ObjectFolder } from './s3/folder.ts';
import { confineSdk } from './sdk.ts';
import type { StackOptions } from './stack-options.ts';
import { findBedrock, startBucket, startModel, startTable } from './stand-ins.ts';
import { onUsualPort } from './usual-port.ts';
import { restrainV8 } from './v8.ts';

export type { StackOptions };
export type LocalStack = Awaited<ReturnType<typeof assemble>>;

const [tableName, bucketName] = ['dogear', 'dogear'];

/** The real handlers, in this process, on stand-ins for the AWS services. */
export async function startLocalStack(options: StackOptions): Promise<LocalStack> {
  confineSdk();
  restrainV8();
  const resources = new Resources();
  try {
    return await assemble(options, resources);
  } catch (error) {
    await resources.close();
    throw error;
  }
}

async function assemble(options: StackOptions, resources: Resources) {
  const { dataDir, port, model = 'offline', resume = true, application, sleep } = options;
  const given = parseSettings(options.settings ?? {});
  const { settings: issued, jwks, tokenFor } = issuerFor(given, options.ignoresIssuer);
  const name = typeof model === 'function' ? 'offline' : model;
  const provider =
    name === 'offline' || name === 'bedrock' ? undefined : await connectProvider(name, given, application);
  const settings = { ...given, ...provider?.modelIds, ...issued };
  // The stand-in's vectors know no meaning and would only blur a search, so they are used only when asked for.
  const isAskedFor = options.embed || settings.EMBEDDING_MODEL_ID !== DEFAULT_MODELS.EMBEDDING_MODEL_ID;
  if (model !== 'bedrock' && !isAskedFor) settings.EMBEDDING_MODEL_ID = NO_EMBEDDINGS;
  const origins = settings.ALLOWED_ORIGINS;
  const { now, advanceClock } = createClock();

  resources.keep(await holdDataFolder(dataDir));
  // The pools close after the stores, so that no handler can record a stopped parser as its file's fault.
  const newPool = (own?: ParserOptions) => options.parsers ?? resources.keep(createParsers(own));
  // Here the Lambdas share the cores, and nobody is waiting for enrichment.
  const pools = { chat: newPool(), complete: newPool(), enrich: newPool({ background: true }) };

  // The bucket must know the page's origin, so the port is bound before there is anything to serve.
  let serve: RequestListener = (_, response) => response.writeHead(503).end();
  const front = resources.keep(await listenOnLoopback((...exchange) => serve(...exchange), { port, origins }));
  const { url } = front;

  const calls: ModelCall[] = [];
  const answers =
    typeof model === 'function'
      ? { respond: model, onCall: (call: ModelCall) => calls.push(call) }
      : { respond: offlineModel(settings.DOCUMENT_DIGEST_MODEL_ID) };
  const bedrock =
    model === 'bedrock'
      ? await findBedrock(options.bedrockEndpoint)
      : resources.keep(await startModel({ ...answers, embed: options.embed, parsers: pools.chat, now })).config;
  const table = resources.keep(await startTable(join(dataDir, 'table'), tableName));
  const objects = new ObjectFolder(join(dataDir, 'bucket'));
  // A page that stays open over a restart may reach only the port that its content security policy names.
  const bucket = resources.keep(
    await onUsualPort(join(dataDir, 'bucket.port'), (bucketPort) =>
      startBucket({
        folder: objects,
        bucket: bucketName,
        port: bucketPort,
        origins: [...ownOrigins(url), ...origins],
        onCreated: (key) => notify(key),
      }),
    ),
  );

  const { path: logPath, write } = resources.keep(openLogFile(join(dataDir, 'logs.jsonl')));
  const clients = { dynamo: table.config, s3: bucket.config, bedrock };
  const wiring = {
    settings,
    tableName,
    bucketName,
    clients,
    now,
    write,
    application,
    sleep,
    provider: provider?.model,
    embedderOf: provider?.embedderOf,
  };
  const { fetch, notify, ...lambdas } = resources.keep(
    hostLambdas({ ...options, wiring, pools, authenticate: createAuthenticator(settings, jwks) }),
  );
  if (resume)
    [PREFIXES.incoming, PREFIXES.enrich, PREFIXES.cleanup].flatMap((prefix) => objects.keys(prefix)).forEach(notify);

  const controls = { tokenFor, advanceClock, now, logPath };
  const app = new Hono()
    .all('/api/*', (c) => fetch(c.req.raw))
    .route('/local', localRoutes({ ...controls, origins, model: name }))
    .route('/', pageRoutes(bucket.url, jwks ? {} : settings));
  serve = getRequestListener(app.fetch);
  // Kept again, it closes first, so that clients see a server that went away and not the errors of its closing stores.
  resources.keep(front);

  return {
    ...controls,
    ...lambdas,
    url,
    calls,
    objects,
    clients,
    tableName,
    bucketName,
    /** Only uploads keep a user waiting for a parser. The other pools start when they are needed, as on AWS. */
    warm: () => warmUp(pools.complete),
    /** Unfinished work is dropped, as in a crash. */
    close: () => resources.close(),
  };
}

/** Loads what the first upload would wait for. Jobs run in order, so this one ends only once a parser is ready. */
async function warmUp(pool: Parsers): Promise<void> {
  pool.warm();
  await Promise.all([pool.parse(Buffer.from('Ready?'), 'ready.txt'), import('@aws-sdk/s3-presigned-post')]);
}
