import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

// The first run downloads the models, and a chat model on a CPU takes minutes.
export default defineConfig({
  test: { ...base.test, include: ['test/models/*.test.ts'], exclude: [], maxWorkers: 1, testTimeout: 900_000 },
});
