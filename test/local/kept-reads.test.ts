import { expect, it } from 'vitest';
import { KeptReads } from '../../local/kept-reads.ts';

const answerOf = (text) => ({ body: Buffer.from(text) });
const read = async (reads, now, request = 'row') => String((await reads.read(request, async () => answerOf(now))).body);

it('gives the same answer to the same request until a write begins', async () => {
  const reads = new KeptReads();
  expect([await read(reads, 'old'), await read(reads, 'new'), await read(reads, 'own', 'other')]).toEqual([
    'old',
    'old',
    'own',
  ]);
  const end = reads.beginWrite();
  expect(await read(reads, 'during')).toBe('during');
  end();
  expect([await read(reads, 'new'), await read(reads, 'newer')]).toEqual(['new', 'new']);
});

it.each(['before', 'during'])('keeps no answer to a read that a write overlapped, which began %s it', async (when) => {
  const reads = new KeptReads();
  const early = when === 'before' ? reads.beginWrite() : undefined;
  await reads.read('row', async () => {
    (early ?? reads.beginWrite())();
    return answerOf('old');
  });
  expect(await read(reads, 'new')).toBe('new');
});
