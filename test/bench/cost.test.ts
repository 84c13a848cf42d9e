import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { compareOn } from '../../bench/cost/compare.ts';
import { reportOf } from '../../bench/cost/report.ts';
import { markdown } from '../../bench/inputs/documents.ts';
import { save, sharedParsers } from '../local/documents/folder.ts';
import { scratchFolders } from '../local/support.ts';

const scratch = scratchFolders();
const shared = sharedParsers();
afterAll(shared.close);

async function reportOn({ name, bytes }, cold) {
  const path = join(save(scratch(), { [name]: bytes }), name);
  return reportOf([await compareOn(path, { turns: 3, cold, seed: '1' }, shared.parsers)]);
}

/** The figures of the row that starts with `label`. */
const rowOf = (report, label) =>
  report
    .split('\n')
    .find((line) => line.startsWith(`| ${label}`))
    .split('|')
    .slice(2, -1)
    .map((cell) => Number(cell.replace(/[^\d.]/g, '')));

describe('the cost benchmark', () => {
  it('bills a long document as a digest and excerpts, and resending it for more when the cache goes cold', async () => {
    const [cold, warm] = [await reportOn(markdown(60), 1), await reportOn(markdown(60), 0)];
    const [, , resent, saving, , found] = rowOf(cold, '**All**');
    expect(saving).toBeGreaterThan(4);
    expect(found).toBe(100);
    expect(rowOf(warm, '**All**')[2]).toBeLessThan(resent / 2);
    expect(rowOf(cold, 'Whole documents')[0]).toBe(0);
    expect(rowOf(cold, 'Digests')[0]).toBeGreaterThan(0);
    expect(rowOf(cold, 'Excerpts')[0]).toBeGreaterThan(0);
  });

  it('shows no saving on a document that is small enough to stay whole', async () => {
    const report = await reportOn(markdown(3), 1);
    expect(rowOf(report, '**All**')[3]).toBeLessThanOrEqual(1);
    expect(rowOf(report, 'Whole documents')[0]).toBeGreaterThan(0);
  });

  it('skips a file that Dogear refuses, and says why', async () => {
    await expect(reportOn({ name: 'empty.txt', bytes: '' }, 0)).rejects.toThrow(
      'Skipped empty.txt: The file is empty.',
    );
  });
});
