import { resolve } from 'node:path';
import pMap from 'p-map';
import { ApiError, type Client, type Library, type LibraryView, type Upload } from '../client/index.ts';
import { hintsOf } from '../local/documents/engine.ts';
import { type ListedFile, openFolders } from '../local/documents/files.ts';
import type { Hints } from '../shared/documents/types.ts';
import { DogearError } from '../shared/errors.ts';
import { LIMITS } from '../shared/limits.ts';
import { sha256Of } from '../shared/store/keys.ts';
import { CommandError } from './failure.ts';
import type { CommandFlags } from './options.ts';
import { startCount } from './progress.ts';
import { inSession } from './session.ts';
import { oneLine, print, printJson, remark } from './terminal.ts';

const countColumn = (count: number, noun: string, width: number) =>
  `${String(count).padStart(width)} ${noun}${count === 1 ? ' ' : 's'}`;

const FILES_AT_ONCE = 4;

/** The library with this id or name. Where several have the name, the user's own is meant. */
async function lookUp(client: Client, name: string): Promise<LibraryView | undefined> {
  const named = (await client.listLibraries()).filter((library) => library.id === name || library.name === name);
  const own = named.filter(({ role }) => role === 'owner');
  const [library, ...others] = own.length > 0 ? own : named;
  if (others.length === 0) return library;
  throw new CommandError(
    'usage',
    `Several libraries are called ${name}. Give the id that "dogear library list" shows.`,
  );
}

export async function libraryNamed(client: Client, name: string): Promise<LibraryView> {
  const library = await lookUp(client, name);
  if (library) return library;
  throw new CommandError('usage', `There is no library ${name}. "dogear library list" shows those that there are.`);
}

interface AddFlags extends CommandFlags {
  readers?: string[];
  replace?: boolean;
}

interface Added {
  file: string;
  outcome: 'added' | 'replaced' | 'unchanged' | 'refused';
  reason?: string;
}

async function filesUnder(paths: string[], { data }: AddFlags): Promise<ListedFile[]> {
  const { files, gaps } = await openFolders(paths, resolve(data)).then(
    (folders) => folders.list(),
    (error) => Promise.reject(new CommandError('file', error.message)),
  );
  if (files.length === 0) throw new CommandError('file', 'There is no file to add.');
  if (files.length > LIMITS.filesPerConversation) {
    const most = `A library holds at most ${LIMITS.filesPerConversation} files`;
    throw new CommandError('file', `${most}, and there are ${files.length}. Name smaller folders.`);
  }
  gaps.forEach(remark);
  return files;
}

/** A file's name in the library is its path below the folder, so that two of one name can be told apart. */
async function addFile(
  library: Library,
  file: ListedFile,
  known: readonly Upload[],
  hints: Hints,
  replace = false,
): Promise<Added> {
  const name = file.uploadId;
  const earlier = known.filter(({ filename }) => filename === name);
  const ready = earlier.filter(({ status }) => status === 'ready');
  let uploadId: string | undefined;
  try {
    const bytes = await file.bytes();
    const sha256 = sha256Of(bytes);
    const same = ready.findLast((upload) => upload.sha256 === sha256);
    if (ready.length > 0 && !same && !replace) {
      return { file: name, outcome: 'refused', reason: 'The library has another version. Use --replace.' };
    }
    if (!same) {
      const form = await library.startUpload(name, bytes.length, hints);
      ({ uploadId } = form);
      await library.postFile(form, bytes);
      // A stack in this process ends with the command, and would leave OCR and the vectors undone.
      await library.waitForUpload(uploadId, { until: ({ enriched }) => enriched });
    }
    const outdated = earlier.filter((upload) => upload !== same && (replace || upload.status !== 'ready'));
    for (const upload of outdated) await library.deleteUpload(upload.uploadId);
    return { file: name, outcome: same ? 'unchanged' : ready.length > 0 ? 'replaced' : 'added' };
  } catch (error) {
    const isRefusal =
      error instanceof DogearError || (error instanceof ApiError && [undefined, 400, 413, 415].includes(error.status));
    if (!isRefusal) throw error;
    // A file that failed would hold one of the library's places.
    if (uploadId) await library.deleteUpload(uploadId);
    const needsRoom = ready.length > 0 && ['too_many_files', 'library_full'].includes(error.code);
    const advice = needsRoom ? ' To make room, remove its old version with "dogear library delete".' : '';
    return { file: name, outcome: 'refused', reason: error.message + advice };
  }
}

/** One file that is refused does not stop the others, and running the command again adds only what is missing. */
export async function add(name: string, paths: string[], flags: AddFlags): Promise<void> {
  const { readers, replace } = flags;
  const [files, hints] = await Promise.all([filesUnder(paths, flags), hintsOf({ encoding: flags.encoding })]);
  await inSession(flags, [], async ({ client }) => {
    const found = await lookUp(client, name);
    const library = client.library((found ?? (await client.createLibrary({ name, readers }))).id);
    if (found && readers) await library.update({ readers });
    const known = await library.listUploads();

    const progress = startCount(files.length);
    const addOne = (file: ListedFile) => addFile(library, file, known, hints, replace).finally(progress.step);
    const results = await pMap(files, addOne, { concurrency: FILES_AT_ONCE }).finally(progress.stop);

    const lines = results.map(({ file, outcome, reason }) =>
      oneLine(`${outcome.padEnd(9)}  ${file}${reason ? `: ${reason}` : ''}`),
    );
    if (!flags.json) print([...lines, `Library ${library.id}`].join('\n'));
    const refused = results.flatMap(({ file, outcome }) => (outcome === 'refused' ? file : []));
    if (refused.length > 0)
      throw new CommandError('file', `${refused.length} of ${files.length} files were refused: ${refused.join(', ')}`);
    if (flags.json) printJson({ library: library.id, files: results });
  });
}

export async function list(name: string | undefined, flags: CommandFlags): Promise<void> {
  await inSession(flags, [], async ({ client }) => {
    if (name === undefined) {
      const libraries = await client.listLibraries();
      if (flags.json) return printJson({ libraries });
      for (const { id, role, files, name } of libraries)
        print(`${id}  ${role.padEnd(6)}  ${countColumn(files, 'file', 3)}  ${name}`);
      return;
    }
    const uploads = await client.library((await libraryNamed(client, name)).id).listUploads();
    if (flags.json) return printJson({ uploads });
    for (const { uploadId, status, pages = 0, filename } of uploads) {
      print(`${uploadId}  ${status.padEnd(10)}  ${countColumn(pages, 'page', 5)}  ${filename}`);
    }
  });
}

export async function remove(name: string, files: string[], flags: CommandFlags & { all?: boolean }): Promise<void> {
  if (files.length > 0 === Boolean(flags.all))
    throw new CommandError('usage', 'Name the files to delete, or give --all.');
  await inSession(flags, [], async ({ client }) => {
    const library = client.library((await libraryNamed(client, name)).id);
    const uploads = await library.listUploads();
    const named = (file: string) => uploads.filter(({ uploadId, filename }) => file === uploadId || file === filename);
    const unknown = files.find((file) => named(file).length === 0);
    if (unknown) throw new CommandError('file', `${name} has no file ${unknown}.`);
    const deleted = flags.all ? uploads : files.flatMap(named);
    if (flags.all) await library.delete();
    else for (const { uploadId } of deleted) await library.deleteUpload(uploadId);
    if (flags.json) printJson({ deleted: deleted.map(({ filename }) => filename) });
  });
}
