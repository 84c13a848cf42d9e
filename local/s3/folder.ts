import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { S3Error } from './errors.ts';

const NAME_BYTES = 250;

/** No name holds a dot, a separator or a capital, so no key leaves the folder, and none collides where case is ignored. */
function encode(segment: string): string {
  const name = segment
    .replace(/[^A-Za-z0-9_-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'))
    .replace(/[A-Z]/g, (capital) => `+${capital.toLowerCase()}`);
  if (name.length > NAME_BYTES) throw new S3Error('KeyTooLongError', 'Your key is too long');
  return name;
}

const decode = (name: string) => decodeURIComponent(name.replace(/\+(.)/g, (_, letter) => letter.toUpperCase()));

/**
 * A bucket's objects as files. Folders end in `.d` and objects in `.o`, since `a` and `a/b` may both be keys.
 * Changes to the tree are synchronous, so that a write never meets the removal of its empty folder.
 */
export class ObjectFolder {
  readonly #objects: string;
  readonly #partial: string;

  constructor(path: string) {
    this.#objects = join(path, 'objects');
    this.#partial = join(path, 'partial');
    rmSync(this.#partial, { recursive: true, force: true });
    for (const folder of [this.#objects, this.#partial]) mkdirSync(folder, { recursive: true });
  }

  /** The object appears whole or not at all. */
  async put(key: string, body: AsyncIterable<Uint8Array>): Promise<void> {
    const [target, partial] = [this.#pathOf(key), join(this.#partial, randomUUID())];
    try {
      await pipeline(body, createWriteStream(partial));
      mkdirSync(dirname(target), { recursive: true });
      renameSync(partial, target);
    } finally {
      rmSync(partial, { force: true });
    }
  }

  open(key: string): Promise<FileHandle> {
    return open(this.#pathOf(key)).catch((error) => {
      throw error.code === 'ENOENT' ? new S3Error('NoSuchKey', 'The specified key does not exist.') : error;
    });
  }

  delete(key: string): void {
    const path = this.#pathOf(key);
    if (!existsSync(path)) return;
    rmSync(path);
    for (let folder = dirname(path); folder !== this.#objects; folder = dirname(folder)) {
      if (readdirSync(folder).length > 0) break;
      rmdirSync(folder);
    }
  }

  /** In ascending order. */
  keys(prefix: string): string[] {
    const folderKey = prefix.slice(0, prefix.lastIndexOf('/') + 1);
    const folder = dirname(this.#pathOf(folderKey));
    if (!existsSync(folder)) return [];
    const keyOf = (path: string) => path.split(sep).map((name) => decode(name.slice(0, -2)));
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.o'))
      .map((path) => folderKey + keyOf(path).join('/'))
      .filter((key) => key.startsWith(prefix))
      .sort();
  }

  #pathOf(key: string): string {
    const names = key.split('/').map(encode);
    return join(this.#objects, `${names.join(`.d${sep}`)}.o`);
  }
}
