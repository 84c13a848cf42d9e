import { randomBytes } from 'node:crypto';
import { folderOf } from './keys.ts';
import type { Scope } from './scope.ts';

/**
 * A marker is an object that orders a second pass of a deletion. Its event is delayed until every Lambda that was
 * running at the deletion has ended, so that pass also finds what they wrote late.
 */
export function cleanupStore({ address, bucket }: Pick<Scope, 'address' | 'bucket'>) {
  const folder = folderOf('cleanup', address);
  return {
    /** For one upload, or for all that the address has. Each marker has a name of its own, so none ends another. */
    schedule: (uploadId = '') => bucket.put(`${folder}${randomBytes(8).toString('hex')}_${uploadId}`, 'cleanup'),
    uploadIdOf: (marker: string): string | undefined => marker.split('_')[1] || undefined,
    end: (marker: string) => bucket.delete(folder + marker),
  };
}
