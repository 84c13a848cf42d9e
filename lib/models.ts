import { CfnMapping, Stack, Token } from 'aws-cdk-lib';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { embeddingFamilyOf } from '../shared/model/bedrock/embedding-families.ts';
import { NO_EMBEDDINGS } from '../shared/model/embedder.ts';
import { parseSettings, type Settings } from '../shared/settings.ts';

/** The regions from which each geography's profile of the default small model can be called. */
const GEOGRAPHIES = {
  us: ['us-east-1', 'us-east-2', 'us-west-2'],
  eu: ['eu-central-1', 'eu-north-1', 'eu-south-1', 'eu-south-2', 'eu-west-1', 'eu-west-3'],
  apac: ['ap-northeast-1', 'ap-northeast-2', 'ap-south-1', 'ap-southeast-1', 'ap-southeast-2'],
};

const PROFILE_PREFIX = /^[a-z-]+\.(?=[a-z0-9]+\.[a-z])/;
const ACTIONS = ['bedrock:InvokeModel', 'bedrock:InvokeModelWithResponseStream'];

export interface Model {
  /** What Converse is called with: a model's id, an inference profile's id, or an ARN. */
  id: string;
  /** The foundation model to which a profile routes. An ARN does not tell, and has `*`. */
  routesTo?: string;
  /** By default those of Converse. */
  actions?: string[];
}

export function modelOf(id: string): Model {
  if (id.startsWith('arn:')) return { id, routesTo: '*' };
  return { id, routesTo: PROFILE_PREFIX.test(id) ? id.replace(PROFILE_PREFIX, '') : undefined };
}

/** The models that the settings name, or else the defaults through profiles that the stack's region can call. */
export function modelsFor(scope: Construct, settings: Partial<Settings>): { chat: Model; small: Model } {
  const defaults = parseSettings({});
  const { region } = Stack.of(scope);
  if (!settings.CHAT_MODEL_ID && /^(us-gov|cn|eusc)-/.test(region)) {
    throw new Error(`CHAT_MODEL_ID: the default is a global profile, which ${region} cannot call. Name a model.`);
  }
  const chat = modelOf(settings.CHAT_MODEL_ID ?? defaults.CHAT_MODEL_ID);
  if (settings.DOCUMENT_DIGEST_MODEL_ID) return { chat, small: modelOf(settings.DOCUMENT_DIGEST_MODEL_ID) };
  const { routesTo } = modelOf(defaults.DOCUMENT_DIGEST_MODEL_ID);
  return { chat, small: { id: `${geographyOf(scope, region)}.${routesTo}`, routesTo } };
}

/** The embedding model, unless search goes by words alone. One that Dogear cannot call stops synthesis. */
export function embeddingModelsFor({
  EMBEDDING_MODEL_ID: id = parseSettings({}).EMBEDDING_MODEL_ID,
}: Partial<Settings>): Model[] {
  if (id === NO_EMBEDDINGS) return [];
  embeddingFamilyOf(id);
  return [{ ...modelOf(id), actions: ['bedrock:InvokeModel'] }];
}

function geographyOf(scope: Construct, region: string): string {
  const mapping = Object.fromEntries(
    Object.entries(GEOGRAPHIES).flatMap(([geography, regions]) => regions.map((name) => [name, { geography }])),
  );
  if (Token.isUnresolved(region)) {
    return new CfnMapping(scope, 'SmallModelRegions', { mapping }).findInMap(region, 'geography');
  }
  const geography = mapping[region]?.geography;
  // Falling back to another geography would move users' documents there unasked.
  if (!geography) throw new Error(`DOCUMENT_DIGEST_MODEL_ID: the default has no profile in ${region}. Name a model.`);
  return geography;
}

export function grantConverse(grantee: IGrantable & Construct, { id, routesTo, actions = ACTIONS }: Model): void {
  const { partition, region, account } = Stack.of(grantee);
  const bedrock = `arn:${partition}:bedrock`;
  const named = routesTo
    ? `${bedrock}:${region}:${account}:inference-profile/${id}`
    : `${bedrock}:${region}::foundation-model/${id}`;
  const arn = id.startsWith('arn:') ? id : named;
  const project = `${bedrock}:${region}:${account}:project/default`;
  Grant.addToPrincipal({ grantee, actions, resourceArns: [arn, project] });
  if (!routesTo) return;
  Grant.addToPrincipal({
    grantee,
    actions,
    resourceArns: [`${bedrock}:*::foundation-model/${routesTo}`],
    conditions: { StringEquals: { 'bedrock:InferenceProfileArn': arn } },
  });
}
