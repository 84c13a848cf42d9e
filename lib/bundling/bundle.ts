import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, buildSync } from 'esbuild';
import { copyOcrModels } from './ocr-models.ts';
import { copyPackages, OCR_PACKAGES, PARSER_PACKAGES, SQL_PACKAGES } from './packages.ts';

export type LambdaName = 'chat' | 'upload-complete' | 'upload-enrich';

/** The checkout with its TypeScript, or dist/ with its JavaScript in an installed package. */
const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const EXTENSION = extname(import.meta.url);

/** Bundled CommonJS code asks for Node's own modules through `require`, which an ES module lacks. */
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

/** What the application's bundle is called, without its ending. */
export const APP_BUNDLE = 'app';

export const sourceFolderOf = (name: LambdaName): string => join(ROOT, 'lambdas', name);

export const sourceFile = (path: string): string => join(ROOT, path + EXTENSION);

const OPTIONS: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node24',
  // Only the ES builds of the AWS SDK can be trimmed to the calls that we make.
  mainFields: ['module', 'main'],
  banner: { js: REQUIRE },
  // Names and lines are kept, so that a logged stack can be read.
  minifySyntax: true,
  logLevel: 'error',
};

/** Bundles some code as the Lambdas' is, for the Node that runs the synthesis. */
export function bundleScript(contents: string, outfile: string): void {
  buildSync({ ...OPTIONS, target: `node${process.versions.node}`, stdin: { contents, resolveDir: ROOT }, outfile });
}

/**
 * Writes all that one Lambda runs into a folder: index.mjs and its chunks, the entries of its child processes,
 * their packages, and the application module `app` if there is one.
 */
export function bundle(name: LambdaName, folder: string, app?: string): void {
  const options = {
    ...OPTIONS,
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    external: [...PARSER_PACKAGES, ...OCR_PACKAGES, ...SQL_PACKAGES],
  };
  // Split, a handler starts without reading what it imports on demand. A CommonJS package that is imported so then has
  // only its default export, which the parsers' libraries and an application cannot be expected to allow for.
  buildSync({ ...options, entryPoints: { index: sourceFile(`lambdas/${name}/index`) }, splitting: true });
  buildSync({
    ...options,
    entryPoints: {
      child: sourceFile('shared/documents/pool/child'),
      ...(name === 'chat' && { 'sql-child': sourceFile('shared/reading/sql/sql-child') }),
      ...(app && { [APP_BUNDLE]: resolve(app) }),
    },
  });
  copyPackages(name === 'upload-enrich' ? [...PARSER_PACKAGES, ...OCR_PACKAGES] : PARSER_PACKAGES, folder);
  if (name === 'upload-enrich') copyOcrModels(folder);
  if (name === 'chat') copyPackages(SQL_PACKAGES, folder);
}
