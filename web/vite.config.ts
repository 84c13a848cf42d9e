import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The page comes over loopback, where a large script costs next to nothing.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      // Libraries say "use client" for the sake of server components, and the page has none.
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
    },
  },
});
