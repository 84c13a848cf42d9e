// Who may read a library, and how its files come to stand beside a conversation's own uploads.
import type { NamedLibrary } from '../context/types.ts';
import type { Services } from '../services.ts';
import { type Head, isLive } from '../store/head.ts';
import { userKeyOf } from '../store/keys.ts';
import { EVERYONE } from '../store/libraries.ts';
import type { ConversationStore } from '../store/store.ts';
import { liveUploads, type Upload, type Uploads } from '../store/uploads.ts';
import type { Caller } from '../tools/tool.ts';
import type { TurnContext } from './types.ts';

export type Role = 'owner' | 'reader';

/** An issuer may give a single group as a string. */
export const groupsOf = ({ settings }: Services, { claims }: Caller): string[] =>
  [claims[settings.JWT_GROUPS_CLAIM]].flat().filter((group) => typeof group === 'string');

export interface ReadableLibrary {
  id: string;
  store: ConversationStore;
  head: Head;
  role: Role;
}

/** The one place where the right to a library is decided. Nothing where there is no such library, or no right to it. */
export async function findLibrary(
  services: Services,
  caller: Caller,
  id: string,
): Promise<ReadableLibrary | undefined> {
  const store = services.store.library(id);
  const head = await store?.head.get();
  if (!store || !head || !isLive(head)) return undefined;
  if (store.address.user === userKeyOf(caller.id)) return { id, store, head, role: 'owner' };
  const isReader = [EVERYONE, ...groupsOf(services, caller)].some((group) => head.readers?.includes(group));
  return isReader ? { id, store, head, role: 'reader' } : undefined;
}

export const libraryIdsOf = ({ defaultLibraryIds }: Services, { libraryIds }: Head): readonly string[] =>
  libraryIds ?? defaultLibraryIds;

export interface OpenLibrary extends NamedLibrary {
  files: Upload[];
}

/** Those of these libraries that the caller may read now. Their rows are fetched beside their heads, to save a round trip. */
export async function openLibraries(
  services: Services,
  caller: Caller,
  ids: readonly string[],
): Promise<OpenLibrary[]> {
  async function open(id: string): Promise<OpenLibrary[]> {
    const [found, rows] = await Promise.all([
      findLibrary(services, caller, id),
      services.store.library(id)?.uploads.all(),
    ]);
    if (!found || !rows) return [];
    return [{ id, name: found.head.name ?? '', files: liveUploads(rows).map((row) => ({ ...row, libraryId: id })) }];
  }
  return (await Promise.all(ids.map(open))).flat();
}

/** The conversation's own uploads come last, since whatever must choose among many files takes the last first. */
export const withLibraries = (own: Uploads, libraries: readonly OpenLibrary[]): Uploads =>
  new Map([...libraries.flatMap(({ files }) => files.map((row) => [row.uploadId, row] as const)), ...own]);

/** All that a turn can read at this moment. The right to each library is checked anew. */
export async function uploadsInReach({
  conversation,
  libraries,
}: Pick<TurnContext, 'conversation' | 'libraries'>): Promise<Uploads> {
  const [own, open = []] = await Promise.all([conversation.uploads.all(), libraries?.()]);
  return withLibraries(own, open);
}
