import { openZip } from '../container.ts';
import { copyProtected } from '../refusals.ts';
import type { Prepared } from './prepared.ts';

/** Fonts are often encrypted in a book that anyone can read, so only its chapters count. */
const ENCRYPTED_CHAPTER = /CipherReference[^>]*\.(?:x?html?|xml)["']/i;
const RAISED_FIGURE = /<sup\b[^>]{0,200}>(?=[-−+]?\d)/g;

export function prepareEpub(bytes: Uint8Array): Prepared {
  const zip = openZip(bytes);
  if (ENCRYPTED_CHAPTER.test(zip.text('META-INF/encryption.xml') ?? '')) throw copyProtected();
  const chapters = zip.names.filter((name) => /\.x?html?$/i.test(name) && zip.text(name)?.includes('<sup'));
  const marked = chapters.map((name) => [name, zip.text(name)?.replace(RAISED_FIGURE, '$&^')]);
  return { bytes: zip.saveWith(Object.fromEntries(marked)) };
}
