import type { ContentPart, Prompt, PromptPart } from '../model/model.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { blocksIn, type Plan, type PlannedContent, type PlannedPart, type Source, type StoredPart } from './types.ts';

/** Stored content by `keyOf` its source. What is missing is rendered as its fallback. */
export type Contents = ReadonlyMap<string, Buffer | undefined>;

export const keyOf = (source: Source): string =>
  'frozen' in source ? source.frozen.hash : `${source.upload.uploadId}/${source.upload.revision}/${source.part}`;

export const storedIn = (parts: readonly PlannedPart[]): StoredPart[] =>
  parts.flatMap((part) => (part.kind === 'toolResult' ? storedIn(part.parts) : part.kind === 'stored' ? part : []));

export const sourcesOf = (plan: Plan): Source[] =>
  storedIn(blocksIn(plan).flatMap((block) => block.parts)).map(({ source }) => source);

/** Puts the contents into a plan. The same plan and contents give the same prompt, for any provider. */
export function render(plan: Plan, contents: Contents, { caching }: ModelProfile): Omit<Prompt, 'maxOutputTokens'> {
  const points = caching === 'messages' ? cachePointsOf(plan) : [];
  const messages = plan.messages.map(({ role, blocks }, index) => ({
    role,
    parts: blocks.flatMap((block) => block.parts.map((part) => renderPart(part, contents))),
    cachePoint: points.includes(index),
  }));
  return { system: plan.system, cacheSystem: caching !== 'none', tools: plan.tools, messages };
}

/**
 * The indexes of three messages: the last one, the one that ended the previous call, and the user's message of that
 * call's turn. The user's message is still in the cache after its turn's reasoning is dropped or its reads shrink.
 */
function cachePointsOf({ messages }: Plan): number[] {
  const last = messages.length - 1;
  const previous = messages[last - 2];
  return previous ? [messages.findIndex(({ turn }) => turn === previous.turn), last - 2, last] : [last];
}

function renderPart(part: PlannedPart, contents: Contents): PromptPart {
  if (part.kind === 'toolResult') return { ...part, parts: part.parts.map((inner) => renderContent(inner, contents)) };
  return part.kind === 'text' || part.kind === 'stored' ? renderContent(part, contents) : part;
}

function renderContent(part: PlannedContent, contents: Contents): ContentPart {
  if (part.kind === 'text') return { kind: 'text', text: part.text.toWellFormed() };
  const bytes = contents.get(keyOf(part.source));
  if (!bytes) return { kind: 'text', text: part.fallback.toWellFormed() };
  if (part.as === 'text') return { kind: 'text', text: bytes.toString() };
  return part.as === 'image' ? { kind: 'image', format: part.format, bytes } : { kind: 'pdf', name: part.name, bytes };
}
