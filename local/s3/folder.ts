import { randomUUID } from 'node:crypto';
import {
  close,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { S3Error } from './errors.ts';

const KEY_BYTES = 1024;
const CHUNK_BYTES = 4 * 2 ** 20;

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

async function writeChunks(path: string, start: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const file = openSync(path, 'w');
  try {
    writeFileSync(file, start);
    for await (const chunk of chunks) {
      writeFileSync(file, chunk);
      // Chunks that come from another object are all at hand, and would keep every request waiting.
      await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

/**
 * A bucket's objects as files, each a line of metadata and then the bytes.
 * Folders end in `.d` and objects in `.o`, since `a` and `a/b` may both be keys. A folder that ends in `.c`
 * is a piece of a long name.
 * Changes to the tree are synchronous, so that a write never meets the removal of its empty folder. So is the reading
 * and writing of each chunk, which takes less time than a trip through the thread pool.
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
      await writeChunks(partial, `${JSON.stringify(metadata)}\n`, body);
      mkdirSync(dirname(target), { recursive: true });
      renameSync(partial, target);
    } finally {
      rmSync(partial, { force: true });
    }
  }

  get(key: string): StoredObject {
    const path = this.#pathOf(key);
    if (!existsSync(path)) throw new S3Error('NoSuchKey', 'The specified key does not exist.');
    const file = openSync(path, 'r');
    let left = fstatSync(file).size;
    function nextChunk(): Buffer | null {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(file, chunk);
      left -= length;
      return length > 0 ? chunk.subarray(0, length) : null;
    }
    const first = nextChunk() ?? Buffer.alloc(0);
    const start = first.indexOf('\n') + 1;
    const body = new Readable({
      read: () => body.push(nextChunk()),
      destroy: (error, done) => close(file, () => done(error)),
    });
    const size = first.length - start + left;
    body.push(first.subarray(start));
    return { metadata: JSON.parse(first.toString('utf8', 0, start)), size, body };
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
