import type { TurnObserver } from '../../chat/types.ts';
import { awaitsApproval, type ToolResult, type Turn, toolCallsOf } from '../../conversation/turn.ts';
import type { Chunk } from './chunks.ts';
import { ImageGuard } from './image-guard.ts';
import { fileErrorsOf, sourcesCitedIn, toolOutcomeOf } from './parts.ts';

export const UI_STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-vercel-ai-ui-message-stream': 'v1',
  'x-accel-buffering': 'no',
};

/** A model can think for a long time, and both proxies and the page take a silent stream for a dead one. */
const KEEP_ALIVE_MS = 5000;

/** Server-sent events that are dropped, without an error, once the client has gone. */
function openEventStream() {
  let controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const write = (event: string) => controller?.enqueue(Buffer.from(`${event}\n\n`));
  const keepAlive = setInterval(() => write(':'), KEEP_ALIVE_MS).unref();
  const stream = new ReadableStream<Uint8Array>({
    start(opened) {
      controller = opened;
    },
    cancel() {
      controller = undefined;
    },
  });
  return {
    stream,
    send: (chunk: Chunk) => write(`data: ${JSON.stringify(chunk)}`),
    close() {
      clearInterval(keepAlive);
      write('data: [DONE]');
      controller?.close();
      controller = undefined;
    },
  };
}

/** A turn's progress as the AI SDK's UI message stream. After an approval it continues a message that the client has. */
export function createUiStream(
  turn: Turn,
  { isContinued }: { isContinued: boolean },
): { stream: ReadableStream<Uint8Array>; observer: TurnObserver } {
  const { stream, send, close } = openEventStream();
  let steps = 0;
  /** The calls that the client knows of, and has no output for. */
  const open = new Set(
    toolCallsOf(turn.messages).flatMap(({ result }) => (isContinued && result.unfinished ? result.id : [])),
  );
  let text: { id: string; guard: ImageGuard } | undefined;

  const sendText = (id: string, delta: string) => delta && send({ type: 'text-delta', id, delta });
  function endText(): void {
    if (!text) return;
    sendText(text.id, text.guard.end());
    send({ type: 'text-end', id: text.id });
    text = undefined;
  }
  function endStep(): void {
    endText();
    if (steps > 0) send({ type: 'finish-step' });
  }

  send({ type: 'start', messageId: turn.replyId });
  if (!isContinued) fileErrorsOf(turn).forEach(send);
  const observer: TurnObserver = {
    stepStarted() {
      endStep();
      steps++;
      send({ type: 'start-step' });
    },
    text(delta) {
      if (!text) {
        text = { id: `text-${steps}`, guard: new ImageGuard() };
        send({ type: 'text-start', id: text.id });
      }
      sendText(text.id, text.guard.push(delta));
    },
    toolCalled({ id: toolCallId, name: toolName, input }) {
      endText();
      open.add(toolCallId);
      send({ type: 'tool-input-available', toolCallId, toolName, input, providerExecuted: true });
    },
    toolAnswered(result) {
      open.delete(result.id);
      send(chunkOfResult(result));
    },
    ended(ended, uploads) {
      // A client shows a call as running until it has an output. Approval is asked for only now that it can be given.
      for (const { result } of toolCallsOf(ended.messages)) if (open.has(result.id)) send(chunkOfResult(result));
      endStep();
      sourcesCitedIn(ended, uploads).forEach(send);
      lastChunksOf(ended).forEach(send);
      close();
    },
  };
  return { stream, observer };
}

function chunkOfResult(result: ToolResult): Chunk {
  const { id: toolCallId, approval } = result;
  if (approval && awaitsApproval(result)) return { type: 'tool-approval-request', toolCallId, approvalId: approval.id };
  const outcome = toolOutcomeOf(result);
  if (outcome.state === 'output-denied') return { type: 'tool-output-denied', toolCallId };
  return outcome.state === 'output-error'
    ? { type: 'tool-output-error', toolCallId, errorText: outcome.errorText, providerExecuted: true }
    : { type: 'tool-output-available', toolCallId, output: outcome.output, providerExecuted: true };
}

/** A stream that merely closes looks successful to the client, so a failure is always spelled out. */
function lastChunksOf({ status, cutShort, failure, messages }: Turn): Chunk[] {
  if (failure) {
    return [
      { type: 'message-metadata', messageMetadata: { status, error: failure } },
      { type: 'error', errorText: failure.message },
    ];
  }
  const isWaiting = toolCallsOf(messages).some(({ result }) => awaitsApproval(result));
  return [
    {
      type: 'finish',
      finishReason: cutShort ?? (isWaiting ? 'tool-calls' : 'stop'),
      messageMetadata: { status, cutShort },
    },
  ];
}
