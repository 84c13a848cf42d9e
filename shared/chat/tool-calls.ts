// A round of tool calls as it is stored: the calls, what stands for each result until it is there, and the results.
import { randomUUID } from 'node:crypto';
import * as say from '../context/wording.ts';
import {
  type Approval,
  attachmentsOf,
  awaitsApproval,
  type Block,
  type Message,
  type ToolResult,
  type ToolUse,
} from '../conversation/turn.ts';
import type { ReplyPart } from '../model/model.ts';
import { newDocumentName } from '../store/keys.ts';
import type { Uploads } from '../store/uploads.ts';
import type { Tool, ToolOutput } from '../tools/tool.ts';
import { Composer } from './compose.ts';
import { freeze, freezePicture } from './contents.ts';
import type { TurnContext } from './types.ts';

const LEGAL = /^[\w-]{1,64}$/;

/**
 * A tool call that every provider will take back on later turns, whatever a model or another backend made of it.
 * Some number their calls from one in each reply, so an id that is in `usedIds` is replaced. The new id is added.
 */
export function toolUseOf(call: Omit<ToolUse, 'kind' | 'input'> & { input: unknown }, usedIds: Set<string>): ToolUse {
  const { name, input, providerData } = call;
  const id = LEGAL.test(call.id) && !usedIds.has(call.id) ? call.id : randomUUID();
  usedIds.add(id);
  const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
  return {
    kind: 'toolUse',
    id,
    name: LEGAL.test(name) ? name : 'unknown_tool',
    input: isObject ? wellFormed(input) : { unreadable_input: JSON.stringify(input ?? null) },
    providerData,
  };
}

function wellFormed(input: object): Record<string, unknown> {
  return JSON.parse(JSON.stringify(input, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}

export function blockOfReply(part: ReplyPart, usedIds: Set<string>): Block {
  if (part.kind !== 'toolUse') return part;
  try {
    return toolUseOf({ ...part, input: JSON.parse(part.json || '{}') }, usedIds);
  } catch {
    return toolUseOf({ ...part, input: part.json }, usedIds);
  }
}

export const errorResult = (id: string, text: string): ToolResult => ({
  kind: 'toolResult',
  id,
  status: 'error',
  blocks: [{ kind: 'text', text }],
});

/** A call that may have changed something must be known to later turns, even if its own turn never learns how it ended. */
export function unfinishedResult(id: string, tool?: Tool): ToolResult {
  const text = tool?.onlyReadsUploads ? say.UNFINISHED_CALL : `${say.UNFINISHED_CALL} ${say.MAY_HAVE_RUN}`;
  return { ...errorResult(id, text), unfinished: true };
}

/** Until the user answers, the result says that the call was not approved. So any other message declines it. */
export const resultAwaitingApproval = (id: string): ToolResult => ({
  ...errorResult(id, say.declined()),
  approval: { id: randomUUID() },
});

const withResults = (messages: readonly Message[], change: (result: ToolResult) => ToolResult): Message[] =>
  messages.map(({ role, blocks }) => ({
    role,
    blocks: blocks.map((block) => (block.kind === 'toolResult' ? change(block) : block)),
  }));

export const withResult = (messages: readonly Message[], result: ToolResult): Message[] =>
  withResults(messages, (known) =>
    known.id === result.id ? { approval: known.approval, asText: known.asText, ...result } : known,
  );

/** The messages with the user's answers. A call without an answer is declined, and an approved one has yet to run. */
export function withAnswers(messages: readonly Message[], answers: readonly Approval[]): Message[] {
  return withResults(messages, (result) => {
    if (!result.approval || !awaitsApproval(result)) return result;
    const { id, asText } = result;
    const approval = {
      approved: false,
      ...result.approval,
      ...answers.find((answer) => answer.id === result.approval?.id),
    };
    return {
      ...(approval.approved ? unfinishedResult(id) : errorResult(id, say.declined(approval.reason))),
      approval,
      asText,
    };
  });
}

/**
 * A model signs its reasoning with all that came before it, and refuses a tool call that has lost its reasoning. So
 * when the prompt is about to change, or the reasoning to be dropped, the turn's calls so far become plain text.
 */
export function withCallsAsText(messages: readonly Message[], { shrink = false } = {}): Message[] {
  return messages.map(({ role, blocks }) => ({
    role,
    blocks: blocks.flatMap((block): Block | Block[] => {
      if (block.kind === 'toolUse') return { ...block, asText: true };
      if (block.kind === 'toolResult') return { ...block, asText: true, shrunk: block.shrunk || shrink };
      return block.kind === 'reasoning' ? [] : block;
    }),
  }));
}

/** A tool's output as it is stored. What is drawn from uploads is frozen, and a file becomes an upload. */
export async function storeOutput(
  context: TurnContext,
  uploads: Uploads,
  id: string,
  { parts, sources, ...facts }: ToolOutput,
): Promise<{ result: ToolResult; uploads: Uploads }> {
  const composer = new Composer(context, uploads);
  const blocks: Block[] = [];
  for (const part of parts) {
    if (part.kind === 'text') {
      blocks.push(sources ? { kind: 'readText', frozen: freeze(context, part.text, sources) } : part);
    } else if (part.kind === 'picture') {
      const { uploadId, page, picture } = part;
      blocks.push({ kind: 'readPicture', uploadId, ...freezePicture(context, uploadId, page, picture) });
    } else if (part.kind === 'pdf') {
      const { uploadId, pages, textTokens, bytes } = part;
      const frozen = freeze(context, bytes, [uploadId]);
      blocks.push({ kind: 'readPdf', frozen, uploadId, pages, textTokens, name: newDocumentName(part) });
    } else {
      const file = await composer.attach({ ...part, origin: 'result' });
      const start = part.start && `${part.start}\n${say.RESULT_IN_FULL}`;
      // Where there is an upload, its start must go with it when it is deleted.
      if (start && file.failure) blocks.push({ kind: 'text', text: start });
      else if (start) blocks.push({ kind: 'readText', frozen: freeze(context, start, [file.uploadId]) });
      blocks.push(file);
    }
  }
  await composer.settle(attachmentsOf([{ role: 'user', blocks }]));
  return { result: { kind: 'toolResult', id, ...facts, blocks }, uploads: composer.uploads };
}
