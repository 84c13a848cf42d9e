import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import { type Head, LEASE_MS, UNLEASED } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';

/** A stop may reach another Lambda instance, so it travels through the head row. */
const POLL_MS = 500;
const STOP_WAIT_MS = 10_000;

/** Time to commit the turn and tell the client. */
const DEADLINE_MARGIN_MS = 10_000;

/** The reason of a lease's signal when the user has asked for it. Any other reason is a `DogearError`. */
export const STOPPED = 'stopped';

export const leaseLost = (): DogearError =>
  new DogearError('turn_running', 'This turn was overtaken by another, or its conversation was deleted.');

export interface Lease {
  /** As it was when the lease was taken, with this worker's own updates. */
  head: Head;
  token: string;
  /** Aborts on a stop, near the Lambda's deadline, or when the lease is lost. */
  signal: AbortSignal;
  /** Waits for `work`, but throws the signal's reason as soon as that aborts. */
  unlessAborted<T>(work: Promise<T>): Promise<T>;
  /** For a write that the next step need not wait for. Its failure is only logged, and `release` waits for it. */
  inBackground(write: Promise<unknown>): void;
  /** These two throw once the lease is lost. */
  confirm(): Promise<void>;
  update(fields: Partial<Head>): Promise<void>;
  /** Never throws: a lease that cannot be released lapses. */
  release(fields?: Partial<Head>): Promise<void>;
}

export async function takeLease(
  { now, log }: Services,
  { head: heads }: ConversationStore,
  remainingMs: number,
): Promise<Lease> {
  const token = randomUUID();
  const head = await heads.acquire(token);
  const controller = new AbortController();
  const aborted = once(controller.signal, 'abort');
  const writes: Promise<unknown>[] = [];
  let leaseUntil = now() + LEASE_MS;

  async function watch(): Promise<void> {
    const isDue = leaseUntil - now() < (LEASE_MS * 2) / 3;
    const current = await (isDue ? heads.updateLeased(token, { leaseUntil: now() + LEASE_MS }) : heads.get());
    leaseUntil = current?.leaseUntil ?? leaseUntil;
    if (current?.leaseToken !== token) controller.abort(leaseLost());
    else if (current.stopToken === token) controller.abort(STOPPED);
  }
  const watcher = setInterval(() => watch().catch((error) => log.error('lease_check_failed', error)), POLL_MS).unref();
  const outOfTime = () =>
    controller.abort(new DogearError('out_of_time', 'The turn ran out of time. Ask to continue.'));
  const deadline = setTimeout(outOfTime, Math.max(0, remainingMs - DEADLINE_MARGIN_MS)).unref();

  return {
    head,
    token,
    signal: controller.signal,
    async unlessAborted(work) {
      await Promise.race([work, aborted]);
      controller.signal.throwIfAborted();
      return work;
    },
    inBackground(write) {
      writes.push(write.catch((error) => log.error('background_write_failed', error)));
    },
    async confirm() {
      if ((await heads.get())?.leaseToken !== token) throw leaseLost();
    },
    async update(fields) {
      if (!(await heads.updateLeased(token, fields))) throw leaseLost();
      Object.assign(head, fields);
    },
    async release(fields) {
      await Promise.all(writes);
      clearInterval(watcher);
      clearTimeout(deadline);
      await heads.updateLeased(token, { ...fields, ...UNLEASED }).catch((error) => log.error('release_failed', error));
    },
  };
}

export const isLeased = (head: Head | undefined, now: number): boolean => (head?.leaseUntil ?? 0) > now;

/** Returns when the running turn has ended, so that the next message is not refused. */
export async function stopTurn({ now }: Services, { head: heads }: ConversationStore, head: Head): Promise<void> {
  const token = head.leaseToken;
  if (!token || !isLeased(head, now())) return;
  await heads.requestStop(token);
  for (let waited = 0; waited < STOP_WAIT_MS; waited += POLL_MS / 5) {
    if ((await heads.get())?.leaseToken !== token) return;
    await sleep(POLL_MS / 5);
  }
  // A worker that has not answered by now is probably dead. Taking its lease lets the next turn start and seal its turn.
  await heads.updateLeased(token, UNLEASED);
}
