import { once } from 'node:events';
import { announceServer } from '../local/data-folder.ts';
import { startLocalStack } from '../local/stack.ts';

export interface ServeOptions {
  port: number;
  data: string;
  model: 'offline' | 'bedrock';
}

/** Runs the local stack until the process is told to stop. */
export async function serve({ port, data, model }: ServeOptions): Promise<void> {
  const stack = await startLocalStack({ port, dataDir: data, model, settings: process.env });
  for (const pool of Object.values(stack.pools)) pool.warm();
  announceServer(data, stack.url);
  console.log(`Ready on ${stack.url}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await stack.close();
}
