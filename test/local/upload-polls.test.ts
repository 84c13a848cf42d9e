import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Queue } from '../../local/queue.ts';
import { waitIfPolled } from '../../local/upload-polls.ts';

const UPLOADS = 'http://127.0.0.1/api/conversations/c1/uploads';

function running() {
  const queue = new Queue({
    handler: async () => ({ batchItemFailures: [] }),
    bucket: 'files',
    log: { info() {}, error() {} },
    startInvocation: () => () => 1000,
  });
  queue.pause();
  void queue.send('incoming/ada/c1/u1');
  const ask = (path: string, method = 'GET') => waitIfPolled(new Request(UPLOADS + path, { method }), queue);
  return { end: () => queue.resume(), ask };
}

const isHeld = (wait: Promise<void>) => Promise.race([wait.then(() => false), nextTurn(true)]);

describe('while an upload is being read', () => {
  it('a request for its status waits until the reading ends', async () => {
    const { ask, end } = running();
    const poll = ask('/u1');
    expect(await isHeld(poll)).toBe(true);
    end();
    expect(await isHeld(poll)).toBe(false);
  });

  it('that request goes on in time if the reading does not end', async () => {
    await expect(running().ask('/u1')).resolves.toBeUndefined();
  });

  it.each([
    ['/u1', 'DELETE'],
    ['/u2', 'GET'],
    ['', 'GET'],
  ])('a request for "%s" with %s does not wait', async (path, method) => {
    expect(await isHeld(running().ask(path, method))).toBe(false);
  });
});
