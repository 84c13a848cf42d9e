import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LIMITS } from '../shared/limits.ts';
import { CommandError } from './failure.ts';

export interface LocalFile {
  name: string;
  bytes: Uint8Array;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'No such file.',
  EISDIR: 'This is a folder. Name the files in it.',
  EACCES: 'No permission to read it.',
};

export async function loadFile(path: string): Promise<LocalFile> {
  try {
    if ((await stat(path)).size > LIMITS.fileBytes)
      throw new Error(`The limit is ${LIMITS.fileBytes / 1e6} MB a file.`);
    return { name: basename(path), bytes: await readFile(path) };
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new CommandError('file', `${path}: ${CAUSES[code] ?? message}`);
  }
}
