import { afterAll } from 'vitest';
import { type Chunk, createClient } from '../../client/index.ts';
import { type LocalStack, type StackOptions, startLocalStack } from '../../local/stack.ts';
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { scratchFolders } from './support.ts';

/** Starts stacks that share one parser process, and closes them after the file's tests. */
export function localStacks() {
  const scratch = scratchFolders();
  const parsers = createParsers({ processes: 1 });
  const stacks: LocalStack[] = [];
  afterAll(async () => {
    await Promise.all(stacks.map((stack) => stack.close()));
    await parsers.close();
  });
  return async (options: Partial<StackOptions> = {}) => {
    const { dataDir = scratch() } = options;
    const stack = await startLocalStack({ parsers, ...options, dataDir });
    stacks.push(stack);
    return { ...stack, dataDir, client: createClient({ baseUrl: stack.url, token: () => stack.tokenFor('ada') }) };
  };
}

export async function replyOf(chunks: AsyncIterable<Chunk>) {
  const reply = { text: '', reads: [] as unknown[] };
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') reply.text += chunk.delta;
    if (chunk.type === 'tool-input-available') reply.reads.push(chunk.input);
  }
  return reply;
}
