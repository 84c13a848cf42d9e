import { randomBytes } from 'node:crypto';
import { folderOf } from './keys.ts';
import type { Scope } from './scope.ts';

/** A marker stands for a deletion that may have left something. Its event comes when all earlier Lambdas have ended. */
export function cleanupStore({ address, bucket }: Pick<Scope, 'address' | 'bucket'>) {
  const folder = folderOf('cleanup', address);
  return {
    /** For one upload, or for all that the address has. Each marker has a name of its own, so none ends another. */
    schedule: (uploadId = '') => bucket.put(`${folder}${randomBytes(8).toString('hex')}_${uploadId}`, 'cleanup'),
    uploadIdOf: (marker: string): string | undefined => marker.split('_')[1] || undefined,
    end: (marker: string) => bucket.delete(folder + marker),
  };
}
