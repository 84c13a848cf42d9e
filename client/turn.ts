import { EventSourceParserStream } from 'eventsource-parser/stream';
import { type Abortable, ApiError, type Transport } from './transport.ts';
import type { Chunk, Upload } from './types.ts';

export interface AskOptions extends Abortable {
  /** The uploads to attach to this message. Those of earlier messages need not be named again. */
  attach?: readonly Pick<Upload, 'uploadId' | 'filename'>[];
  /** The message's id. Asking again under the same id is a safe retry, or with other words an edit. */
  id?: string;
  /** Asks for a new reply to the message `id`, in place of its turn and all later ones. */
  regenerate?: boolean;
  /** The id of the last message that you know of, or null for none. If there is a later one, nothing is changed. */
  lastMessageId?: string | null;
  /** One of `listModels()`. It stays in force for the conversation. */
  model?: string;
  /** The ids of the conversation's libraries from this turn on. */
  libraries?: readonly string[];
}

/** The answer to a `tool-approval-request` chunk. */
export interface ApprovalAnswer {
  approvalId: string;
  approved: boolean;
  reason?: string;
}

export function turnCalls(transport: Transport, conversationId: string) {
  return {
    ask(text: string, { attach = [], id = crypto.randomUUID(), regenerate, signal, ...more }: AskOptions = {}) {
      const files = attach.map(({ uploadId, filename }) => ({
        type: 'file',
        mediaType: 'application/octet-stream',
        filename,
        url: `upload:${uploadId}`,
      }));
      const messages = [{ id, role: 'user', parts: [...files, { type: 'text', text }] }];
      const trigger = regenerate ? 'regenerate-message' : 'submit-message';
      return streamTurn(transport, { ...more, id: conversationId, trigger, messages }, signal);
    },

    /** Answers the last reply's requests for approval, and gives the rest of that reply. */
    approve(answers: readonly ApprovalAnswer[], { signal }: Abortable = {}) {
      const parts = answers.map(({ approvalId: id, ...answer }) => ({
        type: 'dynamic-tool',
        state: 'approval-responded',
        approval: { id, ...answer },
      }));
      return streamTurn(
        transport,
        { id: conversationId, messages: [{ id: 'reply', role: 'assistant', parts }] },
        signal,
      );
    },
  };
}

/** One turn, chunk by chunk. It throws if the turn fails, and if its stream ends before the turn has. */
async function* streamTurn({ send }: Transport, request: object, signal?: AbortSignal): AsyncGenerator<Chunk> {
  const { body } = await send('POST', '/chat', request, signal);
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ?? [];
  let code = 'internal';
  for await (const { data } of events) {
    if (data === '[DONE]') return;
    const chunk: Chunk = JSON.parse(data);
    if (chunk.type === 'message-metadata') code = chunk.messageMetadata.error?.code ?? code;
    if (chunk.type === 'error') throw new ApiError({ code, message: chunk.errorText });
    yield chunk;
  }
  throw new ApiError({ code: 'internal', message: 'The connection ended before the reply did.' });
}
