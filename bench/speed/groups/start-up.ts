import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle, type LambdaName } from '../../../lib/bundling/bundle.ts';
import { measureDogear, measureNode } from '../command.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';

const LAMBDAS: LambdaName[] = ['chat', 'upload-complete', 'upload-enrich'];

/** Enough to start on. No handler is invoked, so none of these is ever called. */
const variables = {
  TABLE_NAME: 'dogear',
  BUCKET_NAME: 'dogear',
  AWS_REGION: 'us-east-1',
  JWT_ISSUER: 'https://dogear.invalid',
  JWT_AUDIENCE: 'dogear',
};

/** What Lambda's runtime does before its first event. */
const runtimeFor = (folder: string) => `
  globalThis.awslambda = { streamifyResponse: (handler) => handler };
  await import('${pathToFileURL(join(folder, 'index.mjs'))}');
  console.log('Loaded');`;

export const startUp: Group = {
  title: 'Start-up',
  method: 'From the start of the process. A bundle has started when its handler is loaded.',
  scales: false,
  async *rows({ workspace }) {
    const serve = () => ['serve', '--port', '0', '--data', workspace.newFolder()];
    yield ['Node alone', await repeat(() => measureNode(workspace, ['--eval', '0']))];
    yield ['`dogear --help`', await repeat(() => measureDogear(workspace, ['--help']))];
    yield ['`dogear serve`', await repeat(() => measureDogear(workspace, serve(), { until: 'Ready on' }))];
    for (const name of LAMBDAS) {
      const folder = workspace.newFolder();
      bundle(name, folder);
      const runtime = workspace.save({ name: 'runtime.mjs', bytes: Buffer.from(runtimeFor(folder)) });
      yield [
        `The ${name} bundle`,
        await repeat(() => measureNode(workspace, [runtime], { until: 'Loaded', variables })),
      ];
    }
  },
};
