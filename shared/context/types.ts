import type { ContentBlock } from '@aws-sdk/client-bedrock-runtime';
import type { ImageFormat } from '../documents/types.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { sumOf } from '../numbers.ts';
import type { Settings } from '../settings.ts';
import type { Frozen } from '../store/frozen.ts';
import type { Checkpoint, Form, Turn } from '../store/turn.ts';
import type { ReadyUpload, Uploads } from '../store/uploads.ts';
import type { Load } from '../text/room.ts';

export type PromptTurn = Pick<Turn, 'number' | 'messages'>;

/** All that a prompt depends on, beside its checkpoint. */
export interface Situation {
  /** The finished turns since the last compaction, oldest first. */
  past: readonly PromptTurn[];
  running: PromptTurn;
  uploads: Uploads;
  profile: ModelProfile;
  settings: Settings;
}

/** Where stored content is to be loaded from. */
export type Source = { frozen: Frozen } | { upload: ReadyUpload; part: 'pages' | 'original' | 'picture' };

/** Stored content, and the text that stands in if it cannot be loaded. */
export type Stored = { source: Source; fallback: string } & (
  | { as: 'text' }
  | { as: 'image'; format: ImageFormat }
  | { as: 'pdf'; name: string }
);

export type Content =
  { literal: ContentBlock } | Stored | { toolUseId: string; status: 'success' | 'error'; results: Content[] };

export type BlockKind =
  | 'text'
  | 'attachment'
  | 'excerpts'
  | 'tool_call'
  | 'tool_result'
  | 'reasoning'
  | 'summary'
  | 'notes'
  | 'recovery_note';

/** One thing in the prompt, which may take several Converse blocks. */
export interface PlannedBlock {
  kind: BlockKind;
  form?: Form | 'whole' | 'shrunk' | 'stripped' | 'removed';
  uploadId?: string;
  contents: Content[];
  load: Load;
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
  /** Of the system prompt and the tool's spec. */
  preludeLoad: Load;
  messages: PlannedMessage[];
  /** Of the whole request. */
  load: Load;
}

export const blocksIn = (plan: Plan): PlannedBlock[] => plan.messages.flatMap((message) => message.blocks);

export const tokensOf = (blocks: readonly PlannedBlock[]): number => sumOf(blocks, (block) => block.load.tokens);

/** Excerpts or a read that have not shrunk. */
export const isSlice = ({ kind, form }: PlannedBlock): boolean =>
  (kind === 'excerpts' || kind === 'tool_result') && form === 'whole';
