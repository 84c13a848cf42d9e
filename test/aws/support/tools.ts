// The programs that .ci/install-tools installs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const TOOLS = process.env.DOGEAR_TOOLS ?? join(homedir(), '.cache/dogear-tools');

export function tool(path: string): string {
  const found = join(TOOLS, path);
  if (!existsSync(found)) throw new Error(`${found} is missing. Run .ci/install-tools first.`);
  return found;
}

/** A program that gets only the given environment, and so never the machine's credentials or proxy. */
export function startProgram(path: string, args: string[], options: { cwd: string; env: Record<string, string> }) {
  const env = { AWS_EC2_METADATA_DISABLED: 'true', HOME: options.cwd, ...options.env };
  const child = spawn(tool(path), args, { cwd: options.cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, 'exit');
  return {
    pid: child.pid,
    output: () => output,
    /** Waits for `work`, but fails with the program's output if that ends first. */
    whileRunning: <T>(work: Promise<T>): Promise<T> =>
      Promise.race([work, exited.then(() => Promise.reject(new Error(`${path} ended:\n${output.slice(-4000)}`)))]),
    async close() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
