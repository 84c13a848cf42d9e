import { createHandler as createCompleteHandler } from '../lambdas/upload-complete/handler.ts';
import { createHandler as createEnrichHandler } from '../lambdas/upload-enrich/handler.ts';
import { createApp, type Invocation } from '../shared/http/app.ts';
import type { Authenticate } from '../shared/http/auth.ts';
import type { Log } from '../shared/log.ts';
import type { Services } from '../shared/services.ts';
import { PREFIXES } from '../shared/store/prefixes.ts';
import { Queue, type QueueHandler } from './queue.ts';

export type LambdaName = 'chat' | 'complete' | 'enrich';

interface LambdaOptions {
  services: Record<LambdaName, Services>;
  authenticate: Authenticate;
  bucket: string;
  timeoutMs: number;
  log: Log;
}

/** Invokes the three Lambdas as AWS would: each with a deadline, and chat on after its response until it is done. */
export function hostLambdas({ services, authenticate, bucket, timeoutMs, log }: LambdaOptions) {
  function startInvocation(): () => number {
    const deadline = Date.now() + timeoutMs;
    return () => deadline - Date.now();
  }
  const queueFor = (handler: QueueHandler) => new Queue({ handler, bucket, log, startInvocation });
  const queues = {
    complete: queueFor(createCompleteHandler(services.complete)),
    enrich: queueFor(createEnrichHandler(services.enrich)),
  };

  const app = createApp(services.chat, authenticate);
  const running = new Set<Promise<unknown>>();
  const waitUntil: Invocation['waitUntil'] = (work) => {
    const tracked = work.catch((error) => log.error('invocation_failed', error)).finally(() => running.delete(tracked));
    running.add(tracked);
  };

  return {
    queues,
    fetch: (request: Request) => app.fetch(request, { waitUntil, remainingMs: startInvocation() }),
    /** The bucket's notification for a new object. */
    notify(key: string): void {
      if (key.startsWith(PREFIXES.incoming)) void queues.complete.send(key);
      if (key.startsWith(PREFIXES.enrich)) void queues.enrich.send(key);
    },
    /** Settles when no turn is running, nor the notes that follow one. */
    async turnsEnded(): Promise<void> {
      while (running.size > 0) await Promise.all(running);
    },
    close(): void {
      for (const queue of Object.values(queues)) queue.close();
    },
  };
}
