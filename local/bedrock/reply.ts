import { randomUUID } from 'node:crypto';
import type { StopReason } from '@aws-sdk/client-bedrock-runtime';
import type { Block, Prompt } from './prompt.ts';
import { REASONED_CALL, signReasoning } from './reasoning.ts';

export const ERROR_STATUSES = {
  ValidationException: 400,
  AccessDeniedException: 403,
  ModelTimeoutException: 408,
  ModelErrorException: 424,
  ThrottlingException: 429,
  ModelNotReadyException: 429,
  InternalServerException: 500,
  ServiceUnavailableException: 503,
} as const;

type StreamException = 'internalServer' | 'modelStreamError' | 'validation' | 'throttling' | 'serviceUnavailable';

/** What the model does with one request. */
export interface Reply {
  reasoning?: string;
  text?: string;
  /** Inputs of document_read, one call each. */
  reads?: unknown[];
  /** Calls of any tool. An input that is a string is streamed as it is, so it may be broken JSON. */
  toolCalls?: { name: string; input: unknown }[];
  /** By default `tool_use` with a call, and `end_turn` without. */
  stopReason?: StopReason;
  /** An error status in place of a reply. */
  error?: { name: keyof typeof ERROR_STATUSES; message: string };
  /** The stream ends after the content, without a word. */
  cut?: boolean;
  /** The stream ends after the content, with this exception. */
  exception?: { name: `${StreamException}Exception`; message: string };
  /** Characters in a delta. */
  deltaLength?: number;
  /** A pause before each event of the stream. */
  deltaMs?: number;
}

/** The model. A promise that never settles is a model that hangs. */
export type Respond = (request: Prompt, modelId: string) => Reply | Promise<Reply>;

export function contentOf({ reasoning, text, reads = [], toolCalls = [] }: Reply, prompt: Prompt): Block[] {
  const content: Block[] = [];
  if (reasoning !== undefined) {
    const signature = signReasoning(reasoning, prompt);
    content.push({ reasoningContent: { reasoningText: { text: reasoning, signature } } });
  }
  if (text !== undefined) content.push({ text });
  for (const { name, input } of [...reads.map((input) => ({ name: 'document_read', input })), ...toolCalls]) {
    const toolUseId = (reasoning === undefined ? 'tooluse_' : REASONED_CALL) + randomUUID();
    content.push({ toolUse: { toolUseId, name, input: input as NonNullable<Block['toolUse']>['input'] } });
  }
  return content;
}
