import { setTimeout as sleep } from 'node:timers/promises';
import type { BedrockRuntimeClientConfig } from '@aws-sdk/client-bedrock-runtime';
import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { type Application, modelEntriesOf } from './application.ts';
import { createParsers } from './documents/pool/parsers.ts';
import type { Parsers } from './documents/types.ts';
import { createMetrics, type Metrics } from './ledger/emf.ts';
import { createLog, type LineWriter, type Log } from './log.ts';
import { aiSdkModel } from './model/ai-sdk/model.ts';
import { bedrockEmbedder } from './model/bedrock/embedder.ts';
import { bedrockModel, createBedrockClient } from './model/bedrock/model.ts';
import { type Embedder, NO_EMBEDDINGS } from './model/embedder.ts';
import type { Model } from './model/model.ts';
import type { ModelEntry } from './model/profiles.ts';
import type { Settings } from './settings.ts';
import { openStore, type Store } from './store/store.ts';
import { createToolbox, type Toolbox } from './tools/toolbox.ts';

export interface ServiceOptions {
  settings: Settings;
  tableName: string;
  bucketName: string;
  application?: Application;
  /** Other endpoints and credentials than the SDK would find by itself. */
  clients?: { dynamo?: DynamoDBClientConfig; s3?: S3ClientConfig; bedrock?: BedrockRuntimeClientConfig };
  /** Serves the models that are named by their id, in place of Bedrock. */
  provider?: (entry: ModelEntry) => Model;
  /** Serves the embedding model, in place of Bedrock. */
  embedderOf?: (id: string) => Embedder;
  parsers?: Parsers;
  now?: () => number;
  sleep?: Services['sleep'];
  write?: LineWriter;
}

/** All the I/O of one Lambda. Nothing behind it knows whether it runs on AWS. */
export interface Services {
  settings: Settings;
  /** The models that a conversation may pick. */
  models: readonly Model[];
  /** The listed model with this id, or else the first. */
  chatModel(id?: string): Model;
  smallModel: Model;
  /** There is none where search goes by words alone. */
  embedder?: Embedder;
  tools: Toolbox;
  /** The libraries of a conversation that has picked none. */
  defaultLibraryIds: readonly string[];
  store: Store;
  parsers: Parsers;
  metrics: Metrics;
  log: Log;
  /** The application clock, in milliseconds. */
  now(): number;
  /** Ends early, and without an error, when the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export function createServices(options: ServiceOptions): Services {
  const { tableName, bucketName, application = {}, clients = {}, parsers = createParsers(), now = Date.now } = options;
  const settings = { ...options.settings, SYSTEM_PROMPT: application.system ?? options.settings.SYSTEM_PROMPT };
  // Lambda prefixes what goes through `console`, and EMF needs its lines bare.
  const write = options.write ?? ((line: string) => process.stdout.write(`${line}\n`));
  const log = createLog(write);
  const store = openStore({ tableName, bucketName, ...clients, retentionDays: settings.RETENTION_DAYS, now });

  const bedrock = createBedrockClient(clients.bedrock);
  const { provider = (entry: ModelEntry) => bedrockModel(bedrock, entry) } = options;
  const { embedderOf = (id: string) => bedrockEmbedder(bedrock, id) } = options;
  const entries = modelEntriesOf(application, settings.CHAT_MODEL_ID);
  const models = entries.map(({ model, ...entry }) => (model ? aiSdkModel(model, entry) : provider(entry)));
  const listed = (id?: string) => models.find(({ profile }) => profile.id === id);
  const smallModel = listed(settings.DOCUMENT_DIGEST_MODEL_ID) ?? provider({ id: settings.DOCUMENT_DIGEST_MODEL_ID });
  for (const { profile } of new Set([...models, smallModel])) {
    if (profile.warning) log.info('model_warning', { model: profile.id, warning: profile.warning });
  }

  return {
    settings,
    models,
    chatModel: (id) => listed(id) ?? (models[0] as Model),
    smallModel,
    embedder: settings.EMBEDDING_MODEL_ID === NO_EMBEDDINGS ? undefined : embedderOf(settings.EMBEDDING_MODEL_ID),
    tools: createToolbox(application, settings, log),
    defaultLibraryIds: [...new Set(application.libraries)],
    store,
    parsers,
    metrics: createMetrics(settings.DEPLOYMENT_NAME, write),
    log,
    now,
    sleep: options.sleep ?? ((ms, signal) => sleep(ms, undefined, { signal }).catch(() => {})),
    async close() {
      store.close();
      bedrock.destroy();
      await parsers.close();
    },
  };
}
