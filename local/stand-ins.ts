import { BedrockRuntimeClient, type BedrockRuntimeClientConfig } from '@aws-sdk/client-bedrock-runtime';
import type { DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { type ConverseOptions, startConverseEndpoint } from './bedrock/endpoint.ts';
import { ensureTable, startDynamo } from './dynamo.ts';
import type { Endpoint } from './loopback.ts';
import { type S3Options, startS3Endpoint } from './s3/endpoint.ts';
import { localClientConfig } from './sdk.ts';

/** A service, with the settings by which the SDK reaches it. */
export interface StandIn<Config> extends Endpoint {
  config: Config;
}

export async function startTable(path: string, name: string): Promise<StandIn<DynamoDBClientConfig>> {
  const { shortcut, ...endpoint } = await startDynamo(path);
  const config = { ...localClientConfig(), ...shortcut, endpoint: endpoint.url };
  await ensureTable(config, name);
  return { ...endpoint, config };
}

export async function startBucket(options: Omit<S3Options, 'secret'>): Promise<StandIn<S3ClientConfig>> {
  const local = localClientConfig();
  const { shortcut, ...endpoint } = await startS3Endpoint({ ...options, secret: local.credentials.secretAccessKey });
  return { ...endpoint, config: { ...local, ...shortcut, endpoint: endpoint.url, forcePathStyle: true } };
}

export async function startModel(options: ConverseOptions): Promise<StandIn<BedrockRuntimeClientConfig>> {
  const endpoint = await startConverseEndpoint(options);
  return { ...endpoint, config: { ...localClientConfig(), endpoint: endpoint.url } };
}

/** Bedrock itself. What the SDK cannot find is better said at the start than in the first reply. */
export async function findBedrock(endpoint?: string): Promise<BedrockRuntimeClientConfig> {
  const { config } = new BedrockRuntimeClient({ endpoint });
  const missing = (what: string) => (cause: Error) => {
    throw new Error(`--model bedrock needs ${what}.`, { cause });
  };
  const region = await config.region().catch(missing('a region: set AWS_REGION'));
  if (!process.env.AWS_BEARER_TOKEN_BEDROCK) {
    await config.credentials().catch(missing('AWS credentials: set AWS_PROFILE, or log in again'));
  }
  return { endpoint, region };
}
