import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { copyPackages, OCR_PACKAGES, PARSER_PACKAGES, SQL_PACKAGES } from './packages.ts';

export type LambdaName = 'chat' | 'upload-complete' | 'upload-enrich';

/** The checkout with its TypeScript, or dist/ with its JavaScript in an installed package. */
const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const EXTENSION = extname(import.meta.url);

/** Bundled CommonJS code asks for Node's own modules through `require`, which an ES module lacks. */
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

export const sourceFolderOf = (name: LambdaName): string => join(ROOT, 'lambdas', name);

/** Writes all that one Lambda runs into a folder: index.mjs, the entries of its child processes, and their packages. */
export function bundle(name: LambdaName, folder: string): void {
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: {
      index: join(sourceFolderOf(name), `index${EXTENSION}`),
      child: join(ROOT, 'shared/documents/pool', `child${EXTENSION}`),
      ...(name === 'chat' && { 'sql-child': join(ROOT, 'shared/reading/sql', `sql-child${EXTENSION}`) }),
    },
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    // No splitting: with it, esbuild loses the named exports of a CommonJS package that is imported on demand.
    format: 'esm',
    platform: 'node',
    target: 'node24',
    // Only the ES builds of the AWS SDK can be trimmed to the calls that we make.
    mainFields: ['module', 'main'],
    external: [...PARSER_PACKAGES, ...OCR_PACKAGES, ...SQL_PACKAGES],
    banner: { js: REQUIRE },
    // Names and lines are kept, so that a logged stack can be read.
    minifySyntax: true,
    logLevel: 'error',
  });
  copyPackages(name === 'upload-enrich' ? [...PARSER_PACKAGES, ...OCR_PACKAGES] : PARSER_PACKAGES, folder);
  if (name === 'chat') copyPackages(SQL_PACKAGES, folder);
}
