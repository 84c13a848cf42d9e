import { setTimeout as sleep } from 'node:timers/promises';
import { objectAt } from '../shared/store/keys.ts';

const LONGEST_WAIT_MS = 500;
const STATUS_PATH = /\/uploads\/(\w+)$/;

/**
 * The uploads that are being read. A request for the status of one waits a moment for its end. The client then hears
 * of it at once, and its polls do not take the cores from the parsers, which on AWS have cores of their own.
 */
export class RunningUploads {
  readonly #ends = new Map<string, Promise<void>>();

  /** `key` names the posted object. */
  add(key: string, end: Promise<void>): void {
    const uploadId = objectAt(key)?.name;
    if (!uploadId) return;
    this.#ends.set(
      uploadId,
      end.finally(() => this.#ends.delete(uploadId)),
    );
  }

  /** Settles at once for any other request. */
  async waitIfPolled({ method, url }: Request): Promise<void> {
    const end = method === 'GET' && this.#ends.get(STATUS_PATH.exec(url)?.[1] ?? '');
    if (end) await Promise.race([end, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }
}
