// What the stream and a stored conversation have in common, so that a reload shows what was streamed.

import { attachmentsOf, type ToolResult, type Turn, textOf } from '../../conversation/turn.ts';
import { mediaTypeOf } from '../../documents/media-types.ts';
import { readyIn, type Uploads } from '../../store/uploads.ts';
import { citationsIn } from '../../text/citations.ts';
import { formatPages } from '../../text/ranges.ts';
import type { FileErrorChunk, SourceChunk } from './chunks.ts';

/** One source for each real page that a reply cites. */
export function sourcesCitedIn({ messages }: Turn, uploads: Uploads): SourceChunk[] {
  const reply = messages.filter(({ role }) => role === 'assistant').map(textOf);
  const sources = citationsIn(reply.join()).flatMap(({ uploadId, page }): SourceChunk[] => {
    const upload = readyIn(uploads, uploadId);
    if (!upload || page < 1 || page > upload.pages) return [];
    const { filename, format, unit, libraryId } = upload;
    const title = `${filename}, ${formatPages([page], unit)}`;
    const place = { sourceId: `${uploadId}#page=${page}`, providerMetadata: { dogear: { uploadId, page, libraryId } } };
    return [{ type: 'source-document', mediaType: mediaTypeOf(format), title, filename, ...place }];
  });
  return [...new Map(sources.map((source) => [source.sourceId, source])).values()];
}

/** Names each file of the user's message that could not be read, with its cause. */
export const fileErrorsOf = ({ messages }: Turn): FileErrorChunk[] =>
  attachmentsOf(messages.slice(0, 1)).flatMap(({ uploadId, name: filename, failure }) =>
    failure ? { type: 'data-file-error', data: { uploadId, filename, ...failure } } : [],
  );

export type ToolOutcome =
  | { state: 'output-available'; output: unknown }
  | { state: 'output-error'; errorText: string }
  | { state: 'output-denied' };

/** Nothing of an upload's text is in it: a client keeps this, and a deletion could not reach it there. */
export function toolOutcomeOf(result: ToolResult): ToolOutcome {
  const { status, read, approval, output, isJson } = result;
  const text = textOf(result);
  if (approval && !approval.approved) return { state: 'output-denied' };
  if (read) return { state: 'output-available', output: { status, ...read } };
  if (status === 'error') return { state: 'output-error', errorText: String(output ?? (text || 'The tool failed.')) };
  const uploads = attachmentsOf([{ role: 'user', blocks: result.blocks }]).map(({ uploadId, name }) => ({
    uploadId,
    filename: name,
  }));
  if (uploads.length > 0) return { state: 'output-available', output: { text: text || undefined, uploads } };
  return { state: 'output-available', output: output ?? (isJson ? JSON.parse(text) : text) };
}
