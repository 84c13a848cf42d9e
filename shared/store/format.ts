/** The version on every stored item and object. docs/storage.md describes each one. */
export const FORMAT_VERSION = 1;

/** After a rollback, older code must not misread or overwrite what newer code stored. */
export function assertReadable(version: unknown): void {
  if (Number(version) > FORMAT_VERSION) throw new RangeError(`Stored format ${version} is newer than this release.`);
}
