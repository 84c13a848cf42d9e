import type { BedrockRuntimeClientConfig } from '@aws-sdk/client-bedrock-runtime';
import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { createParsers } from './documents/pool/parsers.ts';
import type { Parsers } from './documents/types.ts';
import { createMetrics, type Metrics } from './ledger/emf.ts';
import { createLog, type LineWriter, type Log } from './log.ts';
import { createModel, type Model } from './model/bedrock.ts';
import { type ModelProfile, profileOf } from './model/profiles.ts';
import type { Settings } from './settings.ts';
import { openStore, type Store } from './store/store.ts';

export interface ServiceOptions {
  settings: Settings;
  tableName: string;
  bucketName: string;
  /** Other endpoints and credentials than the SDK would find by itself. */
  clients?: { dynamo?: DynamoDBClientConfig; s3?: S3ClientConfig; bedrock?: BedrockRuntimeClientConfig };
  parsers?: Parsers;
  now?: () => number;
  write?: LineWriter;
}

/** All the I/O of one Lambda. Nothing behind it knows whether it runs on AWS. */
export interface Services {
  settings: Settings;
  chatProfile: ModelProfile;
  smallProfile: ModelProfile;
  store: Store;
  model: Model;
  parsers: Parsers;
  metrics: Metrics;
  log: Log;
  /** The application clock, in milliseconds. */
  now(): number;
  close(): Promise<void>;
}

export function createServices(options: ServiceOptions): Services {
  const { settings, tableName, bucketName, clients = {}, parsers = createParsers(), now = Date.now } = options;
  // Lambda prefixes what goes through `console`, and EMF needs its lines bare.
  const write = options.write ?? ((line: string) => process.stdout.write(`${line}\n`));
  const store = openStore({ tableName, bucketName, ...clients, retentionDays: settings.RETENTION_DAYS, now });
  const model = createModel(clients.bedrock);
  return {
    settings,
    chatProfile: profileOf(settings.CHAT_MODEL_ID),
    smallProfile: profileOf(settings.DOCUMENT_DIGEST_MODEL_ID),
    store,
    model,
    parsers,
    metrics: createMetrics(settings.DEPLOYMENT_NAME, write),
    log: createLog(write),
    now,
    async close() {
      store.close();
      model.close();
      await parsers.close();
    },
  };
}
