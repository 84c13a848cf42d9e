// What Dogear asks of a language model, whoever provides it.
import type { ImageFormat } from '../documents/types.ts';
import { DogearError, type LogFields } from '../errors.ts';
import type { ToolSpec } from '../reading/tool-spec.ts';
import type { ModelProfile } from './profiles.ts';
import type { Usage } from './usage.ts';

export interface Model {
  profile: ModelProfile;
  /** Makes one call. It never throws: a call that failed gives what had been written, and its `failure`. */
  stream(prompt: Prompt, options?: StreamOptions): Promise<Reply>;
}

export interface StreamOptions {
  signal?: AbortSignal;
  onText?(delta: string): void;
}

export interface TextPart {
  kind: 'text';
  text: string;
}

/** What a provider has attached to a part of its reply, and wants back with it. Only its own adapter looks inside. */
interface ProviderData {
  providerData?: unknown;
}

export interface Reasoning extends ProviderData {
  kind: 'reasoning';
  text: string;
}

export interface ToolCall extends ProviderData {
  kind: 'toolUse';
  id: string;
  name: string;
  input: Record<string, unknown>;
}

export type ContentPart =
  | TextPart
  | { kind: 'image'; format: ImageFormat; bytes: Uint8Array }
  | { kind: 'pdf'; name: string; bytes: Uint8Array };

export interface ToolResultPart<Content = ContentPart> {
  kind: 'toolResult';
  id: string;
  name: string;
  status: 'success' | 'error';
  parts: Content[];
}

export type PromptPart = ContentPart | Reasoning | ToolCall | ToolResultPart;

export const textsIn = (parts: readonly PromptPart[]): string[] =>
  parts.flatMap((part) => (part.kind === 'toolResult' ? textsIn(part.parts) : part.kind === 'text' ? part.text : []));

/** For a model that takes only text in a tool's result. Each picture follows with the number that its result gives it. */
export function withFilesAfterResults(parts: readonly PromptPart[]): PromptPart[] {
  const following: ContentPart[] = [];
  let files = 0;
  function moved(part: ContentPart): TextPart {
    if (part.kind === 'text') return part;
    const label = `${part.kind === 'pdf' ? 'PDF' : 'Picture'} ${++files}`;
    following.push({ kind: 'text', text: `[${label} of the results above:]` }, part);
    return { kind: 'text', text: `[${label} follows the results.]` };
  }
  const results = parts.flatMap((part) =>
    part.kind === 'toolResult' ? { ...part, parts: part.parts.map(moved) } : [],
  );
  return [...results, ...following, ...parts.filter(({ kind }) => kind !== 'toolResult')];
}

export interface PromptMessage {
  role: 'user' | 'assistant';
  parts: PromptPart[];
  /** The prompt should be cached up to the end of this message. */
  cachePoint?: boolean;
}

/** A request with all its content loaded. Roles alternate, and each tool call has its result in the next message. */
export interface Prompt {
  system: string;
  /** The tools and the system prompt should be cached. */
  cacheSystem?: boolean;
  tools: readonly ToolSpec[];
  messages: PromptMessage[];
  maxOutputTokens: number;
}

/** A tool call's input is still the text that the model wrote, which may not be JSON. */
export type ReplyPart = TextPart | Reasoning | (Omit<ToolCall, 'input'> & { json: string });

export type FinishReason = 'stop' | 'length' | 'content-filter' | 'tool-calls';

export type Reply = { parts: ReplyPart[]; usage?: Usage } & (
  | { finishReason: FinishReason; failure?: undefined }
  | { finishReason?: undefined; failure: DogearError }
);

export const textOfReply = ({ parts }: Reply): string =>
  parts.map((part) => (part.kind === 'text' ? part.text : '')).join('');

/**
 * What could make a failed call succeed: waiting for the quota (`throttled`), simply trying again (`transient`), a
 * smaller request (`overflow`), a plainer one (`invalid`), or nothing that Dogear can do (`permanent`).
 */
export type ModelErrorKind = 'throttled' | 'transient' | 'overflow' | 'invalid' | 'permanent';

export class ModelError extends DogearError {
  readonly kind: ModelErrorKind;

  constructor(kind: ModelErrorKind, message: string, options: ErrorOptions & { logFields?: LogFields } = {}) {
    super(kind === 'throttled' ? 'model_busy' : 'model_failed', message, {
      ...options,
      logFields: { kind, ...options.logFields },
    });
    this.kind = kind;
  }
}

export const BUSY = 'The model is busy. Try again shortly.';
export const ENDED_EARLY = "The model's reply ended early.";

/** No provider has a code for a request that is too long, so its message must tell. */
const TOO_LONG =
  /(input|prompt) is too long|too many (total )?(input|text) (tokens|bytes)|exceeds? (the )?(available )?context|maximum context length/i;

export const refusalKindOf = (message: string): ModelErrorKind => (TOO_LONG.test(message) ? 'overflow' : 'invalid');
