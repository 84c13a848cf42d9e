// Packages that travel whole. Most find WASM, binaries or data beside their own files. SheetJS would slow the start of
// every parser, and libheif is under the LGPL, which asks that it stay replaceable.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

export const PARSER_PACKAGES = ['@embedpdf/pdfium', 'sharp', '@firecrawl/anydoc-wasm', 'heic-decode', '@e965/xlsx'];
export const OCR_PACKAGES = ['tesseract-wasm'];
export const SQL_PACKAGES = ['@duckdb/node-bindings'];

/** The packages in which a package has its binaries for Lambda. */
const BINARIES: Record<string, string[]> = {
  sharp: ['@img/sharp-linux-x64', '@img/sharp-libvips-linux-x64'],
  '@duckdb/node-bindings': ['@duckdb/node-bindings-linux-x64'],
};

/** Types, source maps and browser builds. */
const UNUSED = /\.(d\.[cm]?ts|map|browser\.js|min\.js|extendscript\.js)$|^node_modules$/;

interface Manifest {
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

const manifestIn = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Not `require.resolve`, since a package need not export its manifest. */
function find(name: string, from: string): string | undefined {
  const candidates = createRequire(from).resolve.paths(`${name}/package.json`) ?? [];
  const folder = candidates.map((modules) => join(modules, name)).find(existsSync);
  return folder && realpathSync(folder);
}

/** Each dependency goes inside the package that needs it, so that no two versions can meet. */
function copyPackage(name: string, from: string, into: string): string {
  const source = find(name, from);
  if (!source) throw new Error(`The Lambdas need ${name}, which is not installed.`);
  const target = join(into, 'node_modules', name);
  cpSync(source, target, { recursive: true, filter: (path) => !UNUSED.test(basename(path)) });
  for (const dependency of Object.keys(manifestIn(source).dependencies ?? {})) {
    copyPackage(dependency, join(source, 'package.json'), target);
  }
  return source;
}

export function copyPackages(names: string[], into: string): void {
  for (const name of names) {
    const source = copyPackage(name, import.meta.url, into);
    copyBinaries(name, source, into);
  }
}

/** npm installs only the binaries of the machine it runs on. Anywhere but on Linux x64, Lambda's are fetched. */
export function copyBinaries(owner: string, source: string, into: string): void {
  const binaries = BINARIES[owner] ?? [];
  const copyFrom = (folder: string) => {
    for (const name of binaries) copyPackage(name, join(folder, 'package.json'), into);
  };
  if (binaries.every((name) => find(name, join(source, 'package.json')))) {
    copyFrom(source);
    return;
  }
  const versions = manifestIn(source).optionalDependencies ?? {};
  const wanted = binaries.map((name) => `${name}@${versions[name]}`).join(' ');
  const scratch = mkdtempSync(join(tmpdir(), 'dogear-binaries-'));
  try {
    // Without --force, npm refuses a package that is made for another platform.
    const options = '--force --prefix . --no-save --ignore-scripts --prefer-offline --no-audit --no-fund';
    execSync(`npm install ${options} ${wanted}`, { cwd: scratch, stdio: 'pipe' });
    copyFrom(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
