import type { Checkpoint, Form } from '../conversation/checkpoint.ts';
import type { Frozen, PagePicture, Turn } from '../conversation/turn.ts';
import type { ImageFormat } from '../documents/types.ts';
import type { Reasoning, TextPart, ToolCall, ToolResultPart } from '../model/model.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { sumOf } from '../numbers.ts';
import type { ToolSpec } from '../reading/tool-spec.ts';
import type { Settings } from '../settings.ts';
import type { ReadyUpload, Uploads } from '../store/uploads.ts';
import type { Load } from '../text/room.ts';
import type { Tool } from '../tools/tool.ts';

export type PromptTurn = Pick<Turn, 'number' | 'startedAt' | 'messages'>;

export interface NamedLibrary {
  id: string;
  name: string;
}

/** All that a prompt depends on, beside its checkpoint. */
export interface PromptInputs {
  /** The finished turns since the last compaction, oldest first. */
  past: readonly PromptTurn[];
  running: PromptTurn;
  /** The conversation's own, and the files of its libraries. */
  uploads: Uploads;
  /** Those that the user could read when the turn began. */
  libraries?: readonly NamedLibrary[];
  /** The pictures that could come with the running turn's short documents, by upload id. */
  pagePictures?: ReadonlyMap<string, PagePicture[]>;
  profile: ModelProfile;
  tools: readonly Pick<Tool, 'spec' | 'onlyReadsUploads' | 'shrink'>[];
  settings: Settings;
}

/** Where stored content is to be loaded from. */
export type Source = { frozen: Frozen } | { upload: ReadyUpload; part: 'pages' | 'picture' };

/** Stored content, and the text that stands in if it cannot be loaded. */
export type StoredPart = { kind: 'stored'; source: Source; fallback: string } & (
  | { as: 'text' }
  | { as: 'image'; format: ImageFormat }
  | { as: 'pdf'; name: string }
);

export type PlannedContent = TextPart | StoredPart;

/** A part of a prompt, whose stored content has yet to be loaded. */
export type PlannedPart = PlannedContent | Reasoning | ToolCall | ToolResultPart<PlannedContent>;

/** Some parts, and what they take up in a request. */
export interface SizedParts<Part = PlannedContent> {
  parts: Part[];
  load: Load;
}

/** A block of a turn as the prompt shows it, or something that stands for compacted turns. */
export interface PlannedBlock extends SizedParts<PlannedPart> {
  kind:
    | 'text'
    | 'attachment'
    | 'catalogue'
    | 'excerpts'
    | 'tool_call'
    | 'tool_result'
    | 'reasoning'
    | 'summary'
    | 'notes'
    | 'recovery_note';
  form?: Form | 'whole' | 'shrunk' | 'stripped' | 'removed';
  uploadId?: string;
}

export interface PlannedMessage {
  role: 'user' | 'assistant';
  turn: number;
  blocks: PlannedBlock[];
}

/** A request with everything decided and nothing loaded. */
export interface Plan {
  checkpoint: Checkpoint;
  system: string;
  tools: ToolSpec[];
  /** Of the system prompt and the tools. */
  systemLoad: Load;
  messages: PlannedMessage[];
  /** Of the whole request. */
  load: Load;
}

export const blocksIn = (plan: Plan): PlannedBlock[] => plan.messages.flatMap((message) => message.blocks);

export const tokensOf = (blocks: readonly PlannedBlock[]): number => sumOf(blocks, (block) => block.load.tokens);

export const isWhole = ({ form }: { form?: string }): boolean => form === 'text';

/** Excerpts or a tool's result that have not shrunk. */
export const isSlice = ({ kind, form }: PlannedBlock): boolean =>
  (kind === 'excerpts' || kind === 'tool_result') && form === 'whole';
