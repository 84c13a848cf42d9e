import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { copySharpBinaries } from '../../lib/bundling/packages.ts';

test("where sharp was installed for another platform, as on a Mac, Lambda's binaries are fetched", () => {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-mac-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync('node_modules/sharp', join(folder, 'node_modules/sharp'), { recursive: true });

  copySharpBinaries(join(folder, 'node_modules/sharp'), join(folder, 'bundle'));

  expect(readdirSync(join(folder, 'bundle'), { recursive: true })).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/sharp-linux-x64.*\.node$/),
      expect.stringMatching(/libvips-cpp\.so/),
    ]),
  );
});
