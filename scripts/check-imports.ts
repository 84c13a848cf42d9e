// Holds the source to its layers. `npm run lint` runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';

/** A file may import from its own layer and from those above it. It belongs to the longest prefix of its path. */
const LAYERS = [
  'shared/',
  'shared/text/',
  'shared/documents/',
  'shared/reading/',
  'shared/model/',
  'shared/application.ts',
  'shared/ledger/',
  'shared/conversation/',
  'shared/tools/',
  'shared/store/',
  'shared/services.ts',
  'shared/billing/',
  'shared/ingest/',
  'shared/context/',
  'shared/chat/',
  'shared/http/',
  'client/',
  'lambdas/',
  'local/',
  'lib/',
  'cli/',
  'bin/',
];

/** Within `shared/`, only these may import a package whose name starts so. */
const PACKAGE_OWNERS: Record<string, string[]> = {
  // It must first be kept from probing metadata addresses.
  'aws-embedded-metrics': ['shared/ledger/emf-library.ts'],
  '@aws-sdk/': [
    'shared/model/',
    'shared/store/',
    'shared/services.ts',
    'shared/ingest/create-upload.ts',
    // These two take other backends' Converse messages.
    'shared/context/rehydrate.ts',
    'shared/http/converse-history.ts',
  ],
};

const IMPORT = /(?:\bfrom |\bimport\(?\s?)'([^']+)'/g;

function layerOf(path: string): number {
  const [longest = ''] = LAYERS.filter((prefix) => path.startsWith(prefix)).sort((a, b) => b.length - a.length);
  // A new folder of `shared/` must be given its place.
  return longest === 'shared/' && dirname(path) !== 'shared' ? Number.NaN : LAYERS.indexOf(longest);
}

function isAllowed(file: string, imported: string): boolean {
  if (imported.startsWith('.')) {
    const layer = layerOf(join(dirname(file), imported));
    return imported.endsWith('/package.json') || (layer >= 0 && layer <= layerOf(file));
  }
  const owners = Object.entries(PACKAGE_OWNERS).find(([name]) => imported.startsWith(name))?.[1];
  const isFree = imported.startsWith('@aws-sdk/') && !file.startsWith('shared/');
  return isFree || (owners?.some((owner) => file.startsWith(owner)) ?? true);
}

const folders = LAYERS.filter((prefix) => /^\w+\/$/.test(prefix));
const files = folders.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => folder + name.replaceAll('\\', '/')),
);
for (const file of files) {
  for (const [, imported = ''] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    if (isAllowed(file, imported)) continue;
    console.error(`${file} may not import ${imported}. The layers are listed in scripts/check-imports.ts.`);
    process.exitCode = 1;
  }
}
