// A conversation as it is stored: handles and references, never a document's bytes or text.
import type { ImageFormat } from '../documents/types.ts';
import type { Failure } from '../errors.ts';
import type { Ledger, TurnLedger } from '../ledger/records.ts';
import type { Reasoning, TextPart, ToolCall } from '../model/model.ts';
import type { PagesByUpload } from '../reading/types.ts';
import type { TextSize } from '../text/room.ts';

/** A reference to something that a turn showed, and that must never render differently. */
export interface Frozen extends TextSize {
  hash: string;
  /** The uploads that it drew on. It is deleted with any of them. */
  sources: string[];
}

export interface PictureFacts {
  format: ImageFormat;
  width: number;
  height: number;
  bytes: number;
}

export interface PagePicture {
  frozen: Frozen;
  page: number;
  picture: PictureFacts;
}

export interface Attachment {
  kind: 'attachment';
  uploadId: string;
  name: string;
  format?: string;
  size?: number;
  picture?: PictureFacts;
  failure?: Failure;
  /** Identifies the bytes of a file that came inside its message, even after the file is deleted. */
  inlineHash?: string;
  /**
   * Set where the server attached it: the whole of a capped message, a tool's large result, or a file that was not
   * ready on its own turn.
   */
  origin?: 'paste' | 'result' | 'late';
}

export interface ToolUse extends ToolCall {
  /** The call and its result are shown as plain text, since the reasoning that led to the call cannot be sent again. */
  asText?: true;
}

export interface Approval {
  id: string;
  /** Missing while the user has not answered. Any later message declines the call. */
  approved?: boolean;
  reason?: string;
}

export interface ToolResult {
  kind: 'toolResult';
  id: string;
  status: 'success' | 'error';
  /** What the model is shown. */
  blocks: Block[];
  /** What a client is shown, where that is not the text of the blocks. */
  output?: unknown;
  /** The text of the blocks is the output, as JSON. */
  isJson?: true;
  /** What a read of documents returned. */
  read?: { mode: string; pages: PagesByUpload };
  approval?: Approval;
  /** The call has not ended. If the turn has, the call may or may not have taken effect. */
  unfinished?: true;
  asText?: true;
  /** It has shrunk already, since its turn overflowed the window. */
  shrunk?: boolean;
}

export type Block =
  | TextPart
  | Attachment
  | { kind: 'excerpts'; frozen: Frozen; pages: PagesByUpload; hits: string[] }
  | ToolUse
  | ToolResult
  | { kind: 'readText'; frozen: Frozen }
  | ({ kind: 'readPicture'; uploadId: string } & PagePicture)
  | { kind: 'readPdf'; frozen: Frozen; uploadId: string; pages: number[]; textTokens: number; name: string }
  /** Only while its turn runs: it is never stored. */
  | Reasoning;

export interface Message {
  role: 'user' | 'assistant';
  blocks: Block[];
}

export interface Notes {
  frozen?: Frozen;
  /** The watermark: the last turn that was captured. It is unknown after an import. */
  through?: number;
}

export interface LastCall {
  at: number;
  /** The prompt's size by our estimate and as the model reported it, which anchors the next estimate. */
  estimatedTokens: number;
  reportedTokens: number;
  /** The size that the turn's prompt would have had with every document resent. */
  resendTokens?: number;
}

/** Why a reply ended before the model meant it to. `other` is a model that still called tools after its last round. */
export const CUTS = ['length', 'content-filter', 'other'] as const;
export type Cut = (typeof CUTS)[number];

export const STATUSES = ['running', 'complete', 'stopped', 'failed', 'interrupted'] as const;

/** One message of the user's and the reply to it. */
export interface Turn {
  /** Rises with each turn of the conversation, replaced ones too. The highest is the last. */
  number: number;
  parent?: number;
  status: (typeof STATUSES)[number];
  messageId: string;
  replyId: string;
  startedAt: number;
  /** The user's message, then the model's and the tools' in turn. */
  messages: Message[];
  lastCall?: LastCall;
  /** Its prompt started with its parent's, and so kept that one in the cache. */
  onlyAppended?: boolean;
  cutShort?: Cut;
  failure?: Failure;
  /** When the capture of notes that follows this turn began. */
  notesDueAt?: number;
  /** Its outcome, written after the commit. */
  capture?: Ledger & { notes?: Notes };
  feedback?: 1 | -1;
}

/** The ledger is left in storage when earlier turns are loaded, since no prompt depends on it. */
export interface TurnWithLedger extends Turn {
  ledger: TurnLedger;
}

const withInner = (block: Block): Block[] => (block.kind === 'toolResult' ? [block, ...block.blocks] : [block]);

/** Every block, those inside tool results too. */
export const blocksOf = (messages: readonly Message[]): Block[] =>
  messages.flatMap((message) => message.blocks.flatMap(withInner));

export const attachmentsOf = (messages: readonly Message[]): Attachment[] =>
  blocksOf(messages).filter((block) => block.kind === 'attachment');

export const textOf = ({ blocks }: Pick<Message, 'blocks'>): string =>
  blocks.flatMap((block) => (block.kind === 'text' ? block.text : [])).join('\n\n');

/** Each tool call of these messages with its result, which the next message always holds. */
export function toolCallsOf(messages: readonly Message[]): { use: ToolUse; result: ToolResult }[] {
  return messages.flatMap(({ blocks }, index) =>
    blocks.flatMap((use) => {
      if (use.kind !== 'toolUse') return [];
      const result = messages[index + 1]?.blocks.find((next) => next.kind === 'toolResult' && next.id === use.id);
      return result?.kind === 'toolResult' ? { use, result } : [];
    }),
  );
}

/** The text is a thrown error's message, which may hold an address or a key. A user gets only the `output`. */
export const isForModelAlone = ({ status, output }: ToolResult): boolean => status === 'error' && output !== undefined;

export const awaitsApproval = ({ approval }: ToolResult): boolean =>
  approval !== undefined && approval.approved === undefined;

/** The uploads that these messages attach, or show something of. */
export const uploadIdsIn = (messages: readonly Message[]): string[] =>
  blocksOf(messages).flatMap((block) =>
    block.kind === 'attachment' ? block.uploadId : 'frozen' in block ? block.frozen.sources : [],
  );

/** The pages that came whole in these excerpts and reads. */
export function pagesShownIn(blocks: readonly Block[]): PagesByUpload {
  const all: PagesByUpload = {};
  for (const block of blocks) {
    const pages =
      block.kind === 'excerpts' ? block.pages : block.kind === 'toolResult' && !block.shrunk && block.read?.pages;
    for (const [uploadId, numbers] of Object.entries(pages || {})) {
      all[uploadId] = [...new Set([...(all[uploadId] ?? []), ...numbers])];
    }
  }
  return all;
}
