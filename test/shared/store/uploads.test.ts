import { describe, expect, it } from 'vitest';
import { useStorage } from '../../support/storage.ts';

const { store, newAddress } = await useStorage();
const FACTS: any = {
  revision: 'r1',
  sha256: 'abc',
  size: 3,
  format: 'txt',
  unit: 'part',
  pages: 1,
  pagesAwaitingOcr: 0,
};

async function pendingUpload(createdAt = Date.now()) {
  const { uploads } = store.conversation(newAddress());
  await uploads.create({ uploadId: 'u1', filename: 'a.txt', size: 3, status: 'pending', createdAt });
  return uploads;
}

describe('an upload row', () => {
  it('counts its deliveries, and settles once', async () => {
    const uploads = await pendingUpload();
    await uploads.claim('u1');
    expect(await uploads.claim('u1')).toMatchObject({ status: 'processing', attempts: 2 });
    await uploads.markReady('u1', FACTS);
    expect(await uploads.claim('u1')).toBeUndefined();
    expect(await uploads.markFailed('u1', { code: 'broken_file', message: 'Late.' })).toBeUndefined();
    expect(await uploads.get('u1')).toMatchObject({ status: 'ready' });
  });

  it('takes a revision only from a worker that saw the current one', async () => {
    const uploads = await pendingUpload();
    const first = await uploads.markReady('u1', FACTS);
    expect(await uploads.revise(first, { revision: 'r2' })).toMatchObject({ revision: 'r2' });
    expect(await uploads.revise(first, { revision: 'stale' })).toBeUndefined();
  });

  it('leaves a tombstone without its name, which no writer gets past', async () => {
    const uploads = await pendingUpload();
    const ready = await uploads.markReady('u1', FACTS);
    await uploads.markDeleted(ready);
    const digest = { text: 'late', tokens: 1, sections: [] };
    const writes = [
      uploads.claim('u1'),
      uploads.markReady('u1', FACTS),
      uploads.claimEnrichment('u1'),
      uploads.revise(ready, { digest }),
      uploads.addDigest(ready, digest),
    ];
    expect((await Promise.all(writes)).filter(Boolean)).toEqual([]);
    expect(JSON.stringify(await uploads.get('u1'))).not.toMatch(/a\.txt|late/);
  });

  it('reads as failed when its bytes or its event never came', async () => {
    const uploads = await pendingUpload(Date.now() - 4 * 3_600_000);
    expect(await uploads.get('u1')).toMatchObject({ status: 'failed', error: { code: 'upload_incomplete' } });
  });
});

describe('a daily allowance', () => {
  const allowance = { counter: 'microUsd', limit: 100, wording: '$1' } as const;

  it('counts reservations, and gives back what was not used', async () => {
    const { user } = newAddress();
    const settle = await store.reserve(user, 60, allowance);
    await expect(store.reserve(user, 60, allowance)).rejects.toThrow(/resets at \d{4}-\d\d-\d\dT00:00:00/);
    await settle(40);
    await store.reserve(user, 60, allowance);
    await expect(store.reserve(user, 1, allowance)).rejects.toMatchObject({ code: 'daily_limit' });
  });

  it('refuses a first request that is larger than the whole of it', async () => {
    await expect(store.reserve(newAddress().user, 101, allowance)).rejects.toMatchObject({ code: 'daily_limit' });
  });
});
