// Which files the given paths hold, and their bytes. Nothing else in the engine touches them.
import { constants, type Stats } from 'node:fs';
import { lstat, open, readdir, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { checkSize, NEVER_A_DOCUMENT } from '../../shared/documents/admission.ts';
import { DogearError } from '../../shared/errors.ts';

/** The path of a file or a folder, or a file that is in memory already. */
export type Source = string | { name: string; bytes: Uint8Array };

export interface ListedFile {
  uploadId: string;
  filename: string;
  /** Without links. A file in memory has none. */
  path?: string;
  size: number;
  modifiedAt: number;
  /** Tells this file from every other, and from itself once it has changed. */
  stamp: string;
  /** Throws `UnreadableFile` unless the file is still as it was listed. */
  bytes(): Promise<Uint8Array>;
}

export interface Listing {
  /** Oldest first. */
  files: ListedFile[];
  /** What the list lacks, in words for the model. */
  gaps: string[];
}

/** The file system would not give a file's bytes. Unlike a fault in the content, that may pass. */
export class UnreadableFile extends DogearError {
  constructor(message: string) {
    super('not_found', message);
  }
}

/** Every call lists the folders anew, so these bound what a call costs. */
export const MOST_FILES = 5000;
const MOST_FOLDERS = 5000;

/** Hidden files hold keys and settings, and Office marks an open document with a `~$` file. */
const PASSED_OVER = /^(\.|~\$|node_modules$)/;

const CHANGED = 'The file changed while it was being read. Try again.';
const CAUSES: Record<string, string> = {
  ENOENT: 'No such file.',
  EISDIR: 'This is a folder. Name the files in it.',
  EACCES: 'No permission to read it.',
  EPERM: 'No permission to read it.',
};

export function causeOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}

const stampOf = (path: string, { ino, size, mtimeMs, ctimeMs }: Stats) => [path, ino, size, mtimeMs, ctimeMs].join(':');

/** Results name an upload's id in plain sentences too, where it must not pass for markup or for a line of its own. */
const idOf = (path: string) =>
  path
    .split(sep)
    .join('/')
    .replace(/[<>"\p{Cc}]/gu, encodeURIComponent);

async function bytesOf(path: string, listed: Stats): Promise<Uint8Array> {
  checkSize(listed.size);
  try {
    // A pipe that took the file's place would otherwise block for ever.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const isAsListed = async () => stampOf(path, await file.stat()) === stampOf(path, listed);
      // The file or a folder above it may have become a link since it was listed.
      const bytes = (await realpath(path)) === path && (await isAsListed()) ? await file.readFile() : undefined;
      if (bytes && (await isAsListed())) return bytes;
    } finally {
      await file.close();
    }
  } catch (error) {
    throw new UnreadableFile(causeOf(error));
  }
  throw new UnreadableFile(CHANGED);
}

/** Nothing for what is gone, or is no plain file. */
async function fileAt(path: string, name: string): Promise<ListedFile | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  return {
    uploadId: idOf(name),
    filename: basename(name),
    path,
    size: stats.size,
    modifiedAt: stats.mtimeMs,
    stamp: stampOf(path, stats),
    bytes: () => bytesOf(path, stats),
  };
}

function fileInMemory({ name, bytes }: Exclude<Source, string>, index: number): ListedFile {
  return {
    uploadId: idOf(name),
    filename: name,
    size: bytes.length,
    modifiedAt: 0,
    stamp: String(index),
    async bytes() {
      checkSize(bytes.length);
      return bytes;
    },
  };
}

interface Root {
  given: string;
  real: string;
  isFolder: boolean;
}

async function rootOf(path: string): Promise<Root> {
  try {
    const real = await realpath(path);
    return { given: resolve(path), real, isFolder: (await stat(real)).isDirectory() };
  } catch (error) {
    throw new UnreadableFile(`${path}: ${causeOf(error)}`);
  }
}

/** Files of one name get their full paths as ids, and those in memory a number. */
function withUniqueIds(files: readonly ListedFile[]): ListedFile[] {
  const uses = new Map<string, number>();
  for (const { uploadId } of files) uses.set(uploadId, (uses.get(uploadId) ?? 0) + 1);
  return files.map((file, index) => {
    if (uses.get(file.uploadId) === 1) return file;
    return { ...file, uploadId: file.path ? idOf(file.path) : `${index + 1}/${file.uploadId}` };
  });
}

export interface Folders {
  /** The files as they are now. Those at the `wanted` paths are among them even where the list is cut. */
  list(wanted?: readonly string[]): Promise<Listing>;
}

/** A link among the sources is followed now, once. A link inside a folder never is, and `cacheDir` is left out. */
export async function openFolders(sources: readonly Source[], cacheDir: string): Promise<Folders> {
  const roots = await Promise.all(sources.filter((source) => typeof source === 'string').map(rootOf));
  const folders = roots.filter(({ isFolder }) => isFolder);
  const inMemory = sources.filter((source) => typeof source !== 'string').map(fileInMemory);

  /** Names by path. It goes level by level, so that a list that is cut has lost only the deepest files. */
  async function walk(gaps: string[]): Promise<Map<string, string>> {
    const names = new Map(roots.flatMap(({ given, real, isFolder }) => (isFolder ? [] : [[real, basename(given)]])));
    const queue = folders.map(({ real }) => ({ path: real, name: '' }));
    for (const [visited, folder] of queue.entries()) {
      const isLink = (await realpath(folder.path).catch(() => folder.path)) !== folder.path;
      const entries = await readdir(folder.path, { withFileTypes: true }).catch(() => undefined);
      if (!entries || isLink) {
        gaps.push(`The folder ${idOf(folder.name || folder.path)} could not be opened.`);
        continue;
      }
      for (const entry of entries.filter(({ name }) => !PASSED_OVER.test(name))) {
        if (names.size >= MOST_FILES || visited >= MOST_FOLDERS) {
          const advice = 'Others can be read by their exact path, or the user can name a smaller folder.';
          gaps.unshift(`The folder is too large: only ${names.size} files are listed and searched. ${advice}`);
          return names;
        }
        const [path, name] = [join(folder.path, entry.name), join(folder.name, entry.name)];
        if (entry.isDirectory() && path !== cacheDir) queue.push({ path, name });
        if (entry.isFile() && !NEVER_A_DOCUMENT.test(name) && !names.has(path)) names.set(path, name);
      }
    }
    return names;
  }

  /** The path and name of a file that a walk without limits would have come to. */
  async function locate(wanted: string, { real }: Root): Promise<[path: string, name: string] | undefined> {
    const path = resolve(real, wanted);
    const name = relative(real, path);
    // This also turns away "..".
    if (isAbsolute(name) || name.split(sep).some((part) => PASSED_OVER.test(part))) return undefined;
    if (path.startsWith(cacheDir + sep) && !real.startsWith(cacheDir)) return undefined;
    return (await realpath(path).catch(() => undefined)) === path ? [path, name] : undefined;
  }

  return {
    async list(wanted = []) {
      const gaps: string[] = [];
      const names = await walk(gaps);
      for (const found of await Promise.all(wanted.flatMap((name) => folders.map((root) => locate(name, root))))) {
        if (found && !names.has(found[0])) names.set(...found);
      }
      const onDisk = await Promise.all([...names].map(([path, name]) => fileAt(path, name)));
      const files = withUniqueIds([...inMemory, ...onDisk.filter((file) => file !== undefined)]);
      return { files: files.sort((a, b) => a.modifiedAt - b.modifiedAt), gaps };
    },
  };
}
