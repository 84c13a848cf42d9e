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
