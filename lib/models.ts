import { CfnMapping, Stack, Token } from 'aws-cdk-lib';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { embeddingFamilyOf } from '../shared/model/bedrock/embedding-families.ts';
import { defaultChatModelIn, defaultSmallModelIn, GEOGRAPHIES } from '../shared/model/bedrock/regions.ts';
import { NO_EMBEDDINGS } from '../shared/model/embedder.ts';
import { DEFAULT_MODELS, type Settings } from '../shared/settings.ts';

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
  const { region } = Stack.of(scope);
  const chat = modelOf(settings.CHAT_MODEL_ID ?? defaultChatModelIn(region));
  if (!settings.DOCUMENT_DIGEST_MODEL_ID && Token.isUnresolved(region)) {
    const { routesTo } = modelOf(DEFAULT_MODELS.DOCUMENT_DIGEST_MODEL_ID);
    return { chat, small: { id: `${geographyAtDeployment(scope, region)}.${routesTo}`, routesTo } };
  }
  return { chat, small: modelOf(settings.DOCUMENT_DIGEST_MODEL_ID ?? defaultSmallModelIn(region)) };
}

/** The embedding model, unless search goes by words alone. One that Dogear cannot call stops synthesis. */
export function embeddingModelsFor({
  EMBEDDING_MODEL_ID: id = DEFAULT_MODELS.EMBEDDING_MODEL_ID,
}: Partial<Settings>): Model[] {
  if (id === NO_EMBEDDINGS) return [];
  embeddingFamilyOf(id);
  return [{ ...modelOf(id), actions: ['bedrock:InvokeModel'] }];
}

function geographyAtDeployment(scope: Construct, region: string): string {
  const mapping = Object.fromEntries(
    Object.entries(GEOGRAPHIES).flatMap(([geography, regions]) => regions.map((name) => [name, { geography }])),
  );
  return new CfnMapping(scope, 'SmallModelRegions', { mapping }).findInMap(region, 'geography');
}

export function grantInvoke(grantee: IGrantable & Construct, { id, routesTo, actions = ACTIONS }: Model): void {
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
