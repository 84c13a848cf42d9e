import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startPlayer } from '../../bench/cost/play.ts';
import { reportOf } from '../../bench/cost/report.ts';
import { markdown } from '../../bench/inputs/documents.ts';
import { sumOf } from '../../shared/numbers.ts';

describe('the cost benchmark', () => {
  let player: any;
  beforeAll(async () => {
    player = await startPlayer({ turns: 3, cold: 1, seed: '1' });
  });
  afterAll(() => player.close());

  const spentOn = ({ shares }, use) => sumOf(shares, (share: any) => (share.use === use ? share.equivalents : 0));

  it('bills a long document as a digest and excerpts, for far less than resending it', async () => {
    const played = await player.play(markdown(60));
    expect(played).toMatchObject({ turns: 3, missedTurns: 0 });
    expect(spentOn(played, 'Whole documents')).toBe(0);
    expect(spentOn(played, 'Digests')).toBeGreaterThan(0);
    expect(spentOn(played, 'Excerpts')).toBeGreaterThan(0);
    expect(Number(/\*\*All\*\*.* ([\d.]+)×/.exec(reportOf([played]))?.[1])).toBeGreaterThan(4);
  });

  it('shows no saving on a document that is small enough to stay whole', async () => {
    const played = await player.play(markdown(3));
    expect(played.chatCalls).toBe(3);
    expect(spentOn(played, 'Whole documents')).toBeGreaterThan(0.7 * played.resendEquivalents);
    expect(spentOn(played, 'Whole documents')).toBeLessThan(played.resendEquivalents);
  });

  it('skips a file that Dogear refuses, and says why', async () => {
    const skipped = await player.play({ name: 'empty.txt', bytes: new Uint8Array() });
    expect(() => reportOf([skipped])).toThrow('Skipped empty.txt: The file is empty.');
  });
});
