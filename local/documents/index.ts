// `dogear/documents`: Dogear's reading of files and folders, in the caller's process.
import { type Documents, documentsOf } from './documents.ts';
import { type DocumentsOptions, openEngine } from './engine.ts';
import type { Source } from './files.ts';

export type { Digest, ParsedDocument } from '../../shared/documents/types.ts';
export { DogearError } from '../../shared/errors.ts';
export { toolWithoutScan as documentReadTool } from '../../shared/reading/tool-spec.ts';
export type { ToolOutput } from './documents.ts';
export type { DigestOptions, FileEntry } from './engine.ts';
export type { CallOptions, Progress } from './prepare.ts';
export type { Documents, DocumentsOptions, Source };

/** Opens files and folders for reading. A file is parsed when a call first needs it, and again when it has changed. */
export async function openDocuments(
  sources: Source | readonly Source[],
  options?: DocumentsOptions,
): Promise<Documents> {
  return documentsOf(await openEngine([sources].flat(), options));
}
