import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assetFolder, functionOf, propertiesOf, templatePath } from './support/assembly.ts';
import { tool } from './support/tools.ts';

test('cfn-lint finds nothing in the template', () => {
  // conda-forge's launcher names a module that does not exist.
  const launcher = 'import sys; from cfnlint.runner import main; sys.exit(main())';
  // W3005 is about a redundant DependsOn, which CDK writes.
  const args = ['-c', launcher, '--ignore-checks', 'W3005', '--template', templatePath];
  const { status, stdout, stderr } = spawnSync(tool('servers/bin/python'), args, { encoding: 'utf8', env: {} });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});

test('the page is deployed with all that it loads, and without Metrics', () => {
  const files = new Map<string, string>();
  for (const { SourceObjectKeys, DestinationBucketKeyPrefix = '' } of propertiesOf('Custom::CDKBucketDeployment')) {
    for (const folder of SourceObjectKeys.map(assetFolder)) {
      for (const name of readdirSync(folder))
        files.set(join('/', DestinationBucketKeyPrefix, name), join(folder, name));
    }
  }
  const loaded = readFileSync(files.get('/index.html')!, 'utf8').match(/(?<=(src|href)=")[^"]+/g)!;
  expect([...files.keys()]).toEqual(expect.arrayContaining([...loaded, '/config.json']));
  expect(String([...files.keys()])).not.toContain('metrics');
});

test.each([
  ['chat', false],
  ['upload-complete', false],
  ['upload-enrich', true],
] as const)("the bundle of %s is well under Lambda's 250 MB, and has OCR: %s", (name, hasOcr) => {
  const { folder } = functionOf(name);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  expect(files.reduce((bytes, file) => bytes + statSync(join(folder, file)).size, 0)).toBeLessThan(200e6);
  expect(files.some((file) => file.endsWith('.traineddata.gz'))).toBe(hasOcr);
});
