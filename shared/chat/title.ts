import { headWithin } from '../text/tokens.ts';
import type { IncomingMessage } from './types.ts';

const TITLE_TOKENS = 20;

/** The opening words of a message, for the list of conversations. */
export function titleOf({ parts }: IncomingMessage): string | undefined {
  const text = parts
    .flatMap((part) => (part.kind === 'text' ? part.text : []))
    .join(' ')
    .trim();
  return headWithin(text, TITLE_TOKENS).replace(/\s+/g, ' ').toWellFormed() || undefined;
}
