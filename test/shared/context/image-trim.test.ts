import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { replayImages } from '../../../shared/context/image-trim.ts';
import { range, sumOf } from '../../../shared/numbers.ts';

const OFF = { count: Infinity, bytes: Infinity, depthTokens: Infinity, ratio: 0.5 };

/** Each message is `[tokens, ...the bytes of its images]`. The images are numbered from 1. */
function liveAfterEach(messages: number[][], limits) {
  let id = 0;
  const arrivals = messages.map(([tokens, ...sizes]) => ({
    tokens,
    images: sizes.map((bytes) => ({ id: ++id, bytes })),
  }));
  return arrivals.map((_, index) => replayImages(arrivals.slice(0, index + 1), { ...OFF, ...limits }));
}
const idsAfter = (messages, limits) =>
  liveAfterEach(messages, limits)
    .at(-1)
    .map(({ id }) => id);

describe('trimming images', () => {
  it('goes down to the ratio of the count, so that the next images only append', () => {
    const counts = liveAfterEach(Array(8).fill([10, 1]), { count: 4 }).map((live) => live.length);
    expect(counts).toEqual([1, 2, 3, 4, 2, 3, 4, 2]);
  });

  it('brings every limit down to its ratio, not only the one that was passed', () => {
    expect(idsAfter(Array(5).fill([10, 30]), { count: 4, bytes: 1000 })).toEqual([4, 5]);
    expect(
      idsAfter(
        [
          [1, 1],
          [1, 1],
          [1, 1],
          [1, 40],
          [1, 40],
        ],
        { count: 4, bytes: 100 },
      ),
    ).toEqual([5]);
  });

  it('keeps the newest image when the target rounds to none, while it fits the full limits', () => {
    expect(
      idsAfter(
        [
          [1, 1],
          [1, 1],
        ],
        { count: 1 },
      ),
    ).toEqual([2]);
    expect(
      idsAfter(
        [
          [1, 1],
          [1, 101],
        ],
        { bytes: 100 },
      ),
    ).toEqual([]);
  });

  it("counts an image's own message and every newer one as its depth, and lets a message without images trim", () => {
    expect(idsAfter([[60, 1], [40]], { depthTokens: 100 })).toEqual([1]);
    expect(idsAfter([[60, 1], [41]], { depthTokens: 100 })).toEqual([]);
  });

  it("strips none of the last message's images for a depth that is within the full limit", () => {
    expect(idsAfter([[30, 1], [70, 1, 1], [10]], { depthTokens: 100 })).toEqual([2, 3]);
  });

  const conversations = fc.array(
    fc
      .tuple(fc.nat(100), fc.array(fc.integer({ min: 1, max: 60 }), { maxLength: 3 }))
      .map(([tokens, sizes]) => [tokens, ...sizes]),
    { size: 'medium' },
  );
  const limits = fc.record({
    count: fc.integer({ min: 1, max: 8 }),
    bytes: fc.integer({ min: 50, max: 400 }),
    depthTokens: fc.integer({ min: 50, max: 900 }),
    ratio: fc.constantFrom(0, 0.5, 1),
  });

  it('always leaves the newest images, within the limits, and never brings one back', () => {
    fc.assert(
      fc.property(conversations, limits, (messages, limit) => {
        let [arrived, stripped] = [0, 0];
        for (const [index, live] of liveAfterEach(messages, limit).entries()) {
          arrived += messages[index].length - 1;
          expect(arrived - live.length).toBeGreaterThanOrEqual(stripped);
          stripped = arrived - live.length;
          expect(live.map(({ id }) => id)).toEqual(range(stripped + 1, arrived));
          expect(live.length <= limit.count && sumOf(live, (image) => image.bytes) <= limit.bytes).toBe(true);
        }
      }),
    );
  });

  it('changes the prompt once for each trim, and not once for each image', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 20 }), fc.integer({ min: 1, max: 60 }), (count, images) => {
        const oldest = liveAfterEach(Array(images).fill([1, 1]), { count }).map((live) => live[0].id);
        expect(new Set(oldest).size - 1).toBeLessThanOrEqual(images / (count / 2 + 1));
      }),
    );
  });
});
