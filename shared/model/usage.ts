import type { ModelProfile } from './profiles.ts';

/** One call's tokens. `inputTokens` counts only what the cache neither read nor wrote. */
export interface Usage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

export const NO_USAGE: Usage = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export const promptTokensOf = (usage: Usage): number =>
  usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;

export function costOf(usage: Usage, profile: Pick<ModelProfile, 'prices' | 'longContext'>): number {
  const { longContext } = profile;
  const { prices } = longContext && promptTokensOf(usage) > longContext.tokens ? longContext : profile;
  const perMillion =
    usage.inputTokens * prices.input +
    usage.cacheReadTokens * prices.cacheRead +
    usage.cacheWriteTokens * prices.cacheWrite +
    usage.outputTokens * prices.output;
  return perMillion / 1e6;
}
