import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { afterAll, expect, test } from 'vitest';
import { emptyStack, propertiesOf, removeAppFolders, synthesize } from './synthesize.ts';

const folder = mkdtempSync(join(tmpdir(), 'dogear-app-'));
afterAll(() => {
  removeAppFolders();
  rmSync(folder, { recursive: true });
});

function moduleWith(source) {
  writeFileSync(join(folder, 'app.ts'), source);
  return join(folder, 'app.ts');
}

test("only the chat function gets an application's models and secrets, and an unknown model is warned of", () => {
  const arn = 'arn:aws:bedrock:us-east-1:111111111111:application-inference-profile/abc';
  const app = moduleWith(
    `export default { system: 'x'.repeat(9000) as string, models: ['us.amazon.nova-pro-v1:0', { id: '${arn}' }] };`,
  );
  const stack = emptyStack('us-east-1');
  const template = synthesize(
    { app, appSecrets: { TICKET_KEY: Secret.fromSecretNameV2(stack, 'Key', 'tickets') } },
    stack,
  );
  const grantsOf = (part) => JSON.stringify(propertiesOf(template, 'IAM::Policy', part));
  for (const right of ['nova-pro-v1:0', arn, 'secretsmanager:GetSecretValue']) {
    expect([grantsOf('Api').includes(right), grantsOf('Ingest').includes(right)]).toEqual([true, false]);
  }
  expect(grantsOf('Api')).not.toContain('claude-sonnet');
  const [{ Environment }] = propertiesOf(template, 'Lambda::Function', 'Api');
  expect(Environment.Variables).toMatchObject({ APP_MODULE: './app.mjs', APP_SECRETS: '{"TICKET_KEY":"tickets"}' });
  Annotations.fromStack(stack).hasWarning('*', Match.stringLikeRegexp('abc is unknown'));
});

test('a bad module stops the synthesis, and names its field', () => {
  expect(() => synthesize({ app: moduleWith('export default { models: [] };') })).toThrow(/^app: .*app.ts: models: /);
});
