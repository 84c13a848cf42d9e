import { defineConfig } from 'vitest/config';
import unit from '../../vitest.config.ts';

export default defineConfig({
  test: {
    ...unit.test,
    include: ['test/web/*.test.ts'],
    exclude: [],
    globalSetup: 'test/web/support/build-page.ts',
    // All files share one browser and one stack.
    maxWorkers: 1,
    isolate: false,
    expect: { poll: { timeout: 20_000 } },
    testTimeout: 120_000,
  },
});
