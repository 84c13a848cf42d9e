import type { Message, ToolResult, ToolUse } from '../conversation/turn.ts';
import type { ToolSpec } from '../reading/tool-spec.ts';
import type { ReadBlock, ReadContext } from '../reading/types.ts';

/** Something that the chat model can call. */
export interface Tool {
  spec: ToolSpec;
  /** All that it does is to read uploads. So it is of no use without one, and a call of it changes nothing. */
  onlyReadsUploads: boolean;
  /** Whether the user must agree before this call runs. */
  needsApproval(use: ToolUse, context: CallContext): Promise<boolean>;
  /** A wrong input is an error result. It throws only for a fault of our own. */
  run(use: ToolUse, context: ToolContext): Promise<ToolOutput>;
  /** The short text that replaces an old result, or nothing where the result should stay. */
  shrink(result: ToolResult): string | undefined;
}

/** The user, as the token describes them. */
export interface Caller {
  /** The token's `sub`. */
  id: string;
  claims: Record<string, unknown>;
}

/** Who makes a call, and in which conversation. */
export interface CallContext {
  caller: Caller;
  conversationId: string;
  /** The conversation since its last compaction, up to this call. */
  messages: readonly Message[];
  /** Aborts when the turn ends. */
  signal: AbortSignal;
}

/** What a call runs with. Its `room` is what the request has left, and a result must stay within it. */
export type ToolContext = CallContext & ReadContext;

/** Content that becomes an upload of the conversation. The model sees its `start`, and its digest or its picture. */
export interface OutputFile {
  kind: 'file';
  name: string;
  bytes: Uint8Array;
  start?: string;
}

export interface ToolOutput extends Pick<ToolResult, 'status' | 'output' | 'isJson' | 'read'> {
  parts: (ReadBlock | OutputFile)[];
  /** Set for text that is drawn from uploads. It is stored apart from the turn, and deleted with any of them. */
  sources?: string[];
}

export const errorOutput = (text: string): ToolOutput => ({ status: 'error', parts: [{ kind: 'text', text }] });
