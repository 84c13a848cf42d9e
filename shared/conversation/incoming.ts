// A message as a client gives it, before its files are uploads.
import { headWithin } from '../text/tokens.ts';
import type { Attachment, ToolResult, ToolUse } from './turn.ts';

export interface IncomingMessage {
  id?: string;
  role: 'user' | 'assistant';
  parts: IncomingPart[];
}

export type IncomingFile = { kind: 'file'; name?: string } & Pick<Attachment, 'origin' | 'inlineHash'> &
  ({ uploadId: string } | { bytes: Uint8Array });

type IncomingResult = Pick<ToolResult, 'kind' | 'id' | 'status'> & { parts: IncomingPart[] };

export type IncomingPart = { kind: 'text'; text: string } | IncomingFile | ToolUse | IncomingResult;

const TITLE_TOKENS = 20;

/** For the list of conversations: a message's opening words, or else the name of its first file. */
export function titleOf({ parts }: IncomingMessage): string | undefined {
  const words = parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join(' ');
  const text = words.trim() || parts.find((part) => part.kind === 'file')?.name || '';
  return headWithin(text, TITLE_TOKENS).replace(/\s+/g, ' ').toWellFormed() || undefined;
}
