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
    expect(
      uploadsBehind([{ number: 16, messages: [] }], { files, keepFrom: 20 } as any, { uploads, past: [] } as any),
    ).toEqual(['again']);
  });

  it("draws on a library's file that an earlier turn showed, and on none that a later one did", () => {
    const ids = ['k000000001', 'k000000002', 'k000000003'];
    const uploads = new Map(ids.map((uploadId) => [uploadId, { status: 'ready' }]));
    const showing = (number, id) => ({
      number,
      messages: [{ blocks: [{ kind: 'excerpts', frozen: { sources: [id] } }] }],
    });
    const checkpoint: any = { files: [], keepFrom: 2, compaction: { summary: { sources: [ids[0]] } } };
    const inputs: any = { uploads, past: [showing(2, ids[1]), showing(4, ids[2])] };
    expect(uploadsBehind([{ number: 3, messages: [] }], checkpoint, inputs)).toEqual(ids.slice(0, 2));
  });
});
