import { Match } from 'aws-cdk-lib/assertions';
import { UserPool } from 'aws-cdk-lib/aws-cognito';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, describe, expect, test } from 'vitest';
import { DocumentOffload } from '../../lib/document-offload.ts';
import { parseSettings } from '../../shared/settings.ts';
import { flatten } from './flatten.ts';
import { emptyStack, propertiesOf, removeAppFolders, synthesize } from './synthesize.ts';

afterAll(removeAppFolders);

describe('by default', () => {
  const stack = emptyStack('us-east-1');
  const template = synthesize({}, stack);
  const [bucket] = propertiesOf(template, 'S3::Bucket');

  /** Each allowed action of a function's role, with its resources. */
  function permissionsOf(role: string): Record<string, string[]> {
    const permissions: Record<string, string[]> = {};
    for (const { Action, Resource } of propertiesOf(template, 'IAM::Policy', role)[0].PolicyDocument.Statement) {
      for (const action of [Action].flat()) {
        permissions[action] = [...(permissions[action] ?? []), ...[Resource].flat().map(flatten)];
      }
    }
    return permissions;
  }

  test('cdk-nag finds nothing that lacks a reason', () => {
    const { violations } = new AwsSolutionsChecks().validateScope(stack);
    expect(violations).toEqual([]);
  });

  test('the table, the bucket and the users outlive the stack', () => {
    for (const type of ['DynamoDB::Table', 'S3::Bucket', 'Cognito::UserPool']) {
      template.hasResource(`AWS::${type}`, { DeletionPolicy: 'RetainExceptOnCreate', UpdateReplacePolicy: 'Retain' });
    }
    template.hasResourceProperties('AWS::DynamoDB::Table', {
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      TimeToLiveSpecification: { AttributeName: 'expiresAt', Enabled: true },
    });
  });

  test('the bucket is closed to the public and to other origins, and keeps no versions or access logs', () => {
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(bucket).not.toHaveProperty('CorsConfiguration');
    expect(bucket).not.toHaveProperty('VersioningConfiguration');
    expect(bucket).not.toHaveProperty('LoggingConfiguration');
  });

  test('nothing that is kept expires', () => {
    expect(bucket.LifecycleConfiguration.Rules.map((rule: any) => rule.Prefix)).toEqual([
      'incoming/',
      'enrich/',
      'exports/',
    ]);
  });

  test('there is no page, and no way to sign in through a browser', () => {
    template.resourceCountIs('AWS::CloudFront::Distribution', 0);
    template.resourceCountIs('AWS::Cognito::UserPoolDomain', 0);
    template.hasResourceProperties('AWS::Cognito::UserPoolClient', { AllowedOAuthFlowsUserPoolClient: false });
  });

  test('nobody can sign up', () => {
    template.hasResourceProperties('AWS::Cognito::UserPool', {
      AdminCreateUserConfig: { AllowAdminCreateUserOnly: true },
    });
  });

  test("the API streams from a regional endpoint, for longer than a turn's Lambda lives", () => {
    const [{ Integration }] = propertiesOf(template, 'ApiGateway::Method');
    const [chat] = propertiesOf(template, 'Lambda::Function', 'Api');
    template.hasResourceProperties('AWS::ApiGateway::RestApi', { EndpointConfiguration: { Types: ['REGIONAL'] } });
    expect(Integration.ResponseTransferMode).toBe('STREAM');
    expect(flatten(Integration.Uri)).toMatch(/response-streaming-invocations$/);
    expect(Integration.TimeoutInMillis).toBeGreaterThan(chat.Timeout * 1000);
  });

  test('the access log holds nothing that a client wrote', () => {
    const [{ AccessLogSetting, MethodSettings }] = propertiesOf(template, 'ApiGateway::Stage');
    expect(AccessLogSetting.Format).not.toMatch(/path|identity|message|authorizer/i);
    expect(MethodSettings).toEqual([expect.objectContaining({ DataTraceEnabled: false })]);
    expect(MethodSettings[0].LoggingLevel).toBeUndefined();
  });

  test('every log group expires', () => {
    expect(propertiesOf(template, 'Logs::LogGroup').map((group) => group.RetentionInDays)).toEqual([30, 30, 30, 30]);
  });

  test.each(['Complete', 'Enrich'])('an event for %s stays hidden while it runs, and ends as a dead letter', (step) => {
    const [queue] = propertiesOf(template, 'SQS::Queue', `${step}Queue`);
    const [handler] = propertiesOf(template, 'Lambda::Function', step);
    const [source] = propertiesOf(template, 'Lambda::EventSourceMapping', step);
    expect(queue.VisibilityTimeout).toBeGreaterThan(handler.Timeout);
    expect(queue.RedrivePolicy.maxReceiveCount).toBeGreaterThan(4);
    expect(source).toMatchObject({ BatchSize: 1, FunctionResponseTypes: ['ReportBatchItemFailures'] });
  });

  test("a deletion's marker reaches its Lambda only when every earlier invocation has ended, and is tried for a day", () => {
    const [{ DelaySeconds, VisibilityTimeout, RedrivePolicy }] = propertiesOf(template, 'SQS::Queue', 'CleanupQueue');
    const timeouts = propertiesOf(template, 'Lambda::Function', 'Offload').map(({ Timeout }) => Timeout);
    expect(Math.min(DelaySeconds, VisibilityTimeout)).toBeGreaterThan(Math.max(...timeouts));
    expect(VisibilityTimeout * RedrivePolicy.maxReceiveCount).toBe(86_400);
  });

  test('an alarm on a filled series looks at more than the latest period, whose data may be late', () => {
    const filled = propertiesOf(template, 'CloudWatch::Alarm').filter((alarm) => /FILL/.test(JSON.stringify(alarm)));
    expect(new Set(filled.map((alarm) => `${alarm.DatapointsToAlarm} of ${alarm.EvaluationPeriods}`))).toEqual(
      new Set(['1 of 2']),
    );
  });

  test.each([
    ['Api', ['incoming', 'enrich', 'cleanup', 'data', 'libraries', 'exports'], ['claude-sonnet-4-6', 'nova-micro']],
    ['Complete', ['enrich', 'cleanup', 'data', 'libraries'], []],
    ['Enrich', ['enrich', 'data', 'libraries'], ['nova-micro']],
  ])('%s writes only under %j, calls only %j, and has no open wildcard', (role, folders, models) => {
    const permissions = permissionsOf(role);
    const called =
      permissions['bedrock:InvokeModelWithResponseStream']?.filter((arn) => arn.includes('foundation')) ?? [];
    expect(permissions['s3:PutObject']?.map((arn) => arn.split('/')[1])).toEqual(folders);
    expect(called).toEqual(models.map((model) => expect.stringContaining(model)));
    const embeds = permissions['bedrock:InvokeModel']?.some((arn) => arn.includes('titan-embed')) ?? false;
    expect(embeds).toBe(models.length > 0);
    expect(Object.keys(permissions).join()).not.toMatch(/\*|Scan/);
    expect(Object.values(permissions).flat()).not.toContain('*');
  });
});

test('settings reach the Lambdas as they were given, and shape the bucket', () => {
  const settings = {
    ALLOWED_ORIGINS: ['https://a.example.com', 'https://b.example.com'],
    DOCUMENT_READ_ENABLED: false,
    IMAGE_STRIP_RATIO: 0,
    RETENTION_DAYS: 30,
    JWT_ISSUER: 'https://login.example.com',
    JWT_AUDIENCE: 'chat',
  };
  const template = synthesize({ settings });

  const functions = propertiesOf(template, 'Lambda::Function', 'Offload');
  expect(functions).toHaveLength(3);
  for (const { Environment } of functions) {
    expect(parseSettings(Environment.Variables)).toMatchObject({ ...settings, DEPLOYMENT_NAME: 'Team' });
  }
  template.resourceCountIs('AWS::Cognito::UserPool', 0);
  template.hasResourceProperties('AWS::S3::Bucket', {
    CorsConfiguration: {
      CorsRules: [
        Match.objectLike({ AllowedOrigins: settings.ALLOWED_ORIGINS, AllowedMethods: ['POST'] }),
        Match.objectLike({ AllowedOrigins: [...settings.ALLOWED_ORIGINS, 'null'], AllowedMethods: ['GET'] }),
      ],
    },
    LifecycleConfiguration: { Rules: Match.arrayWith([Match.objectLike({ Prefix: 'data/', ExpirationInDays: 31 })]) },
  });
});

test('an issuer and an origin may come from other constructs', () => {
  const stack = emptyStack();
  const pool = new UserPool(stack, 'Staff');
  const settings = {
    JWT_ISSUER: pool.userPoolProviderUrl,
    JWT_AUDIENCE: pool.addClient('Web').userPoolClientId,
    ALLOWED_ORIGINS: [`https://${stack.account}.example.com`],
  };
  const [{ Environment }] = propertiesOf(synthesize({ settings }, stack), 'Lambda::Function', 'Api');
  expect(flatten(Environment.Variables.JWT_ISSUER)).toMatch(/^<Staff/);
  expect(flatten(Environment.Variables.ALLOWED_ORIGINS)).toBe('https://<AWS::AccountId>.example.com');
});

test.each<[string, any]>([
  ['IMAGE_STRIP_RATIO', { settings: { IMAGE_STRIP_RATIO: 2 } }],
  ['RETENTON_DAYS', { settings: { RETENTON_DAYS: 30 } }],
  ['ALLOWED_ORIGINS', { settings: { ALLOWED_ORIGINS: ['*'] } }],
  ['JWT_AUDIENCE', { settings: { JWT_ISSUER: 'https://login.example.com' } }],
  ['JWT_ISSUER', { settings: { JWT_AUDIENCE: 'chat' } }],
  ['JWT_ISSUER', { settings: { JWT_ISSUER: 'http://login.example.com', JWT_AUDIENCE: 'chat' } }],
  ['DEPLOYMENT_NAME', { settings: { DEPLOYMENT_NAME: 'My team' } }],
  ['SYSTEM_PROMPT', { settings: { SYSTEM_PROMPT: '語'.repeat(1400) } }],
  ['CHAT_MODEL_ID', { settings: { CHAT_MODEL_ID: emptyStack().region } }],
  ['requestsPerSecond', { requestsPerSecond: 0 }],
  ['uploadConcurrency', { uploadConcurrency: 1 }],
])('a bad %s stops synthesis and names itself', (name, props) => {
  expect(() => new DocumentOffload(emptyStack(), 'Offload', props)).toThrow(name);
});
