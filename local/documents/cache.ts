// Parsed files on disk. An entry is written whole and then renamed, so any number of processes can share the folder.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, realpath, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { sha256Of } from '../../shared/store/keys.ts';
import { createPrivateFolder } from '../private-folder.ts';

export interface Cache<Value> {
  /** Without links. */
  readonly folder: string;
  get(key: unknown): Promise<Value | undefined>;
  /** An entry that cannot be written only costs a later process a parse, so this never throws. */
  set(key: unknown, value: Value): Promise<void>;
}

/** Entries of files that have changed, and those of other versions, would otherwise stay for ever. */
const KEPT_UNUSED_MS = 30 * 24 * 3600 * 1000;

/** An entry, or one that its writer did not finish. */
const ENTRY_NAME = /^[\da-f]{64}(\.[\da-f-]{36})?$/;

export const defaultCacheDir = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dogear');

/** Keys are JSON. Each version has entries of its own, since a later one may read more out of the same bytes. */
export async function openCache<Value>(cacheDir: string, version: string): Promise<Cache<Value>> {
  createPrivateFolder(cacheDir);
  const folder = join(await realpath(cacheDir), 'parsed');
  const pathOf = (key: unknown) => join(folder, sha256Of(JSON.stringify([version, key])));

  async function removeUnused(): Promise<void> {
    for (const name of (await readdir(folder)).filter((name) => ENTRY_NAME.test(name))) {
      const path = join(folder, name);
      if (Date.now() - (await stat(path)).mtimeMs > KEPT_UNUSED_MS) await rm(path, { force: true });
    }
  }
  let tidied: Promise<void> | undefined;

  return {
    folder,

    async get(key) {
      const path = pathOf(key);
      try {
        const value = deserialize(await readFile(path));
        await utimes(path, new Date(), new Date()).catch(() => {});
        return value;
      } catch {
        // An entry that a crash has cut short is as good as none.
        return undefined;
      }
    },

    async set(key, value) {
      const draft = `${pathOf(key)}.${randomUUID()}`;
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        await writeFile(draft, serialize(value));
        await rename(draft, pathOf(key));
        tidied ??= removeUnused();
        await tidied;
      } catch {
        await rm(draft, { force: true }).catch(() => {});
      }
    },
  };
}
