import PQueue from 'p-queue';
import { type ParserProcess, type ProcessOptions, startProcess } from './parser-process.ts';
import { type JobTable, ParserStopped, type Request } from './protocol.ts';

export type Run<Jobs extends JobTable> = <Job extends keyof Jobs & string>(
  job: Job,
  ...args: Parameters<Jobs[Job]>
) => Promise<Awaited<ReturnType<Jobs[Job]>>>;

export interface Pool<Jobs extends JobTable> {
  readonly size: number;
  run: Run<Jobs>;
  /** Jobs that `work` runs one after the other need not wait again, so their process keeps the file that it holds. */
  takeTurn<T>(work: (run: Run<Jobs>) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Up to `size` processes, each started when a job first finds none idle. Further jobs wait their turn. */
export function createPool<Jobs extends JobTable>(size: number, options: ProcessOptions): Pool<Jobs> {
  const queue = new PQueue({ concurrency: size });
  const busy = new Set<ParserProcess>();
  let idle: ParserProcess[] = [];
  let closed = false;

  async function ask(request: Request, used?: ParserProcess): Promise<unknown> {
    if (closed) throw new ParserStopped('The parser pool is closed.');
    const child = used ?? startProcess(options);
    busy.add(child);
    try {
      return await child.ask(request);
    } finally {
      busy.delete(child);
      idle.push(child);
    }
  }

  async function dispatch(request: Request): Promise<unknown> {
    idle = idle.filter((child) => child.isUsable());
    const used = idle.pop();
    try {
      return await ask(request, used);
    } catch (error) {
      // Earlier files may have left the child short of memory, or damaged. A file is blamed only for a fresh one's death.
      if (used?.hasCrashed()) return ask(request);
      throw error;
    }
  }

  const runNow: Run<Jobs> = (job, ...args) => dispatch({ job, args }) as Promise<never>;
  return {
    size,
    run: (job, ...args) => queue.add(() => runNow(job, ...args)),
    takeTurn: (work) => queue.add(() => work(runNow)),
    async close() {
      closed = true;
      await Promise.all([...idle, ...busy].map((child) => child.stop()));
    },
  };
}
