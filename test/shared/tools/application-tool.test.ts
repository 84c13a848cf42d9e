import { Chat } from '@ai-sdk/react';
import {
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  tool,
  validateUIMessages,
} from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { createClient } from '../../../client/index.ts';
import { collect } from '../../../shared/store/table.ts';
import { withTimeLimit } from '../../../shared/tools/time-limit.ts';
import { makePng } from '../../support/images.ts';
import { heldReply, parsers, startProduct } from '../../support/product.ts';
import { extendsPrompt, imagesIn, promptText } from '../../support/prompts.ts';
import { prose } from '../../support/prose.ts';

const simple = (execute, more = {}) =>
  tool({ description: 'A tool.', inputSchema: z.object({ id: z.number() }), execute, ...more });
const calls = (...names) => ({ toolCalls: names.map((name) => ({ name, input: { id: 7 } })) });
const resultsIn = (request) => request.messages.at(-1).content.flatMap(({ toolResult }) => toolResult ?? []);
const toolPartsOf = async (chat) =>
  (await chat.call('GET', '')).messages.flatMap(({ parts }) => parts.filter(({ toolCallId }) => toolCallId));
const withTools = (tools, settings = {}) => startProduct(settings, { application: { tools } });

describe("an application's tool", () => {
  it('knows who asks, and its result is streamed, stored and kept in the cache', async () => {
    const ticket = simple(({ id }, { experimental_context: { user, conversationId } }) => ({
      id,
      by: user.id,
      iss: user.claims.iss,
      conversationId,
    }));
    const system = `${prose(9000)} Sign as the desk.`;
    const { product, chat } = await startProduct({}, { application: { system, tools: async () => ({ ticket }) } });
    product.replyNext(calls('ticket'));
    const turn = await chat.say('Ticket 7?');
    const output = { id: 7, by: 'first-user', iss: expect.any(String), conversationId: chat.id };
    expect(turn.first.system[0].text).toContain(system);
    expect(JSON.parse(resultsIn(turn.last)[0].content[0].text)).toEqual(output);
    expect(turn.chunks).toContainEqual(expect.objectContaining({ type: 'tool-output-available', output }));
    expect(await toolPartsOf(chat)).toMatchObject([{ type: 'tool-ticket', state: 'output-available', output }]);
    expect(extendsPrompt(turn.last, (await chat.say('Thanks.')).first)).toBe(true);
  });

  it('fails alone when it throws, hangs or gets a wrong input, and its error reaches neither client nor log', async () => {
    let signal;
    const tools = {
      broken: simple(() => Promise.reject(new Error('The key bollard was refused.'))),
      slow: simple((_, { abortSignal }) => new Promise(() => (signal = abortSignal))),
      fine: simple(() => 'Fine.'),
    };
    const { product, chat } = await withTools(tools, { TOOL_TIMEOUT_SECONDS: 0.3 });
    product.replyNext({
      toolCalls: [...calls('broken', 'slow', 'missing').toolCalls, { name: 'fine', input: { id: 'seven' } }],
    });
    const { last, body, reply } = await chat.say('Try.');
    expect(resultsIn(last).map(({ status, content }) => `${status}: ${content[0].text}`)).toEqual([
      expect.stringMatching(/^error: .*bollard was refused/),
      expect.stringMatching(/^error: .*did not answer in 0.3 seconds/),
      expect.stringMatching(/^error: There is no such tool/),
      expect.stringMatching(/^error: The input is wrong.*id/s),
    ]);
    expect([reply, signal.aborted]).toEqual(['Noted.', true]);
    product.advance(400);
    await chat.say('And now?');
    const readBack = (await chat.read({ upload_id: 'conversation', pages: '1' })).text;
    const exported = await (await chat.request('GET', '/api/me/export')).text();
    for (const text of [readBack, exported]) expect(text).toContain('There is no such tool');
    expect(body + readBack + exported + JSON.stringify([await toolPartsOf(chat), product.logs])).not.toContain(
      'bollard',
    );
  });

  it('that a stop cuts off is remembered, beside the call that had ended', async () => {
    const started = heldReply();
    const { product, chat } = await withTools({
      pay: simple(() => 'Paid 40.'),
      slow: simple(() => new Promise(started.release)),
    });
    product.replyNext(calls('pay', 'slow'));
    const stopped = chat.attempt('Pay.');
    await started.promise;
    await chat.call('POST', '/stop');
    expect((await stopped).chunks.filter(({ type }) => type.startsWith('tool-output')).map(({ type }) => type)).toEqual(
      ['tool-output-available', 'tool-output-error'],
    );
    expect(promptText((await chat.say('And?')).first)).toMatch(/Paid 40.*may or may not have taken effect/s);
  });

  it('is not started once a stop has come', async () => {
    const pay = vi.fn(() => 'Paid 40.');
    const [parsing, stopped] = [heldReply(), heldReply()];
    async function parse(bytes, filename) {
      parsing.release();
      await stopped.promise;
      return parsers.parse(bytes, filename);
    }
    const tools = { log: simple(() => prose(30_000)), pay: simple(pay) };
    const { product, chat } = await startProduct({}, { application: { tools }, parsers: { ...parsers, parse } });
    product.replyNext(calls('log', 'pay'));
    const turn = chat.attempt('Pay.');
    await parsing.promise;
    await chat.call('POST', '/stop').finally(stopped.release);
    await turn;
    expect(pay).not.toHaveBeenCalled();
  });

  it('has a huge result made an upload, which can be read and deleted like any other', async () => {
    const { product, chat } = await withTools({
      log: simple(() => ({ first: 'turnstone-1', lines: Array(900).fill(prose(90)), last: 'turnstone-9' })),
    });
    product.replyNext(calls('log'));
    const { last } = await chat.say('The log?');
    expect(promptText(last)).toMatch(/turnstone-1.*only the start.*<document-digest name="log result.json"/s);
    expect(promptText(last).length).toBeLessThan(6000);
    expect((await chat.read({ pattern: 'turnstone-9' })).text).toContain('<hit ');
    const [{ output }] = await toolPartsOf(chat);
    await chat.call('DELETE', `/uploads/${output.uploads[0].uploadId}`);
    await chat.say('Again.');
    expect(await product.everythingStored()).not.toContain('turnstone');
  });

  it('has its result shrunk when the cache is cold, and the rest can be read back', async () => {
    const { product, chat } = await withTools({
      long: simple(() => `${prose(4000)} turnstone-9`),
      short: simple(() => 'Berth 12.'),
    });
    product.replyNext(calls('long', 'short'));
    await chat.say('Both.');
    product.advance(400);
    product.readNext({ upload_id: 'conversation', pattern: 'turnstone-\\d' });
    const { first, last } = await chat.say('How did it end?');
    expect(promptText(first)).toMatch(/no longer shown.*Berth 12/s);
    expect([first, last].map((request) => promptText(request).includes('turnstone-9'))).toEqual([false, true]);
  });

  it('gives the model a picture as a picture', async () => {
    const data = (await makePng()).toString('base64');
    const value = [
      { type: 'text', text: 'The chart:' },
      { type: 'image-data', data, mediaType: 'image/png' },
    ];
    const { product, chat } = await withTools({
      chart: simple(() => data, { toModelOutput: () => ({ type: 'content', value }) }),
    });
    product.replyNext(calls('chart'));
    const { last } = await chat.say('Draw.');
    expect([imagesIn(last).length, promptText(last).includes(data)]).toEqual([1, false]);
  });

  it('is not asked anything once its turn has ended, when no time limit would end the wait', async () => {
    const work = vi.fn(async () => {});
    await expect(withTimeLimit(60, AbortSignal.abort('stopped'), work)).rejects.toBe('stopped');
    expect(work).not.toHaveBeenCalled();
  });

  it('that is never given by the function for it is an error that names the field', async () => {
    const { product } = await withTools(() => new Promise(() => {}), { TOOL_TIMEOUT_SECONDS: 0.01 });
    await expect(product.stack.services.chat.tools()).rejects.toMatchObject({
      cause: { message: 'tools: the function gave no answer in 0.01 seconds' },
    });
  });

  it('that cannot be loaded refuses the message, and is loaded for the next', async () => {
    const tools = vi
      .fn()
      .mockRejectedValueOnce(new Error('Down.'))
      .mockResolvedValue({ fine: simple(() => 'Fine.') });
    const { chat } = await withTools(tools);
    expect(await chat.attempt('Hello.')).toMatchObject({
      status: 502,
      error: expect.stringMatching(/could not be loaded/),
    });
    expect((await chat.call('GET', '/api/conversations')).conversations).toEqual([]);
    expect((await chat.say('Hello.')).first.toolConfig.tools.map(({ toolSpec }) => toolSpec.name)).toEqual([
      'document_read',
      'fine',
    ]);
  });
});

describe('a call that needs approval', () => {
  async function asked(settings = {}, reply = {}) {
    const close = vi.fn(({ id }) => `Closed ${id}.`);
    const tools = { close: simple(close, { needsApproval: ({ id }) => id === 7 }), look: simple(() => 'Open.') };
    const { product, chat } = await withTools(tools, settings);
    product.replyNext({ ...calls('close', 'look'), ...reply });
    const token = await product.stack.tokenFor(chat.user);
    return { product, chat, close, token };
  }

  it('runs once useChat has approved it, and the reply goes on in the same message, as a reload shows it', async () => {
    const { product, chat, close, token } = await asked(
      { CHAT_MODEL_ID: 'global.anthropic.claude-sonnet-5-5' },
      { reasoning: 'Hm.' },
    );
    const transport = new DefaultChatTransport({
      api: `${product.stack.url}/api/chat`,
      headers: { authorization: `Bearer ${token}` },
    });
    const ui = new Chat({
      id: chat.id,
      transport,
      sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    });
    const file = {
      type: 'file' as const,
      mediaType: 'text/plain',
      filename: 'a.txt',
      url: 'data:text/plain,The%20fee%20is%2040.',
    };
    await ui.sendMessage({ text: 'Close it.', files: [file] });
    const [waiting] = await toolPartsOf(chat);
    expect([waiting.state, close.mock.calls]).toEqual(['approval-requested', []]);

    await ui.addToolApprovalResponse({ id: waiting.approval.id, approved: true });
    await vi.waitFor(
      () => expect([ui.status, ui.lastMessage.parts.at(-1)]).toMatchObject(['ready', { text: 'Noted.' }]),
      20_000,
    );
    expect(promptText(product.chatCalls.at(-1).request)).toMatch(/The fee is 40.*Closed 7.*Open/s);
    const { messages } = await chat.call('GET', '');
    await validateUIMessages({ messages });
    expect(ui.messages).toHaveLength(2);
    expect(ui.lastMessage).toMatchObject({ id: messages[1].id, parts: messages[1].parts });
  });

  it('runs once however often the approval is sent, and never after it was refused', async () => {
    for (const approved of [true, false]) {
      const { product, chat, close, token } = await asked();
      const conversation = createClient({ baseUrl: product.stack.url, token }).conversation(chat.id);
      const { approvalId }: any = (await collect(conversation.ask('Close it.'))).find(
        ({ type }) => type === 'tool-approval-request',
      );
      const chunks = await collect(conversation.approve([{ approvalId, approved, reason: 'Not today.' }]));
      await expect(collect(conversation.approve([{ approvalId, approved: true }]))).rejects.toMatchObject({
        code: 'conversation_changed',
      });
      expect([chunks[1].type, close.mock.calls.length]).toEqual(
        approved ? ['tool-output-available', 1] : ['tool-output-denied', 0],
      );
      expect(promptText(product.chatCalls.at(-1).request)).toMatch(
        approved ? /Closed 7/ : /did not approve.*Not today/,
      );
    }
  });

  it('is declined by any other message', async () => {
    const { chat, close } = await asked();
    await chat.say('Close it.');
    expect(promptText((await chat.say('Never mind.')).first)).toContain('did not approve');
    expect([(await toolPartsOf(chat))[0].state, close.mock.calls]).toEqual(['output-denied', []]);
  });
});

describe("an application's models", () => {
  it('hold to the daily limit where writing the cache is free', async () => {
    const models = [{ id: 'us.amazon.nova-pro-v1:0', prices: { input: 100, output: 0, cacheWrite: 0 } }];
    const { chat } = await startProduct({ USER_DAILY_USD: 0.01 }, { application: { models } });
    expect((await chat.attempt(prose(4000))).status).toBe(429);
  });

  it('are listed, and the one that a conversation picks stays in force and is billed at its own prices', async () => {
    const arn = 'arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc';
    const models = ['global.anthropic.claude-sonnet-4-6', { id: arn, like: 'claude-haiku-4-5', name: 'Quick' }];
    const { chat } = await startProduct({}, { application: { models } });
    expect((await chat.call('GET', '/api/models')).models.map(({ name }) => name)).toEqual([
      'Claude Sonnet 4.6',
      'Quick',
    ]);
    const turns = [await chat.say('One.'), await chat.say('Two.', [], { model: arn }), await chat.say('Three.')];
    expect(turns.map(({ calls: [call] }) => call.modelId)).toEqual([models[0], arn, arn]);
    expect([(await chat.call('GET', '')).model, (await chat.attempt('Four.', [], { model: 'other' })).status]).toEqual([
      arn,
      400,
    ]);
    const {
      cache,
      calls: [{ costUsd, inputTokens, outputTokens }],
    } = (await chat.call('GET', '/ledger')).turns[1];
    expect([cache, costUsd]).toEqual(['prompt_changed', (inputTokens + 5 * outputTokens) / 1e6]);
  });
});
