// Where the tokens go: a call's bill, split over the blocks of its request.
import { type InputUsage, tokensOf } from '../../local/bedrock/billing.ts';
import type { Media } from '../../local/bedrock/media.ts';
import { type Block, blocksOf, type Prompt, turnsOf } from '../../local/bedrock/prompt.ts';
import type { ModelProfile } from '../../shared/model/profiles.ts';

export const USES = [
  'System prompt and tool',
  'Whole documents',
  'Digests',
  'Excerpts',
  'Reads',
  'Messages',
  'The small model',
] as const;

export interface Share {
  use: (typeof USES)[number];
  /** What it cost, in tokens at the chat model's uncached input price. */
  equivalents: number;
}

/** A picture counts with the block before it. */
function useOf({ text = '', image, document, toolUse, toolResult }: Block, before: Share['use']): Share['use'] {
  if (toolUse || toolResult) return 'Reads';
  if (image) return before;
  if (text.startsWith('[Picture of page ')) return 'Whole documents';
  if (document || text.startsWith('<page ')) return 'Whole documents';
  if (text.startsWith('<document-digest ')) return 'Digests';
  return /<(hit|page) /.test(text) ? 'Excerpts' : 'Messages';
}

/** The cache serves the start of a request, then writes what follows, up to the last cache point. */
export function sharesOf(prompt: Prompt, usage: InputUsage, profile: ModelProfile, media: Media): Share[] {
  const { input, cacheRead, cacheWrite } = profile.prices;
  const priceAt = (position: number) => {
    if (position < usage.cacheReadInputTokens) return cacheRead;
    return position < usage.cacheReadInputTokens + usage.cacheWriteInputTokens ? cacheWrite : input;
  };
  const inMessages = new Set(turnsOf(prompt).flatMap(({ content }) => content));
  let position = 0;
  let use: Share['use'] = 'System prompt and tool';
  return blocksOf(prompt)
    .filter(({ cachePoint }) => !cachePoint)
    .map((block) => {
      const tokens = tokensOf(block, profile, media);
      const equivalents = (tokens * priceAt(position)) / input;
      position += tokens;
      if (inMessages.has(block)) use = useOf(block, use);
      return { use, equivalents };
    });
}
