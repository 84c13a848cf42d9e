import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { hintsOf } from '../local/documents/engine.ts';
import { causeOf } from '../local/documents/files.ts';
import type { Hints } from '../shared/documents/types.ts';
import { LIMITS } from '../shared/limits.ts';
import { CommandError } from './failure.ts';

export interface LocalFile {
  name: string;
  bytes: Uint8Array;
  hints: Hints;
}

export async function loadFile(path: string, { encoding }: Hints = {}): Promise<LocalFile> {
  const hints = await hintsOf({ encoding });
  try {
    if ((await stat(path)).size > LIMITS.fileBytes)
      throw new Error(`The limit is ${LIMITS.fileBytes / 1e6} MB a file.`);
    return { name: basename(path), bytes: await readFile(path), hints };
  } catch (error) {
    throw new CommandError('file', `${path}: ${causeOf(error)}`);
  }
}
