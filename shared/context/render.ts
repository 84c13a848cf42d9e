import type {
  ContentBlock,
  ConverseStreamRequest,
  Message,
  ToolResultContentBlock,
} from '@aws-sdk/client-bedrock-runtime';
import type { ModelProfile } from '../model/profiles.ts';
import { documentReadTool } from '../reading/tool-spec.ts';
import { blocksIn, type Content, type Plan, type Source, type Stored } from './types.ts';

/** Stored content by `keyOf` its source. What is missing is rendered as its fallback. */
export type Contents = ReadonlyMap<string, Buffer | undefined>;

const CACHE_POINT = { cachePoint: { type: 'default' } } as const;

export const keyOf = (source: Source): string =>
  'frozen' in source ? source.frozen.hash : `${source.upload.uploadId}/${source.part}`;

export const storedIn = (contents: readonly Content[]): Stored[] =>
  contents.flatMap((content) =>
    'results' in content ? storedIn(content.results) : 'source' in content ? content : [],
  );

export const sourcesOf = (plan: Plan): Source[] =>
  storedIn(blocksIn(plan).flatMap((block) => block.contents)).map(({ source }) => source);

/** Writes the request. The same plan and contents give the same bytes. */
export function render(plan: Plan, contents: Contents, profile: ModelProfile): ConverseStreamRequest {
  const points = profile.caching === 'everywhere' ? cachePointsOf(plan) : [];
  const messages = plan.messages.map(({ role, blocks }, index): Message => {
    const content = blocks.flatMap((block) => block.contents.map((inner) => renderContent(inner, contents)));
    return { role, content: points.includes(index) ? [...content, CACHE_POINT] : content };
  });
  return {
    modelId: profile.id,
    system: [{ text: plan.system }, ...(profile.caching === 'none' ? [] : [CACHE_POINT])],
    messages,
    toolConfig: plan.checkpoint.toolOffered ? { tools: [documentReadTool] } : undefined,
    inferenceConfig: { maxTokens: profile.maxOutputTokens },
  };
}

/**
 * The end, where the previous call ended, and the opening of that call's turn. The last of these is still cached when
 * the turn's reasoning has been dropped, or its reads have shrunk.
 */
function cachePointsOf({ messages }: Plan): number[] {
  const last = messages.length - 1;
  const previous = messages[last - 2];
  return previous ? [messages.findIndex(({ turn }) => turn === previous.turn), last - 2, last] : [last];
}

function renderContent(content: Content, contents: Contents): ContentBlock {
  if ('literal' in content) {
    const { text } = content.literal;
    return text === undefined ? content.literal : { text: text.toWellFormed() };
  }
  if ('results' in content) {
    const { toolUseId, status } = content;
    const results = content.results.map((inner) => renderContent(inner, contents) as ToolResultContentBlock);
    return { toolResult: { toolUseId, content: results, ...(status === 'error' && { status }) } };
  }
  const bytes = contents.get(keyOf(content.source));
  if (!bytes) return { text: content.fallback.toWellFormed() };
  if (content.as === 'text') return { text: bytes.toString() };
  if (content.as === 'image') return { image: { format: content.format, source: { bytes } } };
  return { document: { format: 'pdf', name: content.name, source: { bytes } } };
}
