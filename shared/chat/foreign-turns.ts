import { toolCallAsText } from '../context/wording.ts';
import { toolUseOf } from './tool-use.ts';
import type { IncomingMessage, IncomingPart } from './types.ts';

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
  for (const message of history) {
    const last = messages.at(-1);
    // A user's message that follows tool results opens a turn of its own.
    const isApart = last?.role === 'user' && hasResult(last) && !hasResult(message);
    if (last?.role === message.role && !isApart) last.parts.push(...message.parts);
    else messages.push({ ...message, parts: [...message.parts] });
  }
  return messages;
}

/** A tool call keeps its shape only with its result in the very next message. Otherwise both become text. */
function paired(messages: readonly IncomingMessage[]): IncomingMessage[] {
  const usedIds = new Set<string>();
  const results = new Map<IncomingPart, IncomingPart>();
  return messages.map((message, index) => {
    if (message.role === 'user') {
      const rest = message.parts.filter((part) => !results.has(part));
      const parts = [...results.values(), ...rest.flatMap((part) => loosened(part, 'user'))];
      results.clear();
      return { ...message, parts };
    }
    const parts = message.parts.flatMap((part) => {
      const answers = (next: IncomingPart) =>
        part.kind === 'toolUse' && next.kind === 'toolResult' && next.id === part.id && !results.has(next);
      const result = messages[index + 1]?.parts.find(answers);
      if (part.kind !== 'toolUse' || result?.kind !== 'toolResult') return loosened(part, 'assistant');
      const use = toolUseOf(usedIds.has(part.id) ? { ...part, id: '' } : part);
      usedIds.add(use.id);
      results.set(result, { ...result, id: use.id });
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
