import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SQSEvent } from 'aws-lambda';
import PQueue from 'p-queue';
import type { QueueHandler } from '../lambdas/queue-handler.ts';
import type { Log } from '../shared/log.ts';

const CONCURRENCY = 4;
const MAX_RECEIVES = 5;
const BACK_OFF_MS = 50;

export interface QueueOptions {
  handler: QueueHandler;
  bucket: string;
  log: Log;
  /** Starts an invocation's clock, and gives the time that it has left. */
  startInvocation(): () => number;
  /** A message is not delivered before this has settled. */
  delay?(): Promise<void>;
}

/** Stands in for a bucket notification, an SQS queue and the event source of one Lambda. */
export class Queue {
  readonly #options: QueueOptions;
  readonly #invocations = new PQueue({ concurrency: CONCURRENCY });
  /** The key of each message that has not ended yet. */
  readonly #messages = new Map<Promise<void>, string>();
  readonly #deadLetters: string[] = [];
  #isClosed = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** Announces that the object was created. Settles when the message has been handled, or given up. */
  send(key: string): Promise<void> {
    const message = this.#deliver(key).finally(() => this.#messages.delete(message));
    this.#messages.set(message, key);
    return message;
  }

  /** Sends again the messages that were given up. */
  redrive(): void {
    for (const key of this.#deadLetters.splice(0)) void this.send(key);
  }

  /** The end of the oldest message with such a key, unless none is waiting or being handled. */
  endOf(isWanted: (key: string) => boolean): Promise<void> | undefined {
    return [...this.#messages].find(([, key]) => isWanted(key))?.[0];
  }

  async idle(): Promise<void> {
    while (this.#messages.size > 0) await Promise.all(this.#messages.keys());
  }

  /** Holds messages back until `resume`. */
  pause(): void {
    this.#invocations.pause();
  }

  resume(): void {
    this.#invocations.start();
  }

  /** Delivers nothing more. The objects stay, and are announced again at the next start. */
  close(): void {
    this.#isClosed = true;
    this.resume();
  }

  async #deliver(key: string): Promise<void> {
    const messageId = randomUUID();
    await this.#options.delay?.();
    for (let receives = 1; receives <= MAX_RECEIVES; receives++) {
      const event = eventOf(this.#options.bucket, key, messageId, receives);
      if (await this.#invocations.add(async () => this.#isClosed || this.#succeeds(event))) return;
      await sleep(BACK_OFF_MS * receives);
    }
    this.#deadLetters.push(key);
    this.#options.log.info('message_abandoned', { messageId });
  }

  async #succeeds(event: SQSEvent): Promise<boolean> {
    const { handler, log, startInvocation } = this.#options;
    try {
      const { batchItemFailures } = await handler(event, { getRemainingTimeInMillis: startInvocation() });
      return batchItemFailures.length === 0;
    } catch (error) {
      log.error('invocation_failed', error);
      return false;
    }
  }
}

function eventOf(bucket: string, key: string, messageId: string, receives: number): SQSEvent {
  const formEncodedKey = encodeURIComponent(key).replaceAll('%20', '+').replaceAll('%2F', '/');
  const notification = {
    eventVersion: '2.1',
    eventSource: 'aws:s3',
    eventName: 'ObjectCreated:Put',
    s3: { bucket: { name: bucket }, object: { key: formEncodedKey } },
  };
  const now = String(Date.now());
  const record = {
    messageId,
    receiptHandle: randomUUID(),
    body: JSON.stringify({ Records: [notification] }),
    attributes: {
      ApproximateReceiveCount: String(receives),
      ApproximateFirstReceiveTimestamp: now,
      SentTimestamp: now,
      SenderId: 'local',
    },
    messageAttributes: {},
    md5OfBody: '',
    eventSource: 'aws:sqs',
    eventSourceARN: 'arn:aws:sqs:us-east-1:000000000000:local',
    awsRegion: 'us-east-1',
  };
  return { Records: [record] };
}
