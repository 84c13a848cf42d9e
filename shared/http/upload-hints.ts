// What a request says of a file's text: the sender's language, and perhaps the encoding.
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import { z } from 'zod';

export const encodingSchema = z
  .string()
  .max(40)
  .regex(/^[\w:.-]+$/, 'expected a name such as windows-1252')
  .toLowerCase()
  // The library is loaded only for the rare request that names an encoding.
  .refine(async (name) => (await import('iconv-lite')).default.encodingExists(name), 'not a known encoding')
  .describe('The encoding of a text file, such as `windows-1252`. Left out, the bytes and `Accept-Language` decide.');

/** The language that the sender prefers, with its script where it names one. */
export function languageOf(c: Context): string | undefined {
  const preferred = accepts(c, {
    header: 'Accept-Language',
    supports: [],
    default: '',
    match: (offers) => offers.toSorted((a, b) => b.q - a.q)[0]?.type ?? '',
  });
  return /^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2})?\b/i.exec(preferred)?.[0];
}
