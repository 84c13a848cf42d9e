import { defineConfig } from 'vitest/config';
import unit from '../../vitest.config.ts';

const common = { ...unit.test, exclude: [], maxWorkers: 1, testTimeout: 180_000, hookTimeout: 180_000 };

/** The storage tests of `npm test`, unchanged, against another implementation. */
const storageOn = (name: string) => ({
  test: {
    ...common,
    name,
    include: ['test/shared/store/*.test.ts'],
    env: { TEST_STORAGE: name },
    setupFiles: ['test/support/setup.ts', 'test/aws/support/use-storage.ts'],
  },
});

export default defineConfig({
  test: {
    globalSetup: ['test/aws/support/global-setup.ts'],
    projects: [
      storageOn('moto'),
      storageOn('seaweedfs'),
      { test: { ...common, name: 'deployment', include: ['test/aws/*.test.ts'] } },
    ],
  },
});
