import type { QueueHandler } from '../lambdas/queue-handler.ts';
import { createHandler as createCompleteHandler } from '../lambdas/upload-complete/handler.ts';
import { createHandler as createEnrichHandler } from '../lambdas/upload-enrich/handler.ts';
import type { Parsers } from '../shared/documents/types.ts';
import { createApp } from '../shared/http/app.ts';
import type { Authenticate } from '../shared/http/auth.ts';
import { createServices, type ServiceOptions } from '../shared/services.ts';
import { PREFIXES } from '../shared/store/prefixes.ts';
import { Queue } from './queue.ts';
import type { LambdaName, StackOptions } from './stack-options.ts';
import { waitIfPolled } from './upload-polls.ts';

/** A deletion that keeps failing is tried again this often, for as long as the server runs. */
const CLEANUP_RETRY_MS = 15_000;

interface LambdaOptions extends Pick<StackOptions, 'timeoutMs' | 'rewire'> {
  wiring: ServiceOptions;
  pools: Record<LambdaName, Parsers>;
  authenticate: Authenticate;
}

/** Invokes the three Lambdas as AWS would: each with a deadline, and chat on after its response until it is done. */
export function hostLambdas({ wiring, pools, authenticate, timeoutMs = 900_000, rewire }: LambdaOptions) {
  function servicesOf(lambda: LambdaName) {
    const options = { ...wiring, parsers: { ...pools[lambda], close: async () => {} } };
    return createServices(rewire?.(options, lambda) ?? options);
  }
  function startInvocation(): () => number {
    const deadline = Date.now() + timeoutMs;
    return () => deadline - Date.now();
  }

  const services = { chat: servicesOf('chat'), complete: servicesOf('complete'), enrich: servicesOf('enrich') };
  const { log } = services.chat;

  const invocations = new Set<Promise<unknown>>();
  function track<T>(invocation: Promise<T>): Promise<T> {
    const ended: Promise<unknown> = Promise.allSettled([invocation]).then(() => invocations.delete(ended));
    invocations.add(ended);
    return invocation;
  }
  /** On AWS a marker waits 15 minutes, so as to outlast every invocation that is running. Here their ends are known. */
  async function outlastInvocations(): Promise<void> {
    await Promise.all(invocations);
    // Those requests may have started turns.
    await Promise.all(running);
  }

  const delivery = { bucket: wiring.bucketName, log, startInvocation };
  const queueFor = (handler: QueueHandler, delay?: () => Promise<void>) =>
    new Queue({ ...delivery, handler: (...call) => track(handler(...call)), delay });
  const complete = createCompleteHandler(services.complete);
  const queues = {
    complete: queueFor(complete),
    enrich: queueFor(createEnrichHandler(services.enrich)),
    cleanup: queueFor(complete, outlastInvocations),
  };
  const retries = setInterval(() => queues.cleanup.redrive(), CLEANUP_RETRY_MS).unref();

  const app = createApp(services.chat, authenticate);
  const running = new Set<Promise<unknown>>();
  function waitUntil(work: Promise<unknown>): void {
    const ended = work.catch((error) => log.error('invocation_failed', error)).finally(() => running.delete(ended));
    running.add(ended);
  }
  /** Settles when no turn is running, nor the notes that follow one. */
  async function turnsEnded(): Promise<void> {
    while (running.size > 0) await Promise.all(running);
  }

  return {
    services,
    queues,
    turnsEnded,
    async fetch(request: Request): Promise<Response> {
      await waitIfPolled(request, queues.complete);
      return track(Promise.resolve(app.fetch(request, { waitUntil, remainingMs: startInvocation() })));
    },
    /** The bucket's notification of a new object. */
    notify(key: string): void {
      if (key.startsWith(PREFIXES.incoming)) void queues.complete.send(key);
      if (key.startsWith(PREFIXES.enrich)) void queues.enrich.send(key);
      if (key.startsWith(PREFIXES.cleanup)) void queues.cleanup.send(key);
    },
    /** Settles when no Lambda is running and no message waits. */
    async idle(): Promise<void> {
      await turnsEnded();
      await queues.complete.idle();
      await queues.enrich.idle();
      await queues.cleanup.idle();
    },
    async close(): Promise<void> {
      clearInterval(retries);
      for (const queue of Object.values(queues)) queue.close();
      await Promise.all(Object.values(services).map((each) => each.close()));
    },
  };
}
