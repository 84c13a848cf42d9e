import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stage } from 'aws-cdk-lib';
import { CachePolicy, OriginRequestPolicy } from 'aws-cdk-lib/aws-cloudfront';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, describe, expect, test } from 'vitest';
import { DocumentOffload } from '../../lib/document-offload.ts';
import { scratchFolders } from '../local/support.ts';
import { flatten } from './flatten.ts';
import { emptyStack, propertiesOf, removeAppFolders, synthesize } from './synthesize.ts';

afterAll(removeAppFolders);

const folder = scratchFolders()();
mkdirSync(join(folder, 'assets'));
for (const file of ['index.html', 'assets/index-a.js', 'assets/metrics-page-b.js'])
  writeFileSync(join(folder, file), file);

const CERTIFICATE = 'arn:aws:acm:us-east-1:111111111111:certificate/a';
const WEB_ACL = 'arn:aws:wafv2:us-east-1:111111111111:global/webacl/a/b';

/** `synthesize` throws where resources depend on each other in a cycle. */
function deployed(props: object) {
  const stack = emptyStack('eu-west-1');
  const template = synthesize(props, stack);
  const [{ DistributionConfig: distribution }] = propertiesOf(template, 'CloudFront::Distribution');
  const [{ ResponseHeadersPolicyConfig: headers }] = propertiesOf(template, 'CloudFront::ResponseHeadersPolicy');
  const { outdir } = Stage.of(stack)!;
  const sources = Object.values(template.findResources('Custom::CDKBucketDeployment')).flatMap(
    ({ Properties }) => Properties.SourceObjectKeys,
  );
  const files = sources.flatMap((key) => {
    const asset = join(outdir, `asset.${key.replace('.zip', '')}`);
    return readdirSync(asset).map((name) => [name, readFileSync(join(asset, name), 'utf8')]);
  });
  return {
    template,
    distribution,
    files: Object.fromEntries(files),
    policy: flatten(headers.SecurityHeadersConfig.ContentSecurityPolicy.ContentSecurityPolicy),
    corsRules: propertiesOf(template, 'S3::Bucket', 'Storage')[0].CorsConfiguration.CorsRules,
    violations: new AwsSolutionsChecks().validateScope(stack).violations,
  };
}

describe('the page, with the own pool', () => {
  const { template, distribution, files, policy, corsRules, violations } = deployed({ page: { folder } });

  test('passes cdk-nag', () => expect(violations).toEqual([]));

  test('comes from a private bucket, without Metrics', () => {
    const [bucket] = propertiesOf(template, 'S3::Bucket', 'Page');
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(distribution.Origins[0]).toHaveProperty('OriginAccessControlId');
    expect(Object.keys(files).sort()).toEqual(['config.json', 'index-a.js', 'index.html']);
    expect(files['config.json']).toMatch(/"isLocal":false.*"token":"id_token"/);
  });

  test("passes the API's requests and errors on, with their tokens, uncached and uncompressed", () => {
    const [{ StageName }] = propertiesOf(template, 'ApiGateway::Stage');
    expect(distribution.CacheBehaviors).toMatchObject([
      {
        PathPattern: '/api/*',
        AllowedMethods: expect.arrayContaining(['POST', 'PUT', 'DELETE']),
        CachePolicyId: CachePolicy.CACHING_DISABLED.cachePolicyId,
        OriginRequestPolicyId: OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER.originRequestPolicyId,
        Compress: false,
      },
    ]);
    expect(distribution.Origins[1]).toMatchObject({
      OriginPath: `/${StageName}`,
      CustomOriginConfig: { OriginReadTimeout: 120 },
    });
    expect(distribution).not.toHaveProperty('CustomErrorResponses');
  });

  test('may call only its own bucket and pool, and the bucket takes its uploads and downloads', () => {
    const [{ Domain }] = propertiesOf(template, 'Cognito::UserPoolDomain');
    expect(/connect-src (.*?);/.exec(policy)?.[1]?.split(' https://')).toEqual([
      "'self'",
      expect.stringMatching(/^<OffloadStorageBucket\w+.*>$/),
      expect.stringMatching(/^cognito-idp\.eu-west-1\./),
      `${flatten(Domain)}.auth.eu-west-1.amazoncognito.com`,
    ]);
    expect(policy).not.toMatch(/unsafe|\*/);
    for (const { AllowedOrigins } of corsRules) expect(AllowedOrigins).toContain('https://*.cloudfront.net');
  });

  test('signs in by the code flow alone, through a managed login to which users are invited', () => {
    const [client] = propertiesOf(template, 'Cognito::UserPoolClient');
    const [{ AdminCreateUserConfig: creation }] = propertiesOf(template, 'Cognito::UserPool');
    const [home] = client.CallbackURLs.map(flatten);
    expect(home).toMatch(/^https:\/\/<OffloadPageDistribution.*>\/$/);
    expect(client.LogoutURLs.map(flatten)).toEqual([home]);
    expect(client.AllowedOAuthFlows).toEqual(['code']);
    expect(client.GenerateSecret).toBeFalsy();
    expect(creation.AllowAdminCreateUserOnly).toBe(true);
    expect(flatten(creation.InviteMessageTemplate.EmailMessage)).toContain(home.slice(0, -1));
    template.hasResourceProperties('AWS::Cognito::UserPoolDomain', { ManagedLoginVersion: 2 });
    template.resourceCountIs('AWS::Cognito::ManagedLoginBranding', 1);
  });
});

test("the page takes a domain, a web ACL and a company's issuer", () => {
  const { distribution, files, policy, corsRules, violations } = deployed({
    page: { folder, domainName: 'chat.example.com', certificateArn: CERTIFICATE, webAclArn: WEB_ACL },
    settings: {
      JWT_ISSUER: 'https://login.example.com/staff',
      JWT_AUDIENCE: 'api',
      SIGN_IN_CLIENT_ID: 'page',
      SIGN_IN_ORIGINS: ['https://tokens.example.com'],
    },
  });
  expect(violations).toEqual([]);
  expect(distribution).toMatchObject({ Aliases: ['chat.example.com'], WebACLId: WEB_ACL });
  expect(corsRules[0].AllowedOrigins).toEqual(['https://chat.example.com']);
  expect(policy).toContain(' https://login.example.com https://tokens.example.com;');
  expect(JSON.parse(files['config.json']).signIn).toEqual({
    issuer: 'https://login.example.com/staff',
    clientId: 'page',
    token: 'access_token',
  });
});

test.each([
  ['go together', { folder, domainName: 'chat.example.com' }],
  ['the domain name', { folder, domainName: 'https://chat.example.com', certificateArn: CERTIFICATE }],
  ['us-east-1', { folder, domainName: 'chat.example.com', certificateArn: CERTIFICATE.replace('us-east', 'eu-west') }],
  ['CLOUDFRONT', { folder, webAclArn: WEB_ACL.replace('global', 'regional') }],
  ['Build the page', { folder: join(folder, 'assets') }],
])('a bad option stops synthesis, and says: %s', (words, page) => {
  expect(() => new DocumentOffload(emptyStack(), 'Offload', { page })).toThrow(words);
});
