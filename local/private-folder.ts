import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A folder for what users' documents hold. If it is new, only its owner can open it, and git passes it over. */
export function createPrivateFolder(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`${path} is a file, not a folder.`);
  const isNew = mkdirSync(path, { recursive: true, mode: 0o700 }) !== undefined;
  if (isNew) writeFileSync(join(path, '.gitignore'), '*\n');
}
