import { once } from 'node:events';
import { createClient } from '../../client/index.ts';
import { createTransport } from '../../client/transport.ts';
import { type Call, clock, type Span } from './calls.ts';
import { watchMemory } from './memory.ts';
import { type Sample, sampleOf } from './sample.ts';
import type { Order } from './server-process.ts';
import type { Workspace } from './workspace.ts';

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The part of some work that counts, given the whole of it and its calls to the model. */
export type Part = (whole: Span, modelCalls: Call[]) => Span;

export async function startServer(workspace: Workspace, { dataDir = workspace.newFolder(), settings = {} } = {}) {
  const entry = workspace.compiled('bench/speed/server-process.js');
  const { child, ended, takeCalls, stop } = workspace.launch(
    [entry, dataDir, JSON.stringify(settings)],
    ['ignore', 'ignore', 'inherit', 'ipc'],
  );
  const died = () => ended.then(() => Promise.reject(new Error('The server has ended.')));
  const nextMessage = async () => (await Promise.race([once(child, 'message'), died()]))[0];
  const address: { baseUrl: string; token: string } = await nextMessage();

  async function order(what: Order): Promise<void> {
    child.send(what);
    await nextMessage();
  }

  /** Holds the client back after a post to the bucket, so that no figure depends on how often it polls. */
  const fetchWithoutPolling: typeof fetch = async (url, init) => {
    const response = await fetch(url, init);
    if (init?.body instanceof FormData) await order('uploadsCompleted');
    return response;
  };

  return {
    dataDir,
    settings,
    order,
    stop,
    client: createClient({ ...address, fetch: fetchWithoutPolling }),
    /** The client has no call for this. */
    importHistory: (id: string, messages: object[]) =>
      createTransport(address).json('PUT', `/conversations/${id}`, { messages }),

    async measure(work: () => Promise<unknown>, part: Part = (whole) => whole): Promise<Sample> {
      takeCalls();
      const peakBytes = watchMemory(child.pid);
      const started = clock();
      await work();
      const whole = { started, ended: clock() };
      await order('turnsEnded');
      const calls = takeCalls();
      const modelCalls = calls.filter(({ service }) => service === 'bedrock');
      return sampleOf(part(whole, modelCalls), calls, peakBytes());
    },
  };
}

/** A new process on the same data, with nothing in its memory. */
export async function restart(workspace: Workspace, server: Server): Promise<Server> {
  await server.stop();
  return startServer(workspace, server);
}
