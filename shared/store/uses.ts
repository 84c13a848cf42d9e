// Which conversations have stored text of a library's file, so that its deletion can reach them.
import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { type Address, conversationPartition, isLibraryFile } from './keys.ts';
import type { Scope } from './scope.ts';
import { collect, type Table } from './table.ts';

/** S3 expires an object up to two days after the rows of its turn, and a deletion must be able to find it until then. */
const OUTLAST_SECONDS = 3 * 86_400;
const PREFIX = 'USES#';

/** A use is two rows: one under the file, and one in the conversation, whose own deletion finds the first by it. */
const keysOf = (uploadId: string, address: Address) =>
  [
    { pk: `FILE#${uploadId}`, sk: conversationPartition(address) },
    { pk: conversationPartition(address), sk: PREFIX + uploadId },
  ] as const;

interface Use extends Address {
  uploadId: string;
  /** Tells this write from a later one. */
  token: string;
}

/** Must have ended before anything that draws on these uploads is stored. */
export function recordUses({ address, table, expiry }: Scope, sources: readonly string[]): Promise<void> {
  const expiresAt = expiry();
  const common = { ...address, token: randomUUID(), expiresAt: expiresAt && expiresAt + OUTLAST_SECONDS };
  const rows = sources
    .filter(isLibraryFile)
    .flatMap((uploadId) => keysOf(uploadId, address).map((key) => ({ ...key, ...common, uploadId })));
  return table.putAll(rows);
}

export const listUses = ({ address, table }: Scope): Promise<Use[]> =>
  collect(table.query<Use>({ pk: conversationPartition(address), prefix: PREFIX }));

/** For a deleted conversation. A use that a new one of the same id has recorded since stays. */
export async function removeUses({ address, table }: Scope, uses: readonly Use[]): Promise<void> {
  const remove = ({ uploadId, token }: Use) =>
    table.delete(keysOf(uploadId, address)[0], { when: '#token = :token', values: { token } });
  await pMap(uses, remove, { concurrency: 16 });
}

export function usersOfFile(table: Table, uploadId: string) {
  return {
    list: (): AsyncIterable<Address> => table.query<Use>({ pk: `FILE#${uploadId}` }),
    remove: (address: Address) => table.deleteAll(keysOf(uploadId, address)),
  };
}
