import { type FileUIPart, isToolUIPart, type UIMessage } from 'ai';
import type { UiMessage, Upload } from '../../client/index.ts';
import type { PagesByUpload, ReadMode } from '../../shared/reading/types.ts';

export interface ReadOutput {
  status: 'success' | 'error';
  mode?: ReadMode;
  pages: PagesByUpload;
}

export type Message = UIMessage<
  NonNullable<UiMessage['metadata']>,
  { 'file-error': { uploadId: string; filename: string; message: string } }
>;

export type Part = Message['parts'][number];
export type FileHandle = Pick<Upload, 'uploadId' | 'filename'>;

/** The server knows a file's real type, and takes no notice of this one. */
const filePart = ({ uploadId, filename }: FileHandle): FileUIPart => ({
  type: 'file',
  mediaType: 'application/octet-stream',
  filename,
  url: `upload:${uploadId}`,
});

export const userParts = (text: string, files: FileHandle[]): Part[] => [
  ...files.map(filePart),
  ...(text ? [{ type: 'text', text } as const] : []),
];

export const filesOf = ({ parts }: Message): FileHandle[] =>
  parts.flatMap((part) =>
    part.type === 'file' ? { uploadId: part.url.replace('upload:', ''), filename: part.filename ?? 'file' } : [],
  );

export const textOf = ({ parts }: Message): string =>
  parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');

/** A reply whose end the page has not seen. */
export const isUnfinished = ({ role, metadata }: Message): boolean =>
  role === 'assistant' && (metadata?.status ?? 'running') === 'running';

export const awaitsApproval = ({ parts }: Message): boolean =>
  parts.some((part) => isToolUIPart(part) && part.state === 'approval-requested');
