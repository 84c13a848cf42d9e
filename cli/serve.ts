import { once } from 'node:events';
import { announceServer } from '../local/data-folder.ts';
import type { StackFlags } from './options.ts';
import { startStack } from './start.ts';
import { print } from './terminal.ts';

/** Runs the local stack until the process is told to stop. */
export async function serve(flags: StackFlags & { port: number }): Promise<void> {
  const stack = await startStack(flags, { port: flags.port });
  await stack.warm();
  announceServer(flags.data, stack.url);
  if ((flags.model ?? 'offline') === 'offline') {
    print(
      'The offline model quotes passages and is not a language model. For real answers, add --model ollama, openai, anthropic or bedrock.',
    );
  }
  print(`Ready on ${stack.url}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await stack.close();
}
