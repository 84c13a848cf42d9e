import { describe, expect, it } from 'vitest';
import { profileOf } from '../../../shared/model/profiles.ts';
import { costOf } from '../../../shared/model/usage.ts';

const usage = { inputTokens: 1000, cacheReadTokens: 10_000, cacheWriteTokens: 2000, outputTokens: 100 };

describe("a call's cost", () => {
  it('prices uncached, read, written and output tokens apart', () => {
    expect(costOf(usage, profileOf('global.anthropic.claude-sonnet-4-6'))).toBeCloseTo(
      0.003 + 0.003 + 0.0075 + 0.0015,
      9,
    );
  });

  it('is a tenth higher on a geographic profile, except for the first Nova models', () => {
    const ratio = (model) => costOf(usage, profileOf(`eu.${model}`)) / costOf(usage, profileOf(`global.${model}`));
    expect(ratio('anthropic.claude-sonnet-4-6')).toBeCloseTo(1.1);
    expect(ratio('amazon.nova-micro-v1:0')).toBe(1);
  });

  it('is five times as high past 100,000 tokens on Haiku 5.5', () => {
    const cost = (inputTokens) =>
      costOf(
        { inputTokens, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 },
        profileOf('global.anthropic.claude-haiku-5-5'),
      );
    expect([cost(100_000), cost(200_000)]).toEqual([0.01, 0.1]);
  });
});
