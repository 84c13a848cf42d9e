import { z } from 'zod';
import type { TurnRequest } from '../../chat/types.ts';
import { placeholderOf } from '../../context/placeholder.ts';
import type { IncomingFile, IncomingMessage, IncomingPart } from '../../conversation/incoming.ts';
import { DogearError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import type { Caller } from '../../tools/tool.ts';
import { cleanFilename, LONGEST_FILENAME } from '../filename.ts';
import { conversationId } from '../routing.ts';

const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional().describe('Of a file: `upload:ID`, or a `data:` URL.'),
  filename: z.string().max(LONGEST_FILENAME).overwrite(cleanFilename).optional(),
  mediaType: z.string().optional(),
  toolCallId: z.string().optional(),
  toolName: z.string().optional(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  state: z.string().optional(),
  approval: z
    .object({ id: z.string().max(200), approved: z.boolean().optional(), reason: z.string().max(2000).optional() })
    .optional(),
});

/** What `useChat` posts. Whatever else a client adds, a system prompt or tools among it, is dropped. */
export const chatRequestSchema = z.object({
  id: conversationId,
  messages: z
    .array(
      z.object({ id: z.string().min(1).max(200), role: z.enum(['user', 'assistant', 'system']), parts: z.array(part) }),
    )
    .min(1),
  trigger: z.enum(['submit-message', 'regenerate-message']).optional(),
  messageId: z.string().nullish(),
  lastMessageId: z
    .string()
    .nullish()
    .describe(
      "The user's last message as the client knows it, or null for none. If that is not the last, the answer is 409.",
    ),
  model: z.string().optional().describe('One of `GET /api/models`. It stays in force for the conversation.'),
  libraries: z
    .array(z.string().max(100))
    .max(LIMITS.librariesPerConversation)
    .optional()
    .describe("The ids of the conversation's libraries from this turn on. Left out, they stay."),
});

type Body = z.infer<typeof chatRequestSchema>;
type Part = z.infer<typeof part>;

export function turnRequestOf(
  { messages, trigger, messageId, lastMessageId, model, libraries }: Body,
  caller: Caller,
): TurnRequest {
  const index = messages.length - 1;
  const last = messages[index];
  const invalid = (field: string, problem: string) =>
    new DogearError('bad_request', `messages[${index}].${field}: ${problem}`);
  const common = { caller, modelId: model, libraryIds: libraries && [...new Set(libraries)], lastMessageId };
  const approvals = last?.parts.flatMap(({ state, approval }) => (state === 'approval-responded' && approval) || []);
  if (last?.role === 'assistant' && approvals?.length) return { ...common, approvals };
  if (last?.role !== 'user')
    throw invalid('role', "the last message must be the user's, or answer a request for approval");

  const parts = last.parts.flatMap((given, position): IncomingPart | IncomingPart[] => {
    if (given.type === 'text') {
      if (given.text === undefined) throw invalid(`parts[${position}].text`, 'expected a string');
      return { kind: 'text', text: given.text };
    }
    if (given.type !== 'file') return [];
    const file = fileOf(given);
    if (!file) throw invalid(`parts[${position}].url`, 'expected upload:ID or a data: URL. No other URL is fetched');
    return file;
  });
  if (!parts.some((known) => known.kind !== 'text' || known.text.trim()))
    throw invalid('parts', 'expected some text or a file');
  if (parts.filter(({ kind }) => kind === 'file').length > LIMITS.filesPerMessage) {
    throw new DogearError('too_many_files', `A message holds at most ${LIMITS.filesPerMessage} files.`);
  }
  return {
    ...common,
    message: { id: last.id, role: 'user', parts },
    earlier: () => messages.slice(0, -1).flatMap(historyOf),
    replaces: trigger === 'regenerate-message' || Boolean(messageId),
  };
}

function fileOf({ url = '', filename: name, mediaType }: Part): IncomingFile | undefined {
  const uploadId = /^upload:(\w{1,100})$/.exec(url)?.[1];
  if (uploadId) return { kind: 'file', name, uploadId };
  const header = /^data:[^,]{0,200},/i.exec(url)?.[0];
  if (!header) return undefined;
  const data = url.slice(header.length);
  const bytes = /;base64,$/i.test(header) ? Buffer.from(data, 'base64') : percentDecoded(data);
  // A pasted file has no name, and only its ending tells CSV or Markdown from plain text.
  const ending = /\/([a-z]{2,8})$/.exec(mediaType ?? '')?.[1];
  return { kind: 'file', name: name || (ending ? `file.${ending}` : 'file'), bytes };
}

/** Node's decoders give text, and so spoil an image or a file that is not in UTF-8. */
function percentDecoded(data: string): Buffer {
  const byteOf = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  const bytes = Buffer.from(data).toString('latin1');
  return Buffer.from(bytes.replace(/%([\da-f]{2})/gi, byteOf), 'latin1');
}

/** One UI message of the assistant's holds its tool calls together with their results. Converse wants them apart. */
function historyOf({ id, role, parts }: Body['messages'][number]): IncomingMessage[] {
  if (role === 'system') return [];
  return parts.flatMap((given): IncomingMessage[] => {
    const own = (...converted: IncomingPart[]) => ({ id, role, parts: converted });
    const { type, text = '', toolCallId, output } = given;
    if (type === 'text') return [own({ kind: 'text', text })];
    if (type === 'file')
      return [own(fileOf(given) ?? { kind: 'text', text: placeholderOf({ name: given.filename ?? 'file' }) })];
    if (!toolCallId || output === undefined) return [];
    const input = given.input as Record<string, unknown>;
    const result = { kind: 'text', text: typeof output === 'string' ? output : JSON.stringify(output) } as const;
    return [
      own({ kind: 'toolUse', id: toolCallId, name: given.toolName ?? type.replace(/^tool-/, ''), input }),
      { role: 'user', parts: [{ kind: 'toolResult', id: toolCallId, status: 'success', parts: [result] }] },
    ];
  });
}
