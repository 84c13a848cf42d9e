import { readFileSync } from 'node:fs';

const SAMPLE_MS = 20;

/** Empty for a process that has ended, and on systems other than Linux. */
function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function largestIn(pid: string): number {
  const own = 1024 * Number(/VmRSS:\s*(\d+)/.exec(procFile(pid, 'status'))?.[1] ?? 0);
  const children = procFile(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  return Math.max(own, ...children.map(largestIn));
}

/** Watches a process and its descendants. The function that it gives ends the watch, with the largest one's peak. */
export function watchMemory(pid: number | undefined): () => number {
  let peakBytes = 0;
  const look = () => {
    peakBytes = Math.max(peakBytes, largestIn(String(pid)));
  };
  const timer = setInterval(look, SAMPLE_MS).unref();
  return () => {
    clearInterval(timer);
    look();
    return peakBytes;
  };
}
