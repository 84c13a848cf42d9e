import pMap from 'p-map';
import { type Address, libraryIdOf, sha256Of } from './keys.ts';
import { collect, type Table } from './table.ts';

/** As one of a library's readers, this stands for every user who is signed in. */
export const EVERYONE = '*';

const partitionOf = (group: string) => `GROUP#${sha256Of(group).slice(0, 32)}`;

/**
 * Which libraries are shared with a group. A row is written before the right is given and stays until the library goes,
 * so a row does not prove the right. The library's head decides who may read.
 */
export function listingStore(table: Table) {
  const keysOf = (library: Address, groups: Iterable<string>) =>
    [...new Set(groups)].map((group) => ({ pk: partitionOf(group), sk: libraryIdOf(library) }));
  const idsFor = (group: string) => collect(table.query<{ sk: string }>({ pk: partitionOf(group) }));
  return {
    add: (library: Address, groups: Iterable<string>) => table.putAll(keysOf(library, groups)),
    remove: (library: Address, groups: Iterable<string>) => table.deleteAll(keysOf(library, groups)),
    async libraryIdsFor(groups: readonly string[]): Promise<string[]> {
      const rows = await pMap(new Set([...groups, EVERYONE]), idsFor, { concurrency: 32 });
      return [...new Set(rows.flat().map(({ sk }) => sk))];
    },
  };
}
