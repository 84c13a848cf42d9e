import type { IncomingPart } from '../conversation/incoming.ts';
import { estimateTokens, tailWithin, truncate } from '../text/tokens.ts';

export const OMITTED = '[content omitted: this message reached its token limit]';
export const RESULT_OMITTED = '[content omitted: this message reached its token limit before this result]';
export const ENDS_WITH = '[The message ends:]';

/** People paste a text and then ask about it, so this share of the limit goes to the end. */
const END_SHARE = 0.1;

/** The markers count too, so that a capped message that is sent again is not capped again. */
const MARKER_TOKENS = 50;

export interface Capped {
  parts: IncomingPart[];
  /** Only where something was cut. */
  cut?: { wholeText: string; originalTokens: number; omittedBlocks: number };
}

const textsIn = (parts: readonly IncomingPart[]): string[] =>
  parts.flatMap((part) => (part.kind === 'toolResult' ? textsIn(part.parts) : part.kind === 'text' ? part.text : []));

/** Holds a message's text to `limit` tokens: its start, a marker wherever something went, and its end. */
export function capMessage(parts: IncomingPart[], limit: number): Capped {
  const texts = textsIn(parts);
  const originalTokens = texts.reduce((sum, text) => sum + (text.trim() ? estimateTokens(text) : 0), 0);
  if (originalTokens <= limit) return { parts };
  const endTokens = Math.floor(limit * END_SHARE);
  let left = Math.max(1, limit - endTokens - MARKER_TOKENS);
  let omittedBlocks = 0;

  function cap(list: IncomingPart[], marker: string): IncomingPart[] {
    let isMarked = false;
    return list.flatMap((part): IncomingPart | IncomingPart[] => {
      if (part.kind === 'toolResult') return { ...part, parts: cap(part.parts, left > 0 ? OMITTED : RESULT_OMITTED) };
      if (part.kind !== 'text' || !part.text.trim()) return part;
      const room = left;
      left -= estimateTokens(part.text);
      if (room > 0) return { kind: 'text', text: truncate(part.text, room) };
      omittedBlocks++;
      if (isMarked) return [];
      isMarked = true;
      return { kind: 'text', text: marker };
    });
  }

  const start = cap(parts, OMITTED);
  const wholeText = texts.join('\n\n');
  const end = { kind: 'text', text: `${ENDS_WITH}\n${tailWithin(wholeText.trimEnd(), endTokens)}` } as const;
  return { parts: [...start, end], cut: { wholeText, originalTokens, omittedBlocks } };
}
