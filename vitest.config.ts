import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/aws/**', 'test/web/**', 'test/package/**', 'test/models/**'],
    setupFiles: ['test/support/setup.ts'],
    // Parser processes inherit these arguments, and they too run from TypeScript source.
    execArgv: ['--import', 'tsx'],
    maxWorkers: 2,
    // Loading the product and starting its parsers anew for each file would add over half to the time.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
