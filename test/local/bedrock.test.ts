import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import sharp from 'sharp';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import type { ModelCall } from '../../local/bedrock/endpoint.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { startModel } from '../../local/stand-ins.ts';
import { DogearError } from '../../shared/errors.ts';

const SONNET = 'global.anthropic.claude-sonnet-4-6';
let reply: Reply;
let clock = 0;
const calls: ModelCall[] = [];

/** A "PDF" here is its own description, as JSON. */
async function parse(bytes: Uint8Array): Promise<any> {
  const { pages = 1, encrypted, broken } = JSON.parse(Buffer.from(bytes).toString());
  if (broken) throw new DogearError('broken_file', 'Broken.');
  return { document: { format: 'pdf', encrypted, pages: Array(pages).fill({ text: '' }) } };
}
const model = await startModel({
  respond: () => reply,
  parsers: { parse },
  now: () => clock,
  onCall: (call) => calls.push(call),
});
const client = new BedrockRuntimeClient({ ...model.config, maxAttempts: 1, requestHandler: new NodeHttpHandler() });
afterAll(() => model.close());
beforeEach(() => {
  reply = { text: 'Noted.' };
  clock += 3600_000;
});

const blocks = (content) => content.map((block) => (typeof block === 'string' ? { text: block } : block));
const user = (...content) => ({ role: 'user' as const, content: blocks(content) });
const assistant = (...content) => ({ role: 'assistant' as const, content: blocks(content) });
const converse = (messages, rest = {}) => client.send(new ConverseCommand({ modelId: SONNET, messages, ...rest }));
const pdf = (name: string, facts = {}) => ({
  document: { name, format: 'pdf', source: { bytes: Buffer.from(JSON.stringify(facts)) } },
});
const png = (width: number) =>
  sharp({ create: { width, height: 1, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
const image = (bytes: Buffer, format = 'png') => ({ image: { format, source: { bytes } } });
const [small, wide] = await Promise.all([png(8), png(8001)]);
const POINT = { cachePoint: { type: 'default' } };
const USE = { toolUse: { toolUseId: 'a', name: 'read', input: {} } };
const resultOf = (toolUseId: string, ...content) => ({ toolResult: { toolUseId, content } });
const TOOLS = { toolConfig: { tools: [{ toolSpec: { name: 'read', inputSchema: { json: {} } } }] } };

async function streamed(events: any[] = []) {
  const { stream } = await client.send(new ConverseStreamCommand({ modelId: SONNET, messages: [user('Hi')] }));
  for await (const event of stream!) events.push(event);
  return events;
}

describe('the Converse endpoint refuses, as Bedrock does,', () => {
  const loop = (...content) => [user('Hi'), assistant(USE), user(...content)];
  it.each<[string, unknown[], object?]>([
    ['must start with a user', [assistant('Hi')]],
    ['must alternate', [user('Hi'), user('Hi')]],
    ['prefill', [user('Hi'), assistant('Hi')]],
    ['messages.0.content.1 is blank', [user('Hi', '')]],
    ['non-whitespace', [user(' \n')]],
    ['lone surrogate', [user('\ud83d')]],
    ["system field can't be blank", [user('Hi')], { system: [{ text: ' ' }] }],
    ['for the following Ids: a', loop('Hi'), TOOLS],
    ['exceeds the number of toolUse', loop(resultOf('a'), resultOf('b')), TOOLS],
    ['immediately after', loop('Hi', resultOf('a')), TOOLS],
    ['toolConfig field must be defined', loop(resultOf('a'))],
    ['file name can only contain', [user(pdf('a.pdf'), 'Hi')]],
    ['duplicate document names', [user(pdf('a'), pdf('a'), 'Hi')]],
    ['more than 5 documents', loop(resultOf('a', ...[...'abcdef'].map((name) => pdf(name)))), TOOLS],
    ['100 PDF pages', [user(pdf('a', { pages: 60 }), pdf('b', { pages: 41 }), 'Hi')]],
    ['password protected', [user(pdf('a', { encrypted: true }), 'Hi')]],
    ['was not valid', [user(pdf('a', { broken: true }), 'Hi')]],
    ['text block must be included', [user(pdf('a'))]],
    ['21 + 0 > 20', [user(...Array(21).fill(image(small)))]],
    ['image/jpeg', [user(image(small, 'jpeg'))]],
    ['8000 pixels', [user(image(wide))]],
    ['Found 5', [user(...Array(5).fill(['Hi', POINT]).flat())]],
    ['content.2.type: Field required', [user('Hi', pdf('a'), POINT)]],
    ['nothing available to cache', [user(POINT, 'Hi')]],
    ['extraneous key', loop(resultOf('a'), POINT), { ...TOOLS, modelId: 'us.amazon.nova-lite-v1:0' }],
    ['tokens > 128000 maximum', [user('word '.repeat(110_000))], { modelId: 'us.amazon.nova-micro-v1:0' }],
  ])('with "%s"', async (fragment, messages, rest) => {
    const message = expect.stringContaining(fragment);
    await expect(converse(messages, rest)).rejects.toMatchObject({ name: 'ValidationException', message });
    expect(calls.at(-1)!.refusal).toEqual(message);
  });

  it('reasoning that was dropped or changed, or whose prompt was', async () => {
    reply = { reasoning: 'Look it up.', reads: [{}] };
    const options = { ...TOOLS, modelId: 'global.anthropic.claude-sonnet-5-5' };
    const [thought, call]: any = (await converse([user('Hi')], options)).output!.message!.content;
    const resume = (opening: string, ...content) =>
      converse([user(opening), assistant(...content), user(resultOf(call.toolUse.toolUseId))], options);
    const changed = { reasoningContent: { reasoningText: { ...thought.reasoningContent.reasoningText, text: 'No.' } } };

    expect((await resume('Hi', thought, call)).stopReason).toBe('tool_use');
    await expect(resume('Hi', call)).rejects.toThrow('cannot be modified');
    await expect(resume('Hi', changed, call)).rejects.toThrow('cannot be modified');
    await expect(resume('Hello', thought, call)).rejects.toThrow('bound to a different conversation');
  });
});

describe('the prompt cache', () => {
  const LONG = 'x'.repeat(8000);
  async function billed(messages, rest = {}) {
    const { inputTokens, cacheReadInputTokens, cacheWriteInputTokens } = (await converse(messages, rest)).usage!;
    return { uncached: inputTokens, read: cacheReadInputTokens, written: cacheWriteInputTokens };
  }

  it('writes a prefix, reads it from a later point, and forgets it after five idle minutes', async () => {
    expect(await billed([user(LONG, POINT, 'Hi')])).toEqual({ uncached: 1, read: 0, written: 1900 });
    const longer = [user(LONG, 'Hi'), assistant('Yes'), user('So?', POINT)];
    clock += 299_000;
    expect(await billed(longer)).toEqual({ uncached: 0, read: 1900, written: 3 });
    clock += 299_000;
    expect(await billed(longer)).toEqual({ uncached: 0, read: 1903, written: 0 });
    clock += 301_000;
    expect(await billed(longer)).toEqual({ uncached: 0, read: 0, written: 1903 });
  });

  it('misses after an earlier change, on another model, and beyond its look-back', async () => {
    await billed([user(LONG, POINT)]);
    expect((await billed([user(LONG, POINT)], { system: [{ text: 'New' }] })).read).toBe(0);
    expect((await billed([user(LONG, POINT)], { modelId: 'anthropic.claude-sonnet-4-5' })).read).toBe(0);
    expect((await billed([user(LONG, ...Array(25).fill('Hi'), POINT)])).read).toBe(0);
  });

  it('leaves a short prefix uncached, and bills a picture for each page of a PDF', async () => {
    expect(await billed([user('Hi', POINT)])).toEqual({ uncached: 1, read: 0, written: 0 });
    expect((await billed([user(pdf('a', { pages: 3 }), 'Hi')])).uncached).toBe(4801);
  });
});

describe('a scripted stream', () => {
  it('sends text and tool input in fragments, and the usage last', async () => {
    reply = { text: 'a😀b', reads: [{ query: 'rent' }], deltaLength: 2 };
    const events = await streamed();
    const deltas = events.flatMap((event) => event.contentBlockDelta?.delta ?? []);
    expect(deltas.flatMap(({ text }) => text ?? [])).toEqual(['a😀', 'b']);
    expect(deltas.map(({ toolUse }) => toolUse?.input).join('')).toBe('{"query":"rent"}');
    expect(events.slice(-2)).toMatchObject([
      { messageStop: { stopReason: 'tool_use' } },
      { metadata: { usage: calls.at(-1)!.usage } },
    ]);
  });

  it('can be cut without a word', async () => {
    reply = { text: 'Half', cut: true };
    expect((await streamed()).flatMap(Object.keys)).toEqual(['messageStart', 'contentBlockDelta', 'contentBlockStop']);
  });

  it('can fail with a status, or halfway', async () => {
    reply = { error: { name: 'ThrottlingException', message: 'Wait.' } };
    await expect(streamed()).rejects.toMatchObject({ name: 'ThrottlingException', $metadata: { httpStatusCode: 429 } });
    reply = { text: 'Half', exception: { name: 'modelStreamErrorException', message: 'Lost.' } };
    const events = [];
    await expect(streamed(events)).rejects.toMatchObject({ name: 'ModelStreamErrorException' });
    expect(events).toHaveLength(3);
  });
});
