/** The versions of what is stored, as docs/storage.md describes them. Each item and object has the oldest that fits it. */
export const VERSIONS = { first: 1, tablesWithUnits: 2, savedChanges: 3, packedTables: 3 } as const;

const NEWEST = Math.max(...Object.values(VERSIONS));

/** After a rollback, older code must not misread or overwrite what newer code stored. */
export function assertReadable(version: unknown): void {
  if (Number(version) > NEWEST) throw new RangeError(`Stored format ${version} is newer than this release.`);
}
