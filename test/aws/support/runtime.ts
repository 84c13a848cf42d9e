// Lambda's Runtime API on loopback, with AWS's own runtime client running a bundle on Node 24.
import { randomUUID } from 'node:crypto';
import { EventEmitter, on, once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { listenOnLoopback } from '../../../local/loopback.ts';
import { startProgram, tool } from './tools.ts';

export type Runtime = Awaited<ReturnType<typeof startRuntime>>;

/** Takes a function's properties from the template. Like one instance on AWS, it runs one invocation at a time. */
export async function startRuntime({ folder, Handler, MemorySize, Timeout }: any, env: Record<string, string>) {
  const api = new EventEmitter();
  const polls = on(api, 'poll');
  const server = await listenOnLoopback((request, response) => {
    if (request.method === 'GET') return api.emit('poll', response);
    request.on('end', () => response.writeHead(202).end());
    if (!api.emit('result', request)) request.resume();
  });
  const program = startProgram('node/bin/node', [tool('runtime/node_modules/aws-lambda-ric/index.mjs'), Handler], {
    cwd: folder,
    env: {
      ...env,
      _HANDLER: Handler,
      LAMBDA_TASK_ROOT: folder,
      AWS_LAMBDA_RUNTIME_API: new URL(server.url).host,
      AWS_LAMBDA_FUNCTION_NAME: 'dogear',
      AWS_LAMBDA_LOG_GROUP_NAME: 'dogear',
      AWS_LAMBDA_LOG_STREAM_NAME: 'dogear',
      AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
      AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(MemorySize),
    },
  });

  return {
    pid: program.pid,
    output: program.output,
    /** Gives the function's response as soon as it begins. */
    async invoke(event: unknown): Promise<IncomingMessage> {
      const [poll] = (await program.whileRunning(polls.next())).value;
      const result = once(api, 'result');
      poll.writeHead(200, {
        'content-type': 'application/json',
        'lambda-runtime-aws-request-id': randomUUID(),
        'lambda-runtime-deadline-ms': Date.now() + Timeout * 1000,
        'lambda-runtime-invoked-function-arn': 'arn:aws:lambda:us-east-1:123456789012:function:dogear',
      });
      poll.end(JSON.stringify(event));
      const [response] = await program.whileRunning(result);
      if (response.url.endsWith('/error')) throw new Error(Buffer.concat(await response.toArray()).toString());
      return response;
    },
    async close() {
      await program.close();
      await server.close();
    },
  };
}
