// A child whose jobs go wrong in each way that a parser can.
import { createHash } from 'node:crypto';
import { getPriority } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { serve } from '../../../../shared/documents/pool/serve.ts';
import { DogearError } from '../../../../shared/errors.ts';

const hoard: unknown[] = [];
const seen = new WeakSet<Uint8Array>();
let poisoned = false;

function takeWasmMemory(megabytes: number) {
  const memory = new WebAssembly.Memory({ initial: megabytes * 16 });
  hoard.push(new Uint8Array(memory.buffer).fill(1));
}

const jobs = {
  about: async () => ({ pid: process.pid, env: Object.keys(process.env), priority: getPriority() }),
  inspect: async (file: Uint8Array, note: string) => {
    const isKnown = seen.has(file);
    seen.add(file);
    return { checksum: createHash('sha1').update(file).digest('hex'), note, isKnown };
  },
  heapLimit: async () => getHeapStatistics().heap_size_limit,
  take: async (megabytes: number) => takeWasmMemory(megabytes),
  runAway: async () => {
    for (;;) hoard.length < 20 && takeWasmMemory(50);
  },
  hang: async () => {
    for (;;);
  },
  pause: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms, 'done')),
  exit: async () => process.exit(3),
  poison: async () => {
    poisoned = true;
  },
  dieIfPoisoned: async () => (poisoned ? process.exit(3) : 'alive'),
  refuse: () => Promise.reject(new DogearError('password_protected', 'It is locked.')),
  fault: () => Promise.reject(new RangeError('secret words of the file')),
  chatter: async () => console.error('secret words of the file'),
};

export type Trouble = typeof jobs;

serve(jobs);
