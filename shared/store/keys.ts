import { createHash, randomBytes, randomInt } from 'node:crypto';
import { LIBRARY_ID } from '../library-id.ts';
import { PREFIXES } from './prefixes.ts';

/**
 * Every key starts from one of these. A library is stored as a conversation of its owner's that has no turns, so the
 * two share all the code of uploads. Its `conversationId` has a dot, which the id of no conversation can have.
 */
export interface Address {
  /** From `userKeyOf`. */
  user: string;
  conversationId: string;
}

export const sha256Of = (content: Uint8Array | string): string => createHash('sha256').update(content).digest('hex');

export const userKeyOf = (subject: string): string => sha256Of(subject).slice(0, 32);

const LIBRARY = 'library.';

export const isLibrary = ({ conversationId }: Address): boolean => conversationId.startsWith(LIBRARY);

export const newLibraryAddress = (user: string): Address => ({
  user,
  conversationId: LIBRARY + randomBytes(6).toString('hex'),
});

/** The id names its owner, so a reader finds the library with no directory. Knowing an id gives no right to it. */
export function addressOfLibrary(id: string): Address | undefined {
  const [, user, name] = LIBRARY_ID.exec(id) ?? [];
  return user ? { user, conversationId: LIBRARY + name } : undefined;
}

export const libraryIdOf = ({ user, conversationId }: Address): string =>
  `${user}-${conversationId.slice(LIBRARY.length)}`;

/** Stands for all that a user has, in the key of a deletion's marker. */
export const EVERYTHING = 'user.all';

const randomDigits = (length: number) =>
  randomInt(36 ** length)
    .toString(36)
    .padStart(length, '0');

/**
 * Short, since the model pays for an upload's id on every page and hit. A conversation's need only be unique there.
 * A library's is met in any conversation, so it is longer, and can be told by its form.
 */
export const newUploadId = (address?: Address): string =>
  address && isLibrary(address) ? `k${randomDigits(9)}` : `u${randomDigits(7)}`;

export const isLibraryFile = (uploadId: string): boolean => /^k[\da-z]{9}$/.test(uploadId);

/** Bedrock refuses two documents of one name, and the same pages may be read twice. */
export const newDocumentName = ({ uploadId, pages }: { uploadId: string; pages: number[] }): string =>
  `${uploadId} pages ${pages[0]}-${pages.at(-1)} (${randomInt(1e9)})`;

export const userPartition = (user: string): string => `USER#${user}`;
export const conversationPartition = ({ user, conversationId }: Address): string => `CONV#${user}#${conversationId}`;

export const folderOf = (area: 'incoming' | 'enrich' | 'cleanup' | 'data', address: Address): string =>
  `${PREFIXES[area === 'data' && isLibrary(address) ? 'libraries' : area]}${address.user}/${address.conversationId}/`;

/** An object that starts a Lambda. Its name is an upload's id, or under `cleanup/` a marker's. */
export interface NamedObject {
  area: string;
  address: Address;
  name: string;
}

export function objectAt(key: string): NamedObject | undefined {
  const [, area, user, conversationId, name] = /^(\w+)\/(\w+)\/([\w.-]+)\/(\w+)$/.exec(key) ?? [];
  return area && user && conversationId && name ? { area, address: { user, conversationId }, name } : undefined;
}
