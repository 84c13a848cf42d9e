// A parent that never closes its pool. It prints its child's pid, and then does what its argument says.
import { createPool } from '../../../../shared/documents/pool/pool.ts';
import type { Trouble } from './trouble.ts';

const entry = new URL('./trouble.ts', import.meta.url);
const pool = createPool<Trouble>(1, {
  entry,
  timeLimitMs: process.argv[2] === 'freeze' ? 1000 : 60_000,
  memoryBytes: 1e9,
});

await pool.run('chatter');
console.log((await pool.run('about')).pid);
if (process.argv[2] === 'die') {
  void pool.run('hang');
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), 100);
}
if (process.argv[2] === 'freeze') {
  setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100));
  console.log(await pool.run('pause', 1200));
}
