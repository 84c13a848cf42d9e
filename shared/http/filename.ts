import { z } from 'zod';

export const LONGEST_FILENAME = 255;

/** Control characters and half surrogate pairs would break a header, a prompt or a terminal. */
export const cleanFilename = (name: string): string => name.toWellFormed().replace(/\p{Cc}/gu, ' ');

/** Of a library or a conversation. */
export const nameSchema = z.string().overwrite(cleanFilename).trim().min(1, 'expected a name').max(100);

export const filenameSchema = z.string().max(LONGEST_FILENAME).regex(/\S/, 'expected a name').overwrite(cleanFilename);
