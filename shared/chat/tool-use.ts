import { randomUUID } from 'node:crypto';
import type { ToolUse } from '../store/turn.ts';

const LEGAL = /^[\w-]{1,64}$/;

/** A tool call that Bedrock will take back on every later turn, whatever a model or another backend made of it. */
export function toolUseOf({ id, name, input }: { id: string; name: string; input: unknown }): ToolUse {
  const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
  return {
    kind: 'toolUse',
    id: LEGAL.test(id) ? id : randomUUID(),
    name: LEGAL.test(name) ? name : 'unknown_tool',
    input: isObject ? wellFormed(input) : { unreadable_input: JSON.stringify(input ?? null) },
  };
}

function wellFormed(input: object): Record<string, unknown> {
  return JSON.parse(JSON.stringify(input, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}
