import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { copyBinaries } from '../../lib/bundling/packages.ts';

test.each([
  ['sharp', [/sharp-linux-x64.*\.node$/, /libvips-cpp\.so/]],
  ['@duckdb/node-bindings', [/linux-x64.duckdb\.node$/, /libduckdb\.so$/]],
])("where %s was installed for another platform, as on a Mac, Lambda's binaries are fetched", (name, files) => {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-mac-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join('node_modules', name), join(folder, 'node_modules', name), { recursive: true });

  copyBinaries(name, join(folder, 'node_modules', name), join(folder, 'bundle'));

  expect(readdirSync(join(folder, 'bundle'), { recursive: true })).toEqual(
    expect.arrayContaining(files.map((file) => expect.stringMatching(file))),
  );
});
