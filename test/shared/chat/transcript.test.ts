import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { transcriptOf, uploadsBehind } from '../../../shared/chat/transcript.ts';
import { estimateTokens } from '../../../shared/text/tokens.ts';

describe('a transcript', () => {
  it('fits its budget, however many and long the messages are', () => {
    fc.assert(
      fc.property(
        fc.array(fc.nat(3000), { size: 'medium' }),
        fc.integer({ min: 100, max: 3000 }),
        (lengths, budget) => {
          const turns: any = lengths.map((length, number) => ({
            number,
            messages: [{ role: 'user', blocks: [{ kind: 'text', text: 'é'.repeat(length) }] }],
          }));
          expect(estimateTokens(transcriptOf(turns, budget))).toBeLessThanOrEqual(budget);
        },
      ),
    );
  });

  it('draws on every compacted upload, even one that was last shown after its turns, and on no newer one', () => {
    const uploads: any = new Map(['again', 'newer'].map((uploadId) => [uploadId, { status: 'ready' }]));
    const files = [
      { turn: 19, uploadId: 'again' },
      { turn: 20, uploadId: 'newer' },
    ];
    expect(uploadsBehind([{ number: 16, messages: [] }], { files, keepFrom: 20 } as any, uploads)).toEqual(['again']);
  });
});
