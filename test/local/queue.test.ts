import { expect, it, vi } from 'vitest';
import { Queue } from '../../local/queue.ts';
import { createLog } from '../../shared/log.ts';

function queueOf(handle) {
  const lines: string[] = [];
  const handler = async ({ Records: [record] }: any) => ({
    batchItemFailures: (await handle(record)) === 'fail' ? [{ itemIdentifier: record.messageId }] : [],
  });
  const log = createLog((line) => lines.push(line));
  return { lines, queue: new Queue({ handler, bucket: 'files', log, startInvocation: () => () => 1000 }) };
}

it("delivers S3's notification, with the key form-encoded", async () => {
  const handle = vi.fn();
  await queueOf(handle).queue.send('incoming/a b+c');
  const { s3 } = JSON.parse(handle.mock.calls[0]![0].body).Records[0];
  expect(s3).toEqual({ bucket: { name: 'files' }, object: { key: 'incoming/a+b%2Bc' } });
});

it('redelivers after a reported failure or a throw, five times in all', async () => {
  const counts: string[] = [];
  const { queue, lines } = queueOf(({ attributes }) => {
    if (counts.push(attributes.ApproximateReceiveCount) % 2) return 'fail';
    throw new Error('down');
  });
  await queue.send('incoming/a');
  expect(counts).toEqual(['1', '2', '3', '4', '5']);
  expect(lines.at(-1)).toContain('message_abandoned');
  queue.redrive();
  await vi.waitFor(() => expect(counts[5]).toBe('1'));
  queue.close();
});

it('runs four invocations at once, and none after it is closed', async () => {
  const releases: (() => void)[] = [];
  const { queue } = queueOf(() => new Promise<void>((resolve) => releases.push(resolve)));
  for (const key of 'abcdef') void queue.send(key);
  await vi.waitFor(() => expect(releases).toHaveLength(4));
  queue.close();
  for (const release of releases) release();
  await queue.idle();
  expect(releases).toHaveLength(4);
});
