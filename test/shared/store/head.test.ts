import { describe, expect, it } from 'vitest';
import { LEASE_MS } from '../../../shared/store/head.ts';
import { useStorage } from '../../support/storage.ts';

const { store, clock, newAddress } = await useStorage();
const newHead = () => store.conversation(newAddress()).head;

describe('the head row', () => {
  it('gives its lease to one worker at a time, and again to the same one', async () => {
    const head = newHead();
    const { epoch } = await head.acquire('first');
    await expect(head.acquire('second')).rejects.toMatchObject({ code: 'turn_running' });
    expect(await head.acquire('first')).toMatchObject({ epoch });
  });

  it('lets a worker whose lease was taken over change nothing', async () => {
    const head = newHead();
    await head.acquire('first');
    clock.now += LEASE_MS + 1;
    await head.acquire('second');
    expect(await head.updateLeased('first', { leaseToken: undefined })).toBeUndefined();
    expect(await head.get()).toMatchObject({ leaseToken: 'second' });
  });

  it('counts at most 200 uploads, each once, and frees the place of a deleted one', async () => {
    const head = newHead();
    const seen = await head.ensure();
    for (let index = 0; index < 200; index++) await head.countUpload(`u${index}`, seen);
    await head.countUpload('u7', seen);
    await expect(head.countUpload('extra', seen)).rejects.toMatchObject({ code: 'too_many_files' });
    await head.uncountUploads(['u7']);
    await head.countUpload('extra', seen);
  });

  it('refuses turns and uploads while it is being deleted, and starts a new epoch afterwards', async () => {
    const head = newHead();
    const before = await head.acquire('first');
    await head.markDeleting(before);
    await expect(head.acquire('second')).rejects.toMatchObject({ code: 'conversation_deleting' });
    await expect(head.ensure()).rejects.toMatchObject({ code: 'conversation_deleting' });
    await head.remove(before);
    await expect(head.countUpload('u1', before)).rejects.toMatchObject({ code: 'conversation_deleting' });
    expect((await head.acquire('second')).epoch).not.toBe(before.epoch);
  });

  it('is not marked or removed on behalf of an earlier head of the same id', async () => {
    const head = newHead();
    const before = await head.ensure();
    await head.remove(before);
    clock.now++;
    const after = await head.ensure();
    await head.markDeleting(before);
    await head.remove(before);
    expect(await head.get()).toEqual(after);
  });

  it('is listed for its own user alone', async () => {
    const [mine, theirs] = [newAddress(), newAddress()];
    await store.conversation(mine).head.acquire('token');
    expect((await store.user(mine.user).conversations()).map((head) => head.conversationId)).toEqual(['c-1']);
    expect(await store.user(theirs.user).conversations()).toEqual([]);
  });
});
