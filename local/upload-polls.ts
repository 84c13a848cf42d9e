import { setTimeout as sleep } from 'node:timers/promises';
import { objectAt } from '../shared/store/keys.ts';
import type { Queue } from './queue.ts';

const LONGEST_WAIT_MS = 500;
const STATUS_PATH = /\/uploads\/(\w+)$/;

/**
 * A request for the status of an upload that is in the queue waits a moment for its end. The client then hears of it
 * at once, and its polls do not take the cores from the parsers, which on AWS have cores of their own.
 */
export async function waitIfPolled({ method, url }: Request, uploads: Queue): Promise<void> {
  const uploadId = method === 'GET' && STATUS_PATH.exec(url)?.[1];
  const end = uploadId && uploads.endOf((key) => objectAt(key)?.name === uploadId);
  if (end) await Promise.race([end, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
}
