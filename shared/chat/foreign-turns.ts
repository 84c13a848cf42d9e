import { toolCallAsText } from '../context/wording.ts';
import type { IncomingMessage, IncomingPart } from '../conversation/incoming.ts';
import { groupBy } from '../documents/collections.ts';
import { toolUseOf } from './tool-calls.ts';

const hasResult = ({ parts }: IncomingMessage) => parts.some((part) => part.kind === 'toolResult');

/** Another backend's history, as turns that Bedrock will accept: each opens with the user, and roles alternate. */
export function foreignTurns(history: readonly IncomingMessage[]): IncomingMessage[][] {
  const messages = paired(merged(history));
  const turns: IncomingMessage[][] = [];
  for (const message of messages) {
    const opens = message.role === 'user' && !hasResult(message);
    if (opens) turns.push([message]);
    else turns.at(-1)?.push(message);
  }
  return turns;
}

function merged(history: readonly IncomingMessage[]): IncomingMessage[] {
  const messages: IncomingMessage[] = history[0]?.role === 'assistant' ? [{ role: 'user', parts: [] }] : [];
  for (const [index, message] of history.entries()) {
    const previous = history[index - 1];
    // A user's message that follows tool results opens a turn of its own.
    const isApart = previous?.role === 'user' && hasResult(previous) && !hasResult(message);
    if (previous?.role !== message.role || isApart) messages.push({ ...message, parts: [] });
    for (const part of message.parts) messages.at(-1)?.parts.push(part);
  }
  return messages;
}

/** A tool call keeps its shape only with its result in the very next message. Otherwise both become text. */
function paired(messages: readonly IncomingMessage[]): IncomingMessage[] {
  const usedIds = new Set<string>();
  /** The results that the previous message's calls have claimed, each with a copy under its call's final id. */
  const claimed = new Map<IncomingPart, IncomingPart>();
  return messages.map((message, index) => {
    if (message.role === 'user') {
      const rest = message.parts.filter((part) => !claimed.has(part));
      const parts = [...claimed.values(), ...rest.flatMap((part) => loosened(part, 'user'))];
      claimed.clear();
      return { ...message, parts };
    }
    const results = messages[index + 1]?.parts.filter((part) => part.kind === 'toolResult') ?? [];
    // Some backends give several calls one id.
    const unclaimed = groupBy(results, ({ id }) => id);
    const parts = message.parts.flatMap((part) => {
      const result = part.kind === 'toolUse' && unclaimed.get(part.id)?.shift();
      if (!result) return loosened(part, 'assistant');
      const use = toolUseOf(part, usedIds);
      claimed.set(result, { ...result, id: use.id });
      return use;
    });
    return { ...message, parts };
  });
}

function loosened(part: IncomingPart, role: IncomingMessage['role']): IncomingPart[] {
  if (part.kind === 'toolUse') return [{ kind: 'text', text: toolCallAsText(part.name, part.input) }];
  if (part.kind === 'toolResult') return part.parts.flatMap((inner) => loosened(inner, role));
  // Bedrock takes files from the user alone.
  if (part.kind === 'file' && role === 'assistant')
    return [{ kind: 'text', text: `[File: ${part.name ?? 'unnamed'}]` }];
  return [part];
}
