import { EventSourceParserStream } from 'eventsource-parser/stream';
import { type Abortable, ApiError, type Transport } from './transport.ts';
import type { Chunk, Upload } from './types.ts';

export interface AskOptions extends Abortable {
  /** The uploads to attach to this message. Those of earlier messages need not be named again. */
  attach?: readonly Pick<Upload, 'uploadId' | 'filename'>[];
}

/** One turn, chunk by chunk. It throws if the turn fails, and if its stream ends before the turn has. */
export async function* streamTurn(
  { send }: Transport,
  conversationId: string,
  text: string,
  { attach = [], signal }: AskOptions = {},
): AsyncGenerator<Chunk> {
  const files = attach.map(({ uploadId, filename }) => ({
    type: 'file',
    mediaType: 'application/octet-stream',
    filename,
    url: `upload:${uploadId}`,
  }));
  const message = { id: crypto.randomUUID(), role: 'user', parts: [...files, { type: 'text', text }] };
  const request = { id: conversationId, trigger: 'submit-message', messages: [message] };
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
