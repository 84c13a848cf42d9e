// What the stream and a stored conversation have in common, so that a reload shows what was streamed.
import type { Format } from '../../documents/types.ts';
import type { Attachment, ToolResult } from '../../store/turn.ts';
import { readyIn, type Uploads } from '../../store/uploads.ts';
import { formatPages } from '../../text/ranges.ts';

const CITATION = /\]\(upload:(\w+)#page=(\d{1,5})\)/g;

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const MEDIA_TYPES: Record<Format, string> = {
  pdf: 'application/pdf',
  docx: `${OFFICE}.wordprocessingml.document`,
  pptx: `${OFFICE}.presentationml.presentation`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  csv: 'text/csv',
  html: 'text/html',
  md: 'text/markdown',
  txt: 'text/plain',
  png: 'image/png',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

export const mediaTypeOf = (format?: string): string => MEDIA_TYPES[format as Format] ?? 'application/octet-stream';

/** One source for each real page that a reply cites. */
export function sourcesCitedIn(reply: string, uploads: Uploads) {
  const sources = [...reply.matchAll(CITATION)].flatMap(([, uploadId = '', number]) => {
    const upload = readyIn(uploads, uploadId);
    const page = Number(number);
    if (!upload || page < 1 || page > upload.pages) return [];
    return {
      type: 'source-document',
      sourceId: `${uploadId}#page=${page}`,
      mediaType: mediaTypeOf(upload.format),
      title: `${upload.filename}, ${formatPages([page], upload.unit)}`,
      filename: upload.filename,
      // The chunk has no field for a page, and some clients refuse unknown ones.
      providerMetadata: { dogear: { uploadId, page } },
    };
  });
  return [...new Map(sources.map((source) => [source.sourceId, source])).values()];
}

/** Names each file that could not be read, with its cause. */
export const fileErrorsOf = (files: readonly Attachment[]) =>
  files.flatMap(({ uploadId, name: filename, failure }) =>
    failure ? { type: 'data-file-error', data: { uploadId, filename, ...failure } } : [],
  );

/** Which pages were read, and none of their text: a client keeps this, and a deletion could not reach it there. */
export const toolOutputOf = ({ status, read }: ToolResult) => ({ status, mode: read?.mode, pages: read?.pages ?? {} });
