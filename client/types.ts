import type { Cut } from '../shared/store/turn.ts';
import type { Place } from './citations.ts';

export type {
  ContextView,
  ConversationList,
  ConversationView,
  LedgerView,
  Outline,
  PageView,
  PageWords,
  UiMessage,
  UploadForm,
  UploadView as Upload,
} from '../shared/http/schemas.ts';

export interface TurnMetadata {
  status: 'complete' | 'stopped' | 'failed';
  /** Why a complete reply ended before the model meant it to. */
  cutShort?: Cut;
  error?: { code: string; message: string };
}

/** The chunks of the AI SDK's UI message stream that a turn sends. */
export type Chunk =
  | { type: 'start'; messageId: string }
  | { type: 'start-step' | 'finish-step' }
  | { type: 'text-start' | 'text-end'; id: string }
  | { type: 'text-delta'; id: string; delta: string }
  | { type: 'tool-input-available'; toolCallId: string; toolName: string; input: unknown }
  | { type: 'tool-output-available'; toolCallId: string; output: unknown }
  | { type: 'tool-output-error'; toolCallId: string; errorText: string }
  | { type: 'source-document'; sourceId: string; title: string; filename: string; providerMetadata: { dogear: Place } }
  | { type: `data-${string}`; data: unknown }
  | { type: 'message-metadata'; messageMetadata: TurnMetadata }
  | { type: 'finish'; finishReason: string; messageMetadata: TurnMetadata }
  | { type: 'error'; errorText: string };
