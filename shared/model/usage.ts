import type { ModelProfile } from './profiles.ts';

/** One call's tokens. `inputTokens` counts only what the cache neither read nor wrote, as Bedrock does. */
export interface Usage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

export const NO_USAGE: Usage = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export const promptTokensOf = (usage: Usage): number =>
  usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;

export function costOf(usage: Usage, { prices, longContext }: ModelProfile): number {
  const multiplier = longContext && promptTokensOf(usage) > longContext.tokens ? longContext.multiplier : 1;
  const perMillion =
    usage.inputTokens * prices.input +
    usage.cacheReadTokens * prices.cacheRead +
    usage.cacheWriteTokens * prices.cacheWrite +
    usage.outputTokens * prices.output;
  return (multiplier * perMillion) / 1e6;
}
