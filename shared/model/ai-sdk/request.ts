import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolResultPart,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import {
  type ContentPart,
  type Prompt,
  type PromptMessage,
  type PromptPart,
  type ToolResultPart,
  textsIn,
  withFilesAfterResults,
} from '../model.ts';
import { type ModelEntry, type ModelProfile, profileOf } from '../profiles.ts';

/** Within what Anthropic, OpenAI and the usual local servers all accept. */
const LIMITS = { bytes: 14e6, documents: 5, pdfPages: 100, images: 20 };

/** A provider's id is its name and then its API, as in `anthropic.messages`. */
export const providerNameOf = ({ provider }: LanguageModelV3): string => provider.replace(/\..*/, '');

export function aiSdkProfile(entry: ModelEntry, model: LanguageModelV3): ModelProfile {
  // Servers that have no cache points, from OpenAI's to llama.cpp's, keep the start of a prompt unasked.
  const defaults = { caching: 'messages' } as const;
  const provider = providerNameOf(model);
  const profile = profileOf(entry, { priceList: provider, limits: LIMITS, defaults });
  return {
    ...profile,
    takesPdfResults: entry.takesPdfResults ?? (profile.takesPdfResults && provider === 'anthropic'),
  };
}

/** Each provider reads the option under its own name, and the others pass over it. */
const CACHE_POINT = {
  providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } }, bedrock: { cachePoint: { type: 'default' } } },
};

/** Without a summary, Claude streams nothing while it thinks, and the connection looks dead. */
const VISIBLE_THINKING = { anthropic: { thinking: { type: 'adaptive', display: 'summarized' } } };

export function callOptionsOf(prompt: Prompt, profile: ModelProfile): LanguageModelV3CallOptions {
  const tools = prompt.tools.map((spec) => ({ type: 'function' as const, ...spec }));
  const system = { role: 'system' as const, content: prompt.system, ...(prompt.cacheSystem && CACHE_POINT) };
  return {
    prompt: [system, ...prompt.messages.flatMap(messagesOf)],
    tools: tools.length > 0 ? tools : undefined,
    maxOutputTokens: prompt.maxOutputTokens,
    providerOptions: profile.thinks ? VISIBLE_THINKING : undefined,
  };
}

function messagesOf({ role, parts, cachePoint }: PromptMessage): LanguageModelV3Message[] {
  const messages = role === 'assistant' ? [assistantMessageOf(parts)] : userMessagesOf(parts);
  return messages.map((message) =>
    cachePoint && message === messages.at(-1) ? { ...message, ...CACHE_POINT } : message,
  );
}

function assistantMessageOf(parts: readonly PromptPart[]): LanguageModelV3Message {
  type Content = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'];
  const content = parts.flatMap((part): Content => {
    if (part.kind === 'text') return [contentOf(part)];
    if (part.kind !== 'reasoning' && part.kind !== 'toolUse') return [];
    const providerOptions = part.providerData as SharedV3ProviderOptions | undefined;
    return part.kind === 'reasoning'
      ? [{ type: 'reasoning', text: part.text, providerOptions }]
      : [{ type: 'tool-call', toolCallId: part.id, toolName: part.name, input: part.input, providerOptions }];
  });
  return { role: 'assistant', content };
}

/** Most servers take only text in a tool's result, and the SDK would send them a picture as its base64. */
function userMessagesOf(given: readonly PromptPart[]): LanguageModelV3Message[] {
  const resultOf = ({ id, name, status, parts }: ToolResultPart): LanguageModelV3ToolResultPart => ({
    type: 'tool-result',
    toolCallId: id,
    toolName: name,
    output: { type: status === 'error' ? 'error-text' : 'text', value: textsIn(parts).join('\n') },
  });

  const parts = withFilesAfterResults(given);
  const results = parts.filter((part) => part.kind === 'toolResult').map(resultOf);
  const content = parts
    .filter((part) => part.kind === 'text' || part.kind === 'image' || part.kind === 'pdf')
    .map(contentOf);
  return [
    ...(results.length > 0 ? [{ role: 'tool' as const, content: results }] : []),
    ...(content.length > 0 ? [{ role: 'user' as const, content }] : []),
  ];
}

function contentOf(part: ContentPart): LanguageModelV3TextPart | LanguageModelV3FilePart {
  if (part.kind === 'text') return { type: 'text', text: part.text };
  return part.kind === 'image'
    ? { type: 'file', mediaType: `image/${part.format}`, data: part.bytes }
    : { type: 'file', mediaType: 'application/pdf', filename: part.name, data: part.bytes };
}
