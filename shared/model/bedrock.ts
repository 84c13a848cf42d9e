import {
  BedrockRuntimeClient,
  type BedrockRuntimeClientConfig,
  ConverseStreamCommand,
  type ConverseStreamRequest,
} from '@aws-sdk/client-bedrock-runtime';
import { StandardRetryStrategy } from '@smithy/core/retry';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { CONNECTIONS } from '../connections.ts';
import { DogearError } from '../errors.ts';
import { modelErrorOf } from './errors.ts';
import { type Reply, ReplyBuilder } from './reply.ts';

export interface CallOptions {
  signal?: AbortSignal;
  onText?(delta: string): void;
}

export interface Model {
  /** Throws where nothing was written. A reply that broke off comes back with what it has, and its `failure`. */
  converse(request: ConverseStreamRequest, options?: CallOptions): Promise<Reply>;
  close(): void;
}

export function createModel(config: BedrockRuntimeClientConfig = {}): Model {
  const client = new BedrockRuntimeClient({
    // The SDK's own pause after a 503 is 50 ms, which is over before anything can have changed.
    retryStrategy: new StandardRetryStrategy({ maxAttempts: 4, baseDelay: 1000 }),
    // The default, HTTP/2, opens a connection for every call. This one is kept alive, and given up if it stalls.
    requestHandler: new NodeHttpHandler({ ...CONNECTIONS, socketTimeout: 120_000 }),
    ...config,
  });
  return {
    async converse(request, { signal, onText } = {}) {
      const builder = new ReplyBuilder();
      // A stream that is cut or aborted ends without throwing, so only its stop event shows that it is whole.
      let failure = new DogearError('model_failed', "The model's reply ended early.");
      try {
        const { stream } = await client.send(new ConverseStreamCommand(request), { abortSignal: signal });
        for await (const event of stream ?? []) {
          builder.add(event);
          const text = event.contentBlockDelta?.delta?.text;
          if (text) onText?.(text);
        }
      } catch (error) {
        failure = modelErrorOf(error);
      }
      const { reply } = builder;
      if (reply.stopReason) return reply;
      if (reply.blocks.length === 0) throw failure;
      return { ...reply, failure };
    },
    close: () => client.destroy(),
  };
}
