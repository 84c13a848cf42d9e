import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createParsers } from '../../../shared/documents/pool/parsers.ts';

export function save(folder, files) {
  for (const [name, content] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const textOf = ({ content }) => content.map(({ text }) => text ?? '').join('\n');

/** One process for a whole test file, since starting one from source takes a second. It lists the files that it parses. */
export function sharedParsers() {
  const real = createParsers({ processes: 1 });
  const parsed: string[] = [];
  const parse = (bytes, name, ...rest) => {
    parsed.push(name);
    return real.parse(bytes, name, ...rest);
  };
  return { parsers: { ...real, parse, close: async () => {} }, parsed, close: real.close };
}
