import { headWithin } from '../text/tokens.ts';
import type { IncomingMessage } from './types.ts';

const TITLE_TOKENS = 20;

/** For the list of conversations: a message's opening words, or else the name of its first file. */
export function titleOf({ parts }: IncomingMessage): string | undefined {
  const words = parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join(' ');
  const text = words.trim() || parts.find((part) => part.kind === 'file')?.name || '';
  return headWithin(text, TITLE_TOKENS).replace(/\s+/g, ' ').toWellFormed() || undefined;
}
