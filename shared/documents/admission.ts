// What is refused before any of a file is read.
import { DogearError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** The content decides the format. These endings only spare the work on a large file that is sure to be refused. */
export const NEVER_A_DOCUMENT = /\.(mp[34]|m4[av]|mov|mkv|avi|webm|wav|flac|ogg|exe|dll|dmg|iso|7z|rar|t?gz|tar)$/i;

export function checkSize(size: number): void {
  if (size === 0) throw new DogearError('empty_file', 'The file is empty.');
  if (size > LIMITS.fileBytes) {
    throw new DogearError('file_too_large', `The file is larger than the limit of ${LIMITS.fileBytes / 1e6} MB.`);
  }
}
