import { type ChatTransport, DefaultChatTransport, type UIMessageChunk } from 'ai';
import type { Message } from '../chat/message.ts';
import { freshToken } from '../sign-in/setup.ts';

/** The server writes a comment every few seconds, so a stream that is silent for this long has lost its connection. */
const SILENCE_MS = 20_000;

function failOnSilence(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function restart(controller: TransformStreamDefaultController): void {
    clearTimeout(timer);
    timer = setTimeout(() => controller.error(new Error('The server has stopped answering.')), SILENCE_MS);
  }
  return body.pipeThrough(
    new TransformStream({
      start: restart,
      transform(bytes, controller) {
        restart(controller);
        controller.enqueue(bytes);
      },
      flush: () => clearTimeout(timer),
    }),
  );
}

class DogearTransport extends DefaultChatTransport<Message> {
  readonly #onStart: () => void;

  constructor(onStart: () => void) {
    super({
      headers: async () => ({ authorization: `Bearer ${await freshToken()}` }),
      // The server holds the history, so only the last message is posted.
      prepareSendMessagesRequest: ({ id, messages, trigger, messageId, body }) => ({
        body: { ...body, id, trigger, messageId, messages: messages.slice(-1) },
      }),
    });
    this.#onStart = onStart;
  }

  protected override processResponseStream(body: ReadableStream<Uint8Array>): ReadableStream<UIMessageChunk> {
    const noteStart = new TransformStream<UIMessageChunk, UIMessageChunk>({
      transform: (chunk, controller) => {
        if (chunk.type === 'start') this.#onStart();
        controller.enqueue(chunk);
      },
    });
    return super.processResponseStream(failOnSilence(body)).pipeThrough(noteStart);
  }
}

/** `onStart` is called when a reply begins, which is when the server has stored the message. */
export const createTransport = (onStart: () => void): ChatTransport<Message> => new DogearTransport(onStart);
