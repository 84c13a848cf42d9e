import { execFileSync } from 'node:child_process';
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { listenOnLoopback } from '../../../local/loopback.ts';
import { startProgram, TOOLS, tool } from '../../aws/support/tools.ts';
import { writeGguf } from './gguf.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';

/** Downloads the model once, and keeps it beside the other tools, quantised so that two cores can run it. */
async function modelFile(): Promise<string> {
  const folder = join(TOOLS, 'models', MODEL);
  const [whole, quantised] = [join(folder, 'whole.gguf'), `${folder}.gguf`];
  if (existsSync(quantised)) return quantised;
  mkdirSync(folder, { recursive: true });
  for (const name of ['config.json', 'tokenizer.json', 'model.safetensors']) {
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`${MODEL}/${name} answered ${response.status}.`);
    await pipeline(response.body as any, createWriteStream(join(folder, name)));
  }
  writeGguf(folder, whole);
  execFileSync(tool('llama/bin/llama-quantize'), [whole, join(folder, 'small.gguf'), 'Q8_0'], { stdio: 'ignore' });
  renameSync(join(folder, 'small.gguf'), quantised);
  rmSync(folder, { recursive: true });
  return quantised;
}

export async function startLlama(contextTokens: number) {
  const free = await listenOnLoopback(() => {});
  await free.close();
  const template = fileURLToPath(new URL('chat-template.jinja', import.meta.url));
  const options = `--host 127.0.0.1 --port ${new URL(free.url).port} --ctx-size ${contextTokens} --parallel 1 --temp 0 --offline`;
  const args = ['--model', await modelFile(), '--chat-template-file', template, ...options.split(' ')];
  const server = startProgram('llama/bin/llama-server', args, { cwd: TOOLS, env: {} });
  // Outside a test, nothing else would end it when the script does.
  process.once('exit', server.close);
  const isReady = async () => (await fetch(`${free.url}/health`).catch(() => {}))?.ok;
  while (!(await server.whileRunning(isReady()))) await sleep(100);
  return { url: free.url, close: server.close };
}
