import { createHash, randomInt } from 'node:crypto';
import { PREFIXES } from './prefixes.ts';

/** Every key starts from one of these, so no request can name another user's data. */
export interface Address {
  /** From `userKeyOf`. */
  user: string;
  conversationId: string;
}

export const sha256Of = (content: Uint8Array | string): string => createHash('sha256').update(content).digest('hex');

export const userKeyOf = (subject: string): string => sha256Of(subject).slice(0, 32);

/** Short, since the model pays for an upload's id on every page and hit. It need only be unique in a conversation. */
export const newUploadId = (): string =>
  `u${randomInt(36 ** 7)
    .toString(36)
    .padStart(7, '0')}`;

/** Bedrock refuses two documents of one name, and the same pages may be read twice. */
export const newDocumentName = ({ uploadId, pages }: { uploadId: string; pages: number[] }): string =>
  `${uploadId} pages ${pages[0]}-${pages.at(-1)} (${randomInt(1e9)})`;

export const userPartition = (user: string): string => `USER#${user}`;
export const conversationPartition = ({ user, conversationId }: Address): string => `CONV#${user}#${conversationId}`;

export const folderOf = (area: keyof typeof PREFIXES, { user, conversationId }: Address): string =>
  `${PREFIXES[area]}${user}/${conversationId}/`;

/** An object that starts a Lambda. Its name is an upload's id, or under `cleanup/` a marker's. */
export interface NamedObject {
  area: string;
  address: Address;
  name: string;
}

export function objectAt(key: string): NamedObject | undefined {
  const [, area, user, conversationId, name] = /^(\w+)\/(\w+)\/([\w-]+)\/(\w+)$/.exec(key) ?? [];
  return area && user && conversationId && name ? { area, address: { user, conversationId }, name } : undefined;
}
