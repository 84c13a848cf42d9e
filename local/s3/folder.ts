import { randomUUID } from 'node:crypto';
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { S3Error } from './errors.ts';

const KEY_BYTES = 1024;

/** A file system takes names of 255 bytes, so a longer one is cut into pieces. */
const PIECES = /.{1,250}/g;

/** The `x-amz-meta-` headers. */
export type Metadata = Record<string, string>;

interface StoredObject {
  metadata: Metadata;
  size: number;
  body: Readable;
}

/** No name holds a dot, a separator or a capital, so no key leaves the folder, and none collides where case is ignored. */
function encode(segment: string): string {
  const name = segment
    .replace(/[^A-Za-z0-9_-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'))
    .replace(/[A-Z]/g, (capital) => `+${capital.toLowerCase()}`);
  return name.match(PIECES)?.join(`.c${sep}`) ?? '';
}

const decode = (name: string) => decodeURIComponent(name.replace(/\+(.)/g, (_, letter) => letter.toUpperCase()));

/**
 * A bucket's objects as files, each a line of metadata and then the bytes.
 * Folders end in `.d` and objects in `.o`, since `a` and `a/b` may both be keys. A folder that ends in `.c`
 * is a piece of a long name.
 * Changes to the tree are synchronous, so that a write never meets the removal of its empty folder.
 */
export class ObjectFolder {
  readonly #objects: string;
  readonly #partial: string;
  #parts?: ObjectFolder;

  constructor(path: string) {
    this.#objects = join(path, 'objects');
    this.#partial = join(path, 'partial');
    rmSync(this.#partial, { recursive: true, force: true });
    for (const folder of [this.#objects, this.#partial]) mkdirSync(folder, { recursive: true });
  }

  /** For the parts of multipart uploads. */
  get parts(): ObjectFolder {
    this.#parts ??= new ObjectFolder(join(this.#partial, 'parts'));
    return this.#parts;
  }

  /** The object appears whole or not at all. */
  async put(key: string, body: AsyncIterable<Uint8Array>, metadata: Metadata = {}): Promise<void> {
    const [target, partial] = [this.#pathOf(key), join(this.#partial, randomUUID())];
    try {
      const file = createWriteStream(partial, { fd: openSync(partial, 'w') });
      file.write(`${JSON.stringify(metadata)}\n`);
      await pipeline(body, file);
      mkdirSync(dirname(target), { recursive: true });
      renameSync(partial, target);
    } finally {
      rmSync(partial, { force: true });
    }
  }

  async get(key: string): Promise<StoredObject> {
    const file = await open(this.#pathOf(key)).catch((error) => {
      throw error.code === 'ENOENT' ? new S3Error('NoSuchKey', 'The specified key does not exist.') : error;
    });
    const [{ buffer }, { size }] = await Promise.all([file.read({ position: 0 }), file.stat()]);
    const start = buffer.indexOf('\n') + 1;
    const body = file.createReadStream({ start, highWaterMark: 2 ** 20 });
    return { metadata: JSON.parse(buffer.toString('utf8', 0, start)), size: size - start, body };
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
    const keyOf = (path: string) =>
      path
        .replaceAll(`.c${sep}`, '')
        .split(sep)
        .map((name) => decode(name.slice(0, -2)));
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.o'))
      .map((path) => folderKey + keyOf(path).join('/'))
      .filter((key) => key.startsWith(prefix))
      .sort();
  }

  #pathOf(key: string): string {
    if (Buffer.byteLength(key) > KEY_BYTES) throw new S3Error('KeyTooLongError', 'Your key is too long');
    const names = key.split('/').map(encode);
    return join(this.#objects, `${names.join(`.d${sep}`)}.o`);
  }
}
