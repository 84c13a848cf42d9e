import { describe, expect, it } from 'vitest';
import { ceilingOf, correctedTokens } from '../../../shared/context/budget.ts';
import { bedrockProfile } from '../../../shared/model/bedrock/request.ts';
import { parseSettings } from '../../../shared/settings.ts';

describe("the prompt's budget", () => {
  it('has its ceiling at half the window, and at 100,000 tokens at most', () => {
    const ceiling = (model) => ceilingOf({ profile: bedrockProfile({ id: model }), settings: parseSettings({}) });
    expect([ceiling('nova-micro'), ceiling('claude-sonnet-4-6')]).toEqual([64_000, 100_000]);
  });

  it("takes Bedrock's count for what it has seen, and our estimate only for the difference", () => {
    const last = { at: 0, estimatedTokens: 1000, reportedTokens: 2000 };
    expect([correctedTokens(1100, last), correctedTokens(500, last), correctedTokens(500, undefined)]).toEqual([
      2100, 1000, 500,
    ]);
  });
});
