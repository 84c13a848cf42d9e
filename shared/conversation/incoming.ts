// A message as a client gives it, before its files are uploads.
import { headWithin } from '../text/tokens.ts';
import type { Attachment, Block, ToolResult, ToolUse } from './turn.ts';

export interface IncomingMessage {
  id?: string;
  role: 'user' | 'assistant';
  parts: IncomingPart[];
}

export type IncomingFile = { kind: 'file'; name?: string } & Pick<Attachment, 'origin' | 'inlineHash'> &
  ({ uploadId: string } | { bytes: Uint8Array });

type IncomingResult = Pick<ToolResult, 'kind' | 'id' | 'status'> & { parts: IncomingPart[] };

export type IncomingPart = { kind: 'text'; text: string } | IncomingFile | ToolUse | IncomingResult;

/** The words of a message, or of a stored one, without those inside tools' results. */
export const textsOf = (parts: readonly (IncomingPart | Block)[]): string[] =>
  parts.flatMap((part) => (part.kind === 'text' ? part.text : []));

const TITLE_TOKENS = 20;

/** For the list of conversations: a message's opening words, or else the name of its first file. */
export function titleOf({ parts }: IncomingMessage): string | undefined {
  const words = textsOf(parts).join(' ');
  const text = words.trim() || parts.find((part) => part.kind === 'file')?.name || '';
  return headWithin(text, TITLE_TOKENS).replace(/\s+/g, ' ').toWellFormed() || undefined;
}
