import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { clock } from './calls.ts';
import { watchMemory } from './memory.ts';
import { type Sample, sampleOf } from './sample.ts';
import type { Workspace } from './workspace.ts';

interface CommandOptions {
  /** The program is stopped once it prints a line that starts with this. Otherwise it runs to its end. */
  until?: string;
  variables?: Record<string, string>;
}

/** Runs Node with these arguments, timed from the start of its process. */
export async function measureNode(workspace: Workspace, args: string[], options: CommandOptions = {}): Promise<Sample> {
  const started = clock();
  const { child, ended, takeCalls, stop } = workspace.launch(args, ['ignore', 'pipe', 'pipe'], options.variables);
  const peakBytes = watchMemory(child.pid);
  const complaints = text(child.stderr as Readable);
  const lines = createInterface(child.stdout as Readable);
  lines.on('line', (line) => options.until && line.startsWith(options.until) && lines.emit('reached'));

  const succeeded = await Promise.race([once(lines, 'reached'), ended.then((code) => code === 0 && !options.until)]);
  const sample = sampleOf({ started, ended: clock() }, takeCalls(), peakBytes());
  await stop();
  if (!succeeded) throw new Error(`${args.join(' ')} failed: ${await complaints}`);
  return sample;
}

export const measureDogear = (workspace: Workspace, args: string[], options?: CommandOptions): Promise<Sample> =>
  measureNode(workspace, [workspace.compiled('bin/dogear.js'), ...args], options);
