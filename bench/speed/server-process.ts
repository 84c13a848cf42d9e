// The local stack in a process of its own, so that its memory is not the benchmark's. server.ts controls it.
import { type Prompt, textOf, turnsOf } from '../../local/bedrock/prompt.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { startLocalStack } from '../../local/stack.ts';
import { range } from '../../shared/numbers.ts';
import { below, randomFrom } from '../inputs/random.ts';

const READ_ORDER = /^Read (\{.*\})$/m;

/** A model that takes no time. The message `Read {…}` makes it call document_read with that input. */
function model(prompt: Prompt): Reply {
  stack.calls.length = 0;
  const last = turnsOf(prompt).at(-1)?.content ?? [];
  if (last.some(({ toolResult }) => toolResult?.status === 'error')) throw new Error(textOf(last));
  const input = prompt.toolConfig && READ_ORDER.exec(textOf(last))?.[1];
  return input ? { reads: [JSON.parse(input)] } : { text: 'It is a report. It has many pages. It ends well.' };
}

/** An embedding model that takes no time either. */
function embed(text: string): number[] {
  const random = randomFrom(text);
  return range(1, 512).map(() => below(19, random) - 9);
}

const [dataDir = '', json = '{}'] = process.argv.slice(2);
const settings = JSON.parse(json);
const stack = await startLocalStack({
  dataDir,
  settings,
  model,
  embed: settings.EMBEDDING_MODEL_ID && embed,
  resume: false,
});
const { complete, enrich } = stack.queues;
// On AWS enrichment has a machine of its own. Here it waits until it is asked for.
enrich.pause();

const ORDERS = {
  turnsEnded: stack.turnsEnded,
  uploadsCompleted: () => complete.idle(),
  async enrich() {
    enrich.resume();
    await enrich.idle();
    enrich.pause();
  },
  coolCache: () => stack.advanceClock(3600),
};

export type Order = keyof typeof ORDERS;

process.on('disconnect', () => process.exit());
process.on('message', async (order: Order) => {
  await ORDERS[order]();
  process.send?.('done');
});
process.send?.({ baseUrl: stack.url, token: await stack.tokenFor('bench') });
