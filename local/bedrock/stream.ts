import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventStreamCodec } from '@smithy/eventstream-codec';
import { fromUtf8, toUtf8 } from '@smithy/util-utf8';
import type { Block } from './prompt.ts';
import type { Reply } from './reply.ts';

const codec = new EventStreamCodec(toUtf8, fromUtf8);

function frame(kind: 'event' | 'exception', name: string, payload: object): Uint8Array {
  const header = (value: string) => ({ type: 'string' as const, value });
  return codec.encode({
    headers: {
      ':message-type': header(kind),
      [`:${kind}-type`]: header(name),
      ':content-type': header('application/json'),
    },
    body: fromUtf8(JSON.stringify(payload)),
  });
}

function deltasOf({ text, toolUse, reasoningContent }: Block, length: number): object[] {
  const pieces = (whole = '') => whole.match(new RegExp(`.{1,${length}}`, 'gsu')) ?? [''];
  if (toolUse) {
    const json = typeof toolUse.input === 'string' ? toolUse.input : JSON.stringify(toolUse.input);
    return pieces(json).map((input) => ({ toolUse: { input } }));
  }
  const thought = reasoningContent?.reasoningText;
  if (!thought) return pieces(text).map((piece) => ({ text: piece }));
  const parts = [...pieces(thought.text).map((piece) => ({ text: piece })), { signature: thought.signature }];
  return parts.map((part) => ({ reasoningContent: part }));
}

interface Answer {
  content: Block[];
  stopReason: string;
  metadata: object;
}

function* framesOf({ content, stopReason, metadata }: Answer, { deltaLength = 40, cut, exception }: Reply) {
  yield frame('event', 'messageStart', { role: 'assistant' });
  for (const [contentBlockIndex, block] of content.entries()) {
    if (block.toolUse) {
      const { toolUseId, name } = block.toolUse;
      yield frame('event', 'contentBlockStart', { contentBlockIndex, start: { toolUse: { toolUseId, name } } });
    }
    for (const delta of deltasOf(block, deltaLength)) {
      yield frame('event', 'contentBlockDelta', { contentBlockIndex, delta });
    }
    yield frame('event', 'contentBlockStop', { contentBlockIndex });
  }
  if (exception) yield frame('exception', exception.name, { message: exception.message });
  if (exception || cut) return;
  yield frame('event', 'messageStop', { stopReason });
  yield frame('event', 'metadata', metadata);
}

export async function sendStream(response: ServerResponse, answer: Answer, reply: Reply): Promise<void> {
  response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
  for (const bytes of framesOf(answer, reply)) {
    if (reply.deltaMs) await sleep(reply.deltaMs);
    if (response.destroyed) return;
    response.write(bytes);
  }
  response.end();
}
