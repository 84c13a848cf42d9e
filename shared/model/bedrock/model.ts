import {
  BedrockRuntimeClient,
  type BedrockRuntimeClientConfig,
  type ContentBlockDelta,
  ConverseStreamCommand,
  type StopReason,
  type TokenUsage,
} from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { CONNECTIONS } from '../../connections.ts';
import { ENDED_EARLY, type FinishReason, type Model, ModelError, type ReplyPart } from '../model.ts';
import type { ModelEntry } from '../profiles.ts';
import type { Usage } from '../usage.ts';
import { modelErrorOf } from './errors.ts';
import { bedrockProfile, converseRequestOf, type Signature } from './request.ts';

const FINISH_REASONS: Partial<Record<StopReason, FinishReason>> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  guardrail_intervened: 'content-filter',
  content_filtered: 'content-filter',
  tool_use: 'tool-calls',
};

export function createBedrockClient(config: BedrockRuntimeClientConfig = {}): BedrockRuntimeClient {
  return new BedrockRuntimeClient({
    // The SDK gives up on throttling within seconds, and never repeats a stream that has opened. The caller retries.
    maxAttempts: 1,
    // The default, HTTP/2, opens a connection for every call. This one is kept alive, and given up if it stalls.
    requestHandler: new NodeHttpHandler({ ...CONNECTIONS, socketTimeout: 120_000 }),
    ...config,
  });
}

/** A model behind Bedrock's ConverseStream. */
export function bedrockModel(client: BedrockRuntimeClient, entry: ModelEntry): Model {
  const profile = bedrockProfile(entry);
  return {
    profile,
    async stream(prompt, { signal, onText } = {}) {
      const parts = new Map<number | undefined, ReplyPart>();
      let stopReason: StopReason | undefined;
      let usage: Usage | undefined;
      let requestId: string | undefined;
      let failure: ModelError | undefined;
      try {
        const command = new ConverseStreamCommand(converseRequestOf(prompt, profile));
        const { stream = [], $metadata } = await client.send(command, { abortSignal: signal });
        requestId = $metadata.requestId;
        for await (const { contentBlockStart: start, contentBlockDelta: next, messageStop, metadata } of stream) {
          if (start?.start?.toolUse) {
            const { toolUseId: id = '', name = '' } = start.start.toolUse;
            parts.set(start.contentBlockIndex, { kind: 'toolUse', id, name, json: '' });
          }
          if (next?.delta) parts.set(next.contentBlockIndex, extended(parts.get(next.contentBlockIndex), next.delta));
          if (next?.delta?.text) onText?.(next.delta.text);
          stopReason ??= messageStop?.stopReason;
          usage ??= metadata?.usage && usageOf(metadata.usage);
        }
      } catch (error) {
        failure = modelErrorOf(error as Error, requestId);
      }

      const written = { parts: [...parts.values()], usage };
      const finishReason = stopReason && FINISH_REASONS[stopReason];
      if (finishReason) return { ...written, finishReason };
      // A stream that is cut or aborted ends without throwing, so only its stop event shows that it is whole.
      const message = stopReason ? `The model's reply was unusable (${stopReason}).` : ENDED_EARLY;
      const logFields = { requestId, reason: stopReason ?? 'ended_early' };
      return { ...written, failure: failure ?? new ModelError('transient', message, { logFields }) };
    },
  };
}

/** Text and reasoning have no start event: their first delta opens them. */
function extended(part: ReplyPart | undefined, { text, reasoningContent, toolUse }: ContentBlockDelta): ReplyPart {
  if (part?.kind === 'toolUse') return { ...part, json: part.json + (toolUse?.input ?? '') };
  const before = part?.text ?? '';
  if (!reasoningContent) return { kind: 'text', text: before + (text ?? '') };
  const { text: thought = '', ...signature } = reasoningContent;
  const known = part?.kind === 'reasoning' ? (part.providerData as Signature) : {};
  return { kind: 'reasoning', text: before + thought, providerData: { ...known, ...signature } };
}

const usageOf = (usage: TokenUsage): Usage => ({
  inputTokens: usage.inputTokens ?? 0,
  cacheReadTokens: usage.cacheReadInputTokens ?? 0,
  cacheWriteTokens: usage.cacheWriteInputTokens ?? 0,
  outputTokens: usage.outputTokens ?? 0,
});
