import { describe, expect, it } from 'vitest';
import { bedrockProfile, converseRequestOf } from '../../../shared/model/bedrock/request.ts';
import { costOf } from '../../../shared/model/usage.ts';

const profileOf = (id, more = {}) => bedrockProfile({ id, ...more });
const usage = { inputTokens: 1000, cacheReadTokens: 10_000, cacheWriteTokens: 2000, outputTokens: 100 };
const ARN = 'arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc123';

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

describe("a model's profile", () => {
  it.each([
    [
      'us.amazon.nova-pro-v1:0',
      { prices: { input: 0.8, output: 3.2 }, contextTokens: 300e3, sees: true, caching: 'system' },
    ],
    ['global.anthropic.claude-fable-5-1', { prices: { input: 10, output: 50 }, thinks: true }],
    ['global.anthropic.claude-opus-4-6-v1', { contextTokens: 1e6, thinks: false, caching: 'messages' }],
    ['meta.llama3-8b-instruct-v1:0', { contextTokens: 8192, maxOutputTokens: 1024, sees: false, caching: 'none' }],
  ])('of %s comes from the price list and its family', (id, expected) => {
    expect(profileOf(id)).toMatchObject(expected);
    expect(profileOf(id).warning).toBeUndefined();
  });

  it('says so where the model is unknown, or about to be retired', () => {
    expect(profileOf(ARN)).toMatchObject({
      warning: expect.stringMatching(/abc123 is unknown/),
      prices: { input: 10 },
    });
    expect(profileOf('global.anthropic.claude-sonnet-4-5-20250929-v1:0').warning).toMatch(/retires/);
  });

  it.each([
    [
      'claude-haiku-4-5',
      { prices: { input: 1, cacheRead: 0.1 }, contextTokens: 200e3, caching: 'messages', sees: true },
    ],
    ['nova-pro', { prices: { input: 0.8 }, caching: 'system' }],
    ['us.anthropic.claude-sonnet-4-6', { prices: { input: 3.3 } }],
  ])('of an ARN is that of %s, which it is said to be like', (like, expected) => {
    expect(profileOf(ARN, { like })).toMatchObject({ ...expected, id: ARN });
    expect(profileOf(ARN, { like }).warning).toBeUndefined();
  });

  it.each([
    ['global.anthropic.claude-sonnet-4-6', 'Claude Sonnet 4.6'],
    ['eu.anthropic.claude-haiku-4-5-20251001-v1:0', 'Claude Haiku 4.5'],
    ['global.anthropic.claude-opus-5-5', 'Claude Opus 5.5'],
    ['us.amazon.nova-pro-v1:0', 'Nova Pro'],
    [ARN, ARN],
  ])('of %s has the name %s', (id, name) => {
    expect(profileOf(id).name).toBe(name);
  });

  it("has the cache's prices follow an entry's price of input", () => {
    const { prices } = profileOf(ARN, { like: 'claude-haiku-4-5', prices: { input: 2 } });
    expect(prices).toEqual({ input: 2, output: 5, cacheRead: 0.2, cacheWrite: 2.5 });
  });

  it("keeps a status and pictures out of a tool's result on Bedrock, except for Claude and Nova", () => {
    const parts = [{ kind: 'image', format: 'png', bytes: new Uint8Array(1) }];
    const messages = [{ role: 'user', parts: [{ kind: 'toolResult', id: 'a', status: 'error', parts }] }];
    const sent = (id) =>
      converseRequestOf({ system: 'S', tools: [], messages } as any, profileOf(id)).messages[0].content;
    const picture = { image: expect.anything() };
    for (const id of ['us.amazon.nova-pro-v1:0', 'global.anthropic.claude-sonnet-4-6']) {
      expect(sent(id)).toEqual([{ toolResult: { toolUseId: 'a', status: 'error', content: [picture] } }]);
    }
    expect(sent('qwen.qwen3-vl-235b-a22b')).toEqual([
      { toolResult: { toolUseId: 'a', content: [{ text: '[Picture 1 follows the results.]' }] } },
      { text: '[Picture 1 of the results above:]' },
      picture,
    ]);
  });

  it("takes an entry's own fields over all others", () => {
    const own = profileOf(ARN, {
      contextTokens: 32_000,
      prices: { input: 2, output: 4 },
      limits: { images: 3 },
      sees: true,
    });
    expect(own).toMatchObject({ contextTokens: 32_000, sees: true, limits: { images: 3, documents: 5 } });
    expect([own.prices, own.warning]).toEqual([{ input: 2, output: 4, cacheRead: 2, cacheWrite: 2 }, undefined]);
  });
});
