import useSWR from 'swr';
import type { LibraryView } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { ignoreNotFound } from '../api/failure.ts';
import type { FileInReach } from '../chat/scope.ts';
import type { TurnsView } from '../chat/use-turns.ts';

export const useLibraries = () => useSWR('libraries', client.listLibraries);

/** What a conversation has until it picks its own. */
export const defaultIdsIn = (libraries: LibraryView[] = []) =>
  libraries.flatMap(({ id, isDefault }) => (isDefault ? id : []));

async function filesIn(libraryId: string): Promise<[string, FileInReach][]> {
  const uploads = (await client.library(libraryId).listUploads().catch(ignoreNotFound)) ?? [];
  return uploads.map((upload) => [upload.uploadId, { ...upload, libraryId }]);
}

/**
 * The files of the libraries that a conversation has or cites, by their ids. A turn can read a file that came a moment
 * before, so they are listed again for each `revision`.
 */
export function useLibraryFiles({ libraries, messages }: TurnsView, revision?: string) {
  const defaults = defaultIdsIn(useLibraries().data);
  const cited = messages
    .flatMap(({ parts }) => parts)
    .flatMap((part) => (part.type === 'source-document' && part.providerMetadata?.dogear?.libraryId) || [])
    .map(String);
  const ids = [...new Set([...(libraries ?? defaults), ...cited])].sort();
  return useSWR(
    ids.length > 0 && revision ? ['library files', ids, revision] : null,
    async () => (await Promise.all(ids.map(filesIn))).flat(),
    { keepPreviousData: true, dedupingInterval: 0 },
  );
}
