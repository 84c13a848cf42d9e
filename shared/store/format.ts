import type { Format } from '../documents/types.ts';

/** The versions of what is stored, as docs/storage.md describes them. Each item and object has the oldest that fits it. */
export const VERSIONS = { first: 1, tablesWithUnits: 2, savedChanges: 3, packedTables: 3, moreFormats: 3 } as const;

const NEWEST = Math.max(...Object.values(VERSIONS));

const FIRST_FORMATS: readonly Format[] = [
  'pdf',
  'docx',
  'pptx',
  'xlsx',
  'csv',
  'html',
  'md',
  'txt',
  'png',
  'jpeg',
  'gif',
  'webp',
];

/** Of an upload's row and pages. Older code would take a HEIC for an empty text, and find no table in an ODS. */
export const versionFor = (format: Format): number =>
  FIRST_FORMATS.includes(format) ? VERSIONS.first : VERSIONS.moreFormats;

/** After a rollback, older code must not misread or overwrite what newer code stored. */
export function assertReadable(version: unknown): void {
  if (Number(version) > NEWEST) throw new RangeError(`Stored format ${version} is newer than this release.`);
}
