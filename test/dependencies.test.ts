import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import lock from '../package-lock.json' with { type: 'json' };
import { needingNewerNode } from './support/node-versions.ts';

it('every package that a user gets accepts the oldest Node that Dogear declares', () => {
  expect(needingNewerNode({ later: { version: '1.0.0', engines: { node: '>=99' } } })).toHaveLength(1);
  expect(needingNewerNode(lock.packages)).toEqual([]);
});

it('all of the AWS SDK travels in the package, since it drops Node versions in minor releases', () => {
  const sdk = Object.keys(manifest.dependencies).filter((name) => /^@(aws-sdk|smithy)\//.test(name));
  expect(manifest.bundleDependencies).toEqual(sdk);
});

it('no range of a dependency reaches a new major version', () => {
  expect(Object.entries(manifest.dependencies).filter(([, range]) => !/^[\^~]?\d+\.\d+\.\d+\S*$/.test(range))).toEqual(
    [],
  );
});

/** The packages that importing a file loads at once, which leaves out those that are imported on demand. */
function packagesLoadedBy(entry: string): string[] {
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', write: false } as const;
  const { inputs } = buildSync({ ...options, entryPoints: [entry], metafile: true }).metafile;
  const loaded = new Set([entry]);
  for (const file of loaded) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === 'import-statement') loaded.add(path);
  }
  return Object.keys(manifest.dependencies).filter((name) =>
    [...loaded].some((path) => `${path}/`.startsWith(`${name}/`)),
  );
}

it.each([
  ['client/index.ts', 'eventsource-parser'],
  ['bin/dogear.ts', 'commander'],
  [
    'lambdas/chat/index.ts',
    `@aws-sdk/client-bedrock-runtime @aws-sdk/client-dynamodb @aws-sdk/client-s3 @aws-sdk/s3-request-presigner
    @aws-sdk/util-dynamodb @hono/zod-openapi @pydantic/genai-prices @smithy/node-http-handler aws-jwt-verify
    content-disposition hono lru-cache p-map p-queue stemmer zod`,
  ],
])('%s loads no package at its start but these', (entry, packages) => {
  expect(packagesLoadedBy(entry)).toEqual(packages.split(/\s+/));
});
