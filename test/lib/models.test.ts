import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { afterAll, expect, test } from 'vitest';
import { embeddingModelsFor, grantInvoke, modelsFor } from '../../lib/models.ts';
import { flatten } from './flatten.ts';
import { emptyStack, removeAppFolders } from './synthesize.ts';

afterAll(removeAppFolders);

test.each([
  ['us-west-2', 'us.amazon.nova-micro-v1:0'],
  ['eu-central-1', 'eu.amazon.nova-micro-v1:0'],
  ['ap-northeast-1', 'apac.amazon.nova-micro-v1:0'],
])('in %s the small model is %s', (region, id) => {
  expect(modelsFor(emptyStack(region), {}).small.id).toBe(id);
});

test('a stack without a region leaves the choice to CloudFormation', () => {
  const stack = emptyStack();
  expect(flatten(stack.resolve(modelsFor(stack, {}).small.id))).toBe('<SmallModelRegions>.amazon.nova-micro-v1:0');
});

test.each([
  ['sa-east-1', 'DOCUMENT_DIGEST_MODEL_ID'],
  ['us-gov-west-1', 'CHAT_MODEL_ID'],
])('%s, which cannot call a default, asks for %s', (region, setting) => {
  const named = { CHAT_MODEL_ID: 'amazon.nova-lite-v1:0', DOCUMENT_DIGEST_MODEL_ID: 'amazon.nova-lite-v1:0' };
  expect(() => modelsFor(emptyStack(region), {})).toThrow(setting);
  expect(modelsFor(emptyStack(region), named).small.id).toBe('amazon.nova-lite-v1:0');
});

const HERE = 'arn:<AWS::Partition>:bedrock:eu-west-1:111111111111';
const OWN_PROFILE = 'arn:aws:bedrock:eu-west-1:111111111111:application-inference-profile/abc';

test.each([
  [
    'eu.anthropic.claude-sonnet-5',
    `${HERE}:inference-profile/eu.anthropic.claude-sonnet-5`,
    'arn:<AWS::Partition>:bedrock:*::foundation-model/anthropic.claude-sonnet-5',
  ],
  [OWN_PROFILE, OWN_PROFILE, 'arn:<AWS::Partition>:bedrock:*::foundation-model/*'],
  ['zai.glm-4.7', 'arn:<AWS::Partition>:bedrock:eu-west-1::foundation-model/zai.glm-4.7', undefined],
])('%s is granted directly, and what it routes to only through it', (CHAT_MODEL_ID, direct, routed) => {
  const stack = emptyStack('eu-west-1');
  const role = new Role(stack, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  grantInvoke(role, modelsFor(stack, { CHAT_MODEL_ID }).chat);

  const [first, second] = stack.resolve((role.node.findChild('DefaultPolicy') as any).document).Statement;
  expect(first.Resource.map(flatten)).toEqual([direct, `${HERE}:project/default`]);
  expect(
    second && [second.Resource, second.Condition.StringEquals['bedrock:InferenceProfileArn']].map(flatten),
  ).toEqual(routed && [routed, direct]);
});

test('the embedding model may only be invoked, and one of an unknown format stops synthesis', () => {
  expect(embeddingModelsFor({})).toMatchObject([
    { id: 'amazon.titan-embed-text-v2:0', actions: ['bedrock:InvokeModel'] },
  ]);
  expect(embeddingModelsFor({ EMBEDDING_MODEL_ID: 'us.cohere.embed-v4:0' })[0].routesTo).toBe('cohere.embed-v4:0');
  expect(embeddingModelsFor({ EMBEDDING_MODEL_ID: 'none' })).toEqual([]);
  expect(() => embeddingModelsFor({ EMBEDDING_MODEL_ID: 'amazon.nova-micro-v1:0' })).toThrow('EMBEDDING_MODEL_ID');
});
