import { parseArgs } from 'node:util';
import { serve } from './serve.ts';

export async function main(args: string[]): Promise<number> {
  const text = (value: string) => ({ type: 'string', default: value }) as const;
  const options = { port: text('8787'), data: text('.dogear'), model: text('offline') };
  const { values } = parseArgs({ args, options, allowPositionals: true });
  await serve({
    port: Number(values.port),
    data: values.data,
    model: values.model === 'bedrock' ? 'bedrock' : 'offline',
  });
  return 0;
}
