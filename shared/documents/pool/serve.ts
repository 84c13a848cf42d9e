// The child's side of the pool.
import { Worker } from 'node:worker_threads';
import { DogearError, failureOf } from '../../errors.ts';
import type { JobTable, Outcome, Piece, Reply, Request } from './protocol.ts';

/**
 * A thread of its own, because a parser that runs away never yields to the main one. It watches the whole
 * process, WASM and native memory included, which no option of V8's does. Between jobs it sleeps.
 * Source text needs no bundling.
 */
const WATCHDOG = `
  Promise.all([import('node:worker_threads'), import('node:process')]).then(([{ workerData }, { default: process }]) => {
    while (true) {
      Atomics.wait(workerData.busy, 0, 0);
      const orphaned = process.ppid !== workerData.parent;
      if (orphaned || process.memoryUsage.rss() > workerData.memoryBytes) process.kill(process.pid, 'SIGKILL');
      Atomics.wait(workerData.busy, 0, 1, 25);
    }
  });`;

function outcomeOf(error: unknown): Outcome {
  if (error instanceof DogearError) return { refusal: failureOf(error) };
  return { fault: error instanceof Error ? ((error as NodeJS.ErrnoException).code ?? error.name) : typeof error };
}

export function serve(jobs: JobTable): void {
  const busy = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { busy, parent: process.ppid, memoryBytes: Number(process.argv[2]) };
  new Worker(WATCHDOG, { eval: true, execArgv: [], workerData }).unref();

  let held: Buffer | undefined;
  // The file is not counted, since that memory does come back.
  const reply = (outcome: Outcome) =>
    process.send?.({ ...outcome, memoryBytes: process.memoryUsage.rss() - (held?.length ?? 0) } satisfies Reply);

  function receive({ bytes, offset, fileLength }: Piece): void {
    if (offset === 0) held = Buffer.alloc(fileLength);
    held?.set(bytes, offset);
  }

  async function run({ job, args, usesHeldFile }: Request): Promise<void> {
    if (!usesHeldFile) held = undefined;
    Atomics.store(busy, 0, 1);
    Atomics.notify(busy, 0);
    try {
      reply({ value: await jobs[job]?.(...((held ? [held, ...args] : args) as never[])) });
    } catch (error) {
      reply(outcomeOf(error));
    }
    Atomics.store(busy, 0, 0);
  }

  process.on('disconnect', () => process.exit());
  process.on('message', (message: Piece | Request) => ('job' in message ? run(message) : receive(message)));
  reply({ value: 'started' });
}
