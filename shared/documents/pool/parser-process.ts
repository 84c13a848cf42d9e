// The parent's hold on one child process.
import { fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { DogearError } from '../../errors.ts';
import { ParserStopped, type Piece, type Reply, type Request } from './protocol.ts';

export interface ProcessOptions {
  entry: URL;
  timeLimitMs: number;
  memoryBytes: number;
  /** It gives way to all other work. */
  background?: boolean;
}

export interface ParserProcess {
  /** One request at a time. */
  ask(request: Request): Promise<unknown>;
  isUsable(): boolean;
  /** It ended without being told to. */
  hasCrashed(): boolean;
  stop(): Promise<void>;
}

const TICK_MS = 100;
const SHUTDOWN_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'];
/** The share of its memory above which a child is replaced: WASM never gives any back. */
const BLOATED = 0.5;
/** V8 collects hard only near its own limit, so that has to lie below ours. */
const HEAP_SHARE = 0.75;
/** Lambda sizes the young heap for one process that has all the memory, and a child would inherit that flag. */
const YOUNG_HEAP = '--max-semi-space-size=16';
/** A message is copied twice on either side, so a file travels in pieces of this size. */
const PIECE_BYTES = 2 ** 20;
/** Otherwise glibc keeps the memory of freed pictures for later, which is some 60 MB in a child that does OCR. */
const FRUGAL_MALLOC = { MALLOC_MMAP_THRESHOLD_: String(2 ** 20) };
const NODE_VERSION = Number.parseInt(process.versions.node, 10);
/**
 * Every core has a child, so whatever V8 collects or compiles on other threads only takes turns with one. V8's flags
 * come and go, and Node does not start with one that it lacks, so each goes only to versions that are known to have it.
 */
const FRUGAL_V8 = [
  '--v8-pool-size=1',
  ...(NODE_VERSION <= 24 ? ['--single-threaded-gc', '--max-inlined-bytecode-size-cumulative=200'] : []),
  ...(NODE_VERSION <= 20 ? ['--interrupt-budget=1500000', '--always-sparkplug'] : []),
];
/**
 * A small heap is collected in full several times for each file, and each time loses compiled code. Sparing it that
 * costs some 60 MB, and saves a seventh of the time of a long Office file. Background work keeps its memory low instead.
 */
const ROOMY_HEAP = NODE_VERSION <= 24 ? ['--initial-old-space-size=128'] : [];

/** Counts ticks, not the clock: the time for which Lambda kept the process frozen is then a single tick. */
function afterRunning(ms: number, expire: () => void): NodeJS.Timeout {
  let left = ms;
  return setInterval(() => {
    left -= TICK_MS;
    if (left <= 0) expire();
  }, TICK_MS);
}

function causeOfDeath(signal: NodeJS.Signals | null, { memoryBytes }: ProcessOptions): Error {
  // The watchdog and the kernel kill; V8 aborts.
  if (signal === 'SIGKILL' || signal === 'SIGABRT') {
    const limit = `${Math.round(memoryBytes / 1e6).toLocaleString('en')} MB`;
    return new DogearError('file_too_large', `Reading the file takes more than ${limit} of memory. Split it.`);
  }
  if (signal && SHUTDOWN_SIGNALS.includes(signal)) return new ParserStopped('The parser process was shut down.');
  return new DogearError('broken_file', 'The file crashed its parser, and is probably damaged. Save it again.');
}

function resultOf(reply: Reply): unknown {
  if ('value' in reply) return reply.value;
  if ('refusal' in reply) throw new DogearError(reply.refusal.code, reply.refusal.message);
  const cause = Object.assign(new Error('A parser failed.'), { name: reply.fault });
  // A package that is missing is no fault of the file's.
  if (/MODULE_NOT_FOUND|DLOPEN|ENOENT/.test(reply.fault)) throw cause;
  throw new DogearError('broken_file', 'The file is damaged and could not be read. Save it again.', { cause });
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // A sandbox may forbid it, and the work gets done all the same.
  }
}

export function startProcess(options: ProcessOptions): ParserProcess {
  const { entry, memoryBytes, timeLimitMs, background } = options;
  const heapMegabytes = Math.floor((HEAP_SHARE * memoryBytes) / 2 ** 20);
  // Source needs the parent's loader. Compiled code takes none of its flags: --eval would run the caller's program again.
  const inherited = entry.pathname.endsWith('.ts') ? process.execArgv : [];
  const heap = [YOUNG_HEAP, `--max-old-space-size=${heapMegabytes}`, ...(background ? [] : ROOMY_HEAP)];
  const child = fork(entry, [String(memoryBytes)], {
    // No credentials. On Lambda, Node itself needs the library path.
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, ...(background && FRUGAL_MALLOC) },
    execArgv: [...inherited, ...FRUGAL_V8, ...heap],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  if (background && child.pid) lowerPriority(child.pid);
  // While a reply is awaited, its timer keeps the parent alive.
  child.unref();
  child.channel?.unref();

  let state: 'usable' | 'stopped' | 'crashed' = 'usable';
  let awaited: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  const ended = new Promise<void>((resolve) => {
    const end = (error: Error) => {
      if (state === 'usable') state = 'crashed';
      awaited?.reject(error);
      resolve();
    };
    child.on('error', end).on('exit', (_code, signal) => end(causeOfDeath(signal, options)));
  });
  child.on('message', (reply: Reply) => awaited?.resolve(reply));

  function stop(error: Error = new ParserStopped('The parser process was stopped.')): Promise<void> {
    state = 'stopped';
    awaited?.reject(error);
    child.ref();
    child.kill('SIGKILL');
    return ended;
  }

  function nextReply(limitMs: number): Promise<Reply> {
    const message = `The file was still not read after ${limitMs / 1000} seconds. It is damaged or too complex.`;
    const timer = afterRunning(limitMs, () => stop(new DogearError('broken_file', message)));
    return new Promise<Reply>((resolve, reject) => {
      awaited = { resolve, reject };
    }).finally(() => clearInterval(timer));
  }

  // A write fails only when the child has died, and its exit tells why.
  const write = (message: Piece | Request) => new Promise((resolve) => child.send(message, resolve));
  let held: WeakRef<Uint8Array> | undefined;

  /** The child keeps a file for as long as its jobs are about it. The bytes must not change in that time. */
  async function send({ job, args }: Request): Promise<void> {
    const [file, ...rest] = args;
    const isHeld = file === held?.deref();
    const isFile = file instanceof Uint8Array && file.length > 0;
    held = isFile ? new WeakRef(file) : undefined;
    for (let offset = 0; isFile && !isHeld && offset < file.length; offset += PIECE_BYTES) {
      await write({ bytes: file.subarray(offset, offset + PIECE_BYTES), offset, fileLength: file.length });
    }
    await write(isFile ? { job, args: rest, usesHeldFile: true } : { job, args });
  }

  const started = nextReply(Math.max(timeLimitMs, 60_000));
  return {
    async ask(request) {
      await started.catch((cause) => {
        throw cause instanceof ParserStopped ? cause : new Error('The parser process did not start.', { cause });
      });
      const [reply] = await Promise.all([nextReply(timeLimitMs), send(request)]);
      // After a fault, an engine's memory is not to be trusted with the next file.
      if ('fault' in reply || reply.memoryBytes > BLOATED * memoryBytes) void stop();
      return resultOf(reply);
    },
    isUsable: () => state === 'usable',
    hasCrashed: () => state === 'crashed',
    stop: () => stop(),
  };
}
