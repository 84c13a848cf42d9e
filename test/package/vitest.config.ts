import { defineConfig } from 'vitest/config';
import unit from '../../vitest.config.ts';

export default defineConfig({
  test: { ...unit.test, include: ['test/package/*.test.ts'], exclude: [], testTimeout: 180_000, hookTimeout: 900_000 },
});
