export type {
  ContextView,
  ConversationList,
  ConversationView,
  ExportLink,
  LedgerView,
  LibraryView,
  MeView,
  ModelList,
  Outline,
  PageView,
  PageWords,
  UiMessage,
  UploadForm,
  UploadView as Upload,
} from '../shared/http/schemas.ts';
export type { Chunk, TurnMetadata } from '../shared/http/ui/chunks.ts';
