import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Annotations, Stack } from 'aws-cdk-lib';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { bedrockProfile } from '../shared/model/bedrock/request.ts';
import type { ModelEntry } from '../shared/model/profiles.ts';
import { APP_BUNDLE, bundleScript, sourceFile } from './bundling/bundle.ts';

const LOAD_MS = 60_000;

/**
 * Checks an application module, and gives the Bedrock models that it lists. The module is bundled as it will be for
 * Lambda and run in a process of its own, so whatever would stop the function from starting stops the synthesis.
 */
export function bedrockModelsOf(path: string): ModelEntry[] | undefined {
  if (!existsSync(path)) throw new Error(`app: there is no file ${path}`);
  const folder = mkdtempSync(join(tmpdir(), 'dogear-app-'));
  const script = join(folder, 'check.mjs');
  try {
    bundleScript(
      `import { checkApplication, modelEntriesOf } from ${JSON.stringify(sourceFile('shared/application'))};
      import { writeSync } from 'node:fs';
      let result;
      try {
        const application = checkApplication((await import(${JSON.stringify(resolve(path))})).default);
        result = { models: application.models && modelEntriesOf(application, '').filter(({ model }) => !model) };
      } catch (error) {
        result = { problem: error.message };
      }
      writeSync(3, JSON.stringify(result));
      process.exit();`,
      script,
    );
    // The answer has a pipe of its own, since the module may print what it likes.
    const { output } = spawnSync(process.execPath, [script], {
      stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
      timeout: LOAD_MS,
    });
    const { models, problem } = JSON.parse(
      String(output[3]) || '{"problem":"the module ended, or hung, while it loaded"}',
    );
    if (problem) throw new Error(problem);
    return models;
  } catch (cause) {
    throw new Error(`app: ${path}: ${(cause as Error).message}`, { cause });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A model that is unknown or about to be retired does not stop a deployment, but its operator is told. */
export function warnOfModels(scope: Construct, entries: readonly ModelEntry[]): void {
  for (const { id, warning } of entries.map(bedrockProfile)) {
    if (warning) Annotations.of(scope).addWarningV2(`dogear:model:${id}`, warning);
  }
}

/** Tells the chat function where its application is, and lets it read the secrets. */
export function attachApplication(chat: LambdaFunction, secrets: Record<string, ISecret> = {}): void {
  chat.addEnvironment('APP_MODULE', `./${APP_BUNDLE}.mjs`);
  const entries = Object.entries(secrets);
  if (entries.length === 0) return;
  for (const [, secret] of entries) secret.grantRead(chat);
  const ids = entries.map(([name, secret]) => [name, secret.secretFullArn ?? secret.secretName]);
  chat.addEnvironment('APP_SECRETS', Stack.of(chat).toJsonString(Object.fromEntries(ids)));
}
