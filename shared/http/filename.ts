import { z } from 'zod';

export const LONGEST_FILENAME = 255;

/** Control characters and half surrogate pairs would break a header, a prompt or a terminal. */
export const cleanFilename = (name: string): string => name.toWellFormed().replace(/\p{Cc}/gu, ' ');

export const filenameSchema = z.string().max(LONGEST_FILENAME).regex(/\S/, 'expected a name').overwrite(cleanFilename);
