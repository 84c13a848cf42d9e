// The stream of a turn, as the server writes it and the typed client reads it.
import type { Cut, Turn } from '../../conversation/turn.ts';
import type { Place } from '../../text/citations.ts';

export interface TurnMetadata {
  status: Turn['status'];
  /** Why a complete reply ended before the model meant it to. */
  cutShort?: Cut;
  error?: { code: string; message: string };
}

export interface SourceChunk {
  type: 'source-document';
  sourceId: string;
  mediaType: string;
  title: string;
  filename: string;
  /** The chunk has no field for a page, and some clients refuse unknown ones. */
  providerMetadata: { dogear: Place & { libraryId?: string } };
}

export interface FileErrorChunk {
  type: 'data-file-error';
  data: { uploadId: string; filename: string; code: string; message: string };
}

/** `providerExecuted` keeps a client from running the tool itself. */
type ToolChunk = { toolCallId: string; providerExecuted: true };

/** The chunks of the AI SDK's UI message stream that a turn sends. */
export type Chunk =
  | { type: 'start'; messageId: string }
  | { type: 'start-step' | 'finish-step' }
  | { type: 'text-start' | 'text-end'; id: string }
  | { type: 'text-delta'; id: string; delta: string }
  | ({ type: 'tool-input-available'; toolName: string; input: unknown } & ToolChunk)
  | ({ type: 'tool-output-available'; output: unknown } & ToolChunk)
  | ({ type: 'tool-output-error'; errorText: string } & ToolChunk)
  | { type: 'tool-approval-request'; toolCallId: string; approvalId: string }
  | { type: 'tool-output-denied'; toolCallId: string }
  | SourceChunk
  | FileErrorChunk
  | { type: 'message-metadata'; messageMetadata: TurnMetadata }
  | { type: 'finish'; finishReason: Cut | 'stop' | 'tool-calls'; messageMetadata: TurnMetadata }
  | { type: 'error'; errorText: string };
