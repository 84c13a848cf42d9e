import type { Block } from '../store/turn.ts';
import { estimateTokens, truncate } from '../text/tokens.ts';

export const OMITTED = '[content omitted: this message reached its token limit]';
export const RESULT_OMITTED = '[content omitted: this message reached its token limit before this result]';

export interface Capped {
  blocks: Block[];
  /** Only where something was cut. */
  cut?: { originalTokens: number; omittedBlocks: number };
}

/** Holds a message's text to `limit` tokens, and leaves a marker wherever something went. */
export function capMessage(blocks: Block[], limit: number): Capped {
  let tokens = 0;
  let omittedBlocks = 0;

  function cap(list: Block[]): Block[] {
    let marked = false;
    return list.flatMap((block): Block | Block[] => {
      const left = limit - tokens;
      if (block.kind === 'toolResult') {
        const inner = cap(block.blocks);
        const omitted = left <= 0 && inner.some((kept) => kept.kind === 'text' && kept.text === OMITTED);
        const others = inner.filter((kept) => kept.kind !== 'text');
        return { ...block, blocks: omitted ? [{ kind: 'text', text: RESULT_OMITTED }, ...others] : inner };
      }
      if (block.kind !== 'text' || !block.text.trim()) return block;
      tokens += estimateTokens(block.text);
      if (left > 0) return { kind: 'text', text: truncate(block.text, left) };
      omittedBlocks++;
      if (marked) return [];
      marked = true;
      return { kind: 'text', text: OMITTED };
    });
  }

  const capped = cap(blocks);
  return tokens > limit ? { blocks: capped, cut: { originalTokens: tokens, omittedBlocks } } : { blocks };
}
