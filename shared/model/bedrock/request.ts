import type { ContentBlock, ConverseStreamRequest, ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';
import { type ContentPart, type Prompt, type PromptPart, withFilesAfterResults } from '../model.ts';
import { type ModelEntry, type ModelProfile, profileOf } from '../profiles.ts';

/** The body must stay under 20 MB, with the JSON around its base64. */
const LIMITS = { bytes: 14e6, documents: 5, pdfPages: 100, images: 20 };

export const bedrockProfile = (entry: ModelEntry): ModelProfile =>
  profileOf(entry, { priceList: 'aws', limits: LIMITS });

/** What Bedrock wants back with a model's reasoning. */
export interface Signature {
  signature?: string;
  redactedContent?: Uint8Array;
}

const CACHE_POINT = { cachePoint: { type: 'default' } } as const;

/** Without a summary, Claude streams nothing while it thinks, and the connection looks dead. */
const VISIBLE_THINKING = { thinking: { type: 'adaptive', display: 'summarized' } };

export function converseRequestOf(prompt: Prompt, profile: ModelProfile): ConverseStreamRequest {
  const tools = prompt.tools.map((spec) => ({ toolSpec: { ...spec, inputSchema: { json: spec.inputSchema } } }));
  // Of the models that think, only Claude takes cache points in its messages. An ARN does not name its model.
  const isThinkingClaude = profile.thinks && profile.caching === 'messages';
  return {
    modelId: profile.id,
    system: [{ text: prompt.system }, ...(prompt.cacheSystem ? [CACHE_POINT] : [])],
    messages: prompt.messages.map(({ role, parts, cachePoint }) => ({
      role,
      content: [...blocksOf(parts, profile), ...(cachePoint ? [CACHE_POINT] : [])],
    })),
    toolConfig: tools.length > 0 ? { tools } : undefined,
    inferenceConfig: { maxTokens: prompt.maxOutputTokens },
    additionalModelRequestFields: isThinkingClaude ? VISIBLE_THINKING : undefined,
  };
}

const blocksOf = (parts: readonly PromptPart[], profile: ModelProfile): ContentBlock[] =>
  (profile.takesRichResults ? parts : withFilesAfterResults(parts)).map((part) => blockOf(part, profile));

function blockOf(part: PromptPart, { takesRichResults }: ModelProfile): ContentBlock {
  switch (part.kind) {
    case 'reasoning': {
      const { signature, redactedContent } = part.providerData as Signature;
      const reasoningText = { text: part.text, signature };
      return { reasoningContent: redactedContent ? { redactedContent } : { reasoningText } };
    }
    case 'toolUse':
      return { toolUse: { toolUseId: part.id, name: part.name, input: part.input as Record<string, never> } };
    case 'toolResult': {
      const { id: toolUseId, status, parts } = part;
      const isMarked = status === 'error' && takesRichResults;
      return { toolResult: { toolUseId, content: parts.map(contentOf), ...(isMarked && { status }) } };
    }
    default:
      return contentOf(part);
  }
}

function contentOf(part: ContentPart): ContentBlock & ToolResultContentBlock {
  if (part.kind === 'text') return { text: part.text };
  const source = { bytes: part.bytes };
  return part.kind === 'image'
    ? { image: { format: part.format, source } }
    : { document: { format: 'pdf', name: part.name, source } };
}
