import type { APICallError, LanguageModelV3, LanguageModelV3StreamPart, LanguageModelV3Usage } from '@ai-sdk/provider';
import { sumOf } from '../../numbers.ts';
import {
  BUSY,
  ENDED_EARLY,
  type Model,
  ModelError,
  type Prompt,
  type ReplyPart,
  refusalKindOf,
  textsIn,
} from '../model.ts';
import type { ModelEntry } from '../profiles.ts';
import { promptTokensOf, type Usage } from '../usage.ts';
import { aiSdkProfile, callOptionsOf } from './request.ts';

export const HOW_TO_ENLARGE =
  'Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or llama.cpp with --ctx-size 32768, and then restart Dogear.';

type Finish = Extract<LanguageModelV3StreamPart, { type: 'finish' }>;

/** Any language model of the AI SDK. */
export function aiSdkModel(model: LanguageModelV3, entry: ModelEntry): Model {
  const profile = aiSdkProfile(entry, model);
  return {
    profile,
    async stream(prompt, { signal, onText } = {}) {
      const parts = new Map<string, ReplyPart>();
      let finish: Finish | undefined;
      try {
        const { stream } = await model.doStream({ ...callOptionsOf(prompt, profile), abortSignal: signal });
        for await (const event of stream) {
          if (event.type === 'error') throw event.error;
          if (event.type === 'finish') finish = event;
          if (event.type === 'text-delta' && event.delta) onText?.(event.delta);
          collect(parts, event);
        }
      } catch (error) {
        return { parts: [...parts.values()], failure: modelErrorOf(error) };
      }

      const written = { parts: [...parts.values()], usage: finish && usageOf(finish.usage) };
      const reason = finish?.finishReason.unified;
      if (!reason || reason === 'error' || reason === 'other') {
        return { ...written, failure: new ModelError('transient', ENDED_EARLY) };
      }
      const failure = written.usage && cutPromptError(prompt, promptTokensOf(written.usage));
      if (failure) return { ...written, failure };
      // Some local servers report a plain stop after a tool call.
      const calledTool = reason === 'stop' && written.parts.some(({ kind }) => kind === 'toolUse');
      return { ...written, finishReason: calledTool ? 'tool-calls' : reason };
    },
  };
}

function collect(parts: Map<string, ReplyPart>, event: LanguageModelV3StreamPart): void {
  if (event.type === 'tool-call') {
    const { toolCallId: id, toolName: name, input: json, providerMetadata: providerData } = event;
    parts.set(`call ${parts.size}`, { kind: 'toolUse', id, name, json, providerData });
  } else if (event.type === 'text-delta' || event.type === 'reasoning-start' || event.type === 'reasoning-delta') {
    const kind = event.type === 'text-delta' ? 'text' : 'reasoning';
    const key = `${kind} ${event.id}`;
    const part = parts.get(key) ?? { kind, text: '' };
    if (part.kind !== 'toolUse' && 'delta' in event) part.text += event.delta;
    parts.set(key, part);
  }
  // A signature may come with any event of the reasoning that it belongs to.
  if (event.type === 'reasoning-start' || event.type === 'reasoning-delta' || event.type === 'reasoning-end') {
    const part = parts.get(`reasoning ${event.id}`);
    if (part?.kind === 'reasoning') part.providerData = event.providerMetadata ?? part.providerData;
  }
}

/** Nothing where the server did not count, so that the call is billed by estimate and not as free. */
function usageOf({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage | undefined {
  const { total, cacheRead: cacheReadTokens = 0, cacheWrite: cacheWriteTokens = 0 } = inputTokens;
  if (!total) return undefined;
  const uncached = Math.max(0, total - cacheReadTokens - cacheWriteTokens);
  return { inputTokens: uncached, cacheReadTokens, cacheWriteTokens, outputTokens: outputTokens.total ?? 0 };
}

/** No tokenizer makes fewer tokens of a text than this, short of a few contractions. Vowel signs belong to their word. */
const leastTokensOf = (text: string): number => 0.9 * (text.match(/\p{L}[\p{L}\p{M}]*|\p{N}{1,3}/gu)?.length ?? 0);

/** A few words may go to a chat template's own rules, such as one that has no place for a system prompt. */
const UNNOTICED_TOKENS = 500;

/** Ollama drops the start of a prompt that is past its window, and answers as if nothing had happened. */
function cutPromptError({ system, messages }: Prompt, counted: number): ModelError | undefined {
  const least = sumOf([system, ...messages.flatMap(({ parts }) => textsIn(parts))], leastTokensOf);
  if (counted >= least - UNNOTICED_TOKENS) return undefined;
  const problem = `The model's server read only ${counted} tokens of the prompt, so this reply cannot be trusted.`;
  return new ModelError('permanent', `${problem} ${HOW_TO_ENLARGE}`, { logFields: { reason: 'prompt_cut' } });
}

export function modelErrorOf(cause: unknown): ModelError {
  // An error inside a stream is the server's own object, and not always an `Error`.
  const { statusCode: status, responseHeaders: headers, url, message = '' } = Object(cause) as Partial<APICallError>;
  const options = { cause, logFields: { status, requestId: headers?.['request-id'] ?? headers?.['x-request-id'] } };
  if (status === 429 || status === 503 || status === 529) return new ModelError('throttled', BUSY, options);
  if (status === 401 || status === 403) {
    return new ModelError('permanent', "The model's server refused the API key. Set a valid one.", options);
  }
  if (status === 404) {
    return new ModelError('permanent', "The model's server has no such model. Check its id, and the address.", options);
  }
  if (status === 400 || status === 413 || status === 422 || refusalKindOf(message) === 'overflow') {
    return new ModelError(refusalKindOf(message), `The model refused the request: ${message}`, options);
  }
  const isDown = url && !status;
  const problem = isDown
    ? `The model's server at ${new URL(url).origin} does not answer. Start it, or correct its address.`
    : `The model failed${status ? ` (status ${status})` : ''}.`;
  return new ModelError('transient', problem, options);
}
