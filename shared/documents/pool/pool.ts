import PQueue from 'p-queue';
import { type ParserProcess, type ProcessOptions, startProcess } from './parser-process.ts';
import type { JobTable } from './protocol.ts';

export interface Pool<Jobs extends JobTable> {
  run<Job extends keyof Jobs & string>(
    job: Job,
    ...args: Parameters<Jobs[Job]>
  ): Promise<Awaited<ReturnType<Jobs[Job]>>>;
  close(): Promise<void>;
}

/** Up to `size` processes, each started when a job first finds none idle. Further jobs wait their turn. */
export function createPool<Jobs extends JobTable>(size: number, options: ProcessOptions): Pool<Jobs> {
  const queue = new PQueue({ concurrency: size });
  const busy = new Set<ParserProcess>();
  let idle: ParserProcess[] = [];
  let closed = false;

  async function dispatch(job: string, args: unknown[]): Promise<unknown> {
    if (closed) throw new Error('The parser pool is closed.');
    idle = idle.filter((child) => child.isUsable());
    const child = idle.pop() ?? startProcess(options);
    busy.add(child);
    try {
      return await child.ask({ job, args });
    } finally {
      busy.delete(child);
      idle.push(child);
    }
  }

  return {
    run: (job, ...args) => queue.add(() => dispatch(job, args)) as Promise<never>,
    async close() {
      closed = true;
      await Promise.all([...idle, ...busy].map((child) => child.stop()));
    },
  };
}
