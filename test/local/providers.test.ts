import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAnthropic } from '@ai-sdk/anthropic';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../local/loopback.ts';
import { connectProvider } from '../../local/providers.ts';
import { parseSettings } from '../../shared/settings.ts';
import { makePng } from '../support/images.ts';
import { inline, startProduct } from '../support/product.ts';
import { prose } from '../support/prose.ts';

/** A server whose routes give a status, JSON, or a list of events to stream. It keeps what it is posted. */
async function serve(routes) {
  const posted = [];
  const server = await listenOnLoopback(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    if (body) posted.push(body);
    const answer = (await routes[request.url]?.(body)) ?? 404;
    if (typeof answer === 'number') response.writeHead(answer).end('{}');
    else if (!Array.isArray(answer)) response.end(JSON.stringify(answer));
    else
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .end(answer.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  let closing;
  const close = () => (closing ??= server.close());
  onTestFinished(close);
  return { url: server.url, close, posted };
}

const completion = (delta, prompt_tokens = 5000) => [
  {
    choices: [{ index: 0, delta, finish_reason: 'stop' }],
    usage: { prompt_tokens, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 40 } },
  },
];
const connect = (name, environment, settings = {}) => connectProvider(name, parseSettings(settings), {}, environment);
const ask = (model, text = 'Hello.') =>
  model.stream({
    system: 'Be brief.',
    tools: [],
    maxOutputTokens: 50,
    messages: [{ role: 'user', parts: [{ kind: 'text', text }] }],
  });
const llama = (n_ctx, complete?) => ({
  '/v1/models': () => ({ data: [{ id: 'small.gguf' }] }),
  '/props': () => ({ default_generation_settings: { n_ctx }, modalities: { vision: true } }),
  '/v1/chat/completions': complete,
});
const ollama = (context_length) => ({
  '/api/tags': () => ({ models: [{ name: 'embedder:latest' }, { name: 'talker:latest' }] }),
  '/api/show': ({ model }) => ({ capabilities: model.startsWith('talker') ? ['tools', 'vision'] : ['embedding'] }),
  '/api/ps': () => ({ models: [{ name: 'talker:latest', context_length }] }),
});

describe('a provider', () => {
  it("embeds with Ollama's first embedding model, with the labels that a model wants, and Anthropic with none", async () => {
    const embeddings = ({ input }) => ({ data: input.map(() => ({ embedding: [1, 0] })), usage: { prompt_tokens: 7 } });
    const server = await serve({ ...ollama(32_768), '/v1/embeddings': embeddings });
    const { modelIds, embedderOf } = await connect('ollama', { OLLAMA_HOST: server.url });
    expect(modelIds.EMBEDDING_MODEL_ID).toBe('embedder:latest');
    const reply = await embedderOf('nomic-embed-text').embed(['Fees'], 'query', AbortSignal.timeout(60_000));
    expect([reply, server.posted.at(-1).input]).toEqual([{ vectors: [[1, 0]], tokens: 7 }, ['search_query: Fees']]);

    const anthropic = { ANTHROPIC_API_KEY: 'local', ANTHROPIC_BASE_URL: server.url };
    expect((await connect('anthropic', anthropic)).modelIds.EMBEDDING_MODEL_ID).toBe('none');
    await expect(connect('anthropic', anthropic, { EMBEDDING_MODEL_ID: 'any' })).rejects.toThrow('no embedding models');
  });

  it('says in one line what is missing: a key, a server, a model or room in the window', async () => {
    const down = await serve({});
    await down.close();
    const cases = [
      ['anthropic', {}, /needs ANTHROPIC_API_KEY/],
      ['openai', {}, /needs OPENAI_API_KEY/],
      ['openai', { OPENAI_BASE_URL: (await serve({ '/models': () => 401 })).url }, /Set OPENAI_API_KEY/],
      ['openai', { OPENAI_BASE_URL: down.url }, /Nothing answers at http.*OPENAI_BASE_URL/],
      ['openai', { OPENAI_BASE_URL: `${(await serve(llama(4096))).url}/v1` }, /4096 tokens.*--ctx-size/],
      ['ollama', { OLLAMA_HOST: down.url.replace('http://', '') }, /ollama serve/],
      ['ollama', { OLLAMA_HOST: (await serve(ollama(4096))).url }, /4096 tokens.*OLLAMA_CONTEXT_LENGTH/],
      ['ollama', { OLLAMA_HOST: (await serve(ollama(4096))).url }, /ollama pull other/, { CHAT_MODEL_ID: 'other' }],
    ] as const;
    for (const [name, environment, line, settings] of cases)
      await expect(connect(name, environment, settings)).rejects.toThrow(line);
  });

  it("takes a local model's name, window and sight from its server, and bills nothing", async () => {
    const { modelIds, model } = await connect('ollama', { OLLAMA_HOST: (await serve(ollama(16_384))).url });
    expect(Object.values(modelIds)).toEqual(['talker:latest', 'talker:latest', 'embedder:latest']);
    const { profile } = model({ id: 'talker:latest' });
    expect([profile, profile.warning]).toMatchObject([
      { contextTokens: 16_384, sees: true, prices: { output: 0 } },
      undefined,
    ]);
  });

  it("waits for a local server that is silent for longer than Node's fetch would wait", async () => {
    const server = await serve(llama(8192, () => sleep(1500, completion({ content: 'Sure.' }))));
    const model = (await connect('openai', { OPENAI_BASE_URL: `${server.url}/v1` })).model({ id: 'small.gguf' });
    const usual = getGlobalDispatcher();
    onTestFinished(() => setGlobalDispatcher(usual));
    setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
    expect(await ask(model)).toMatchObject({ finishReason: 'stop' });
  });

  it('fails a reply whose prompt the server has silently cut, and one whose server has gone', async () => {
    const server = await serve(llama(8192, () => completion({ content: 'Sure.' }, 2048)));
    const model = (await connect('openai', { OPENAI_BASE_URL: `${server.url}/v1` })).model({ id: 'small.gguf' });
    expect((await ask(model, prose(8000))).failure).toBeUndefined();
    expect((await ask(model, 'किताबें '.repeat(2000))).failure, 'each of these words may be one token').toBeUndefined();
    expect((await ask(model, prose(30_000))).failure.message).toMatch(/read only 2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
    await server.close();
    expect((await ask(model)).failure.message).toMatch(/does not answer/);
  });
});

describe('a model of the AI SDK', () => {
  it("reads through an OpenAI-compatible server, gets a result's picture as a picture, and keeps its calls apart", async () => {
    const call = {
      index: 0,
      id: 'call_1',
      type: 'function',
      function: { name: 'document_read', arguments: '{"upload_id":"a.png"}' },
    };
    const server = await serve(
      llama(32_768, ({ messages }) =>
        completion(/Look/.test(JSON.stringify(messages.at(-1))) ? { tool_calls: [call] } : { content: 'Grey.' }),
      ),
    );
    const { modelIds, model: provider } = await connect('openai', { OPENAI_BASE_URL: `${server.url}/v1` });
    const { chat } = await startProduct(modelIds, { rewire: (wiring) => ({ ...wiring, provider }) });
    await chat.say('Look.', [inline('a.png', await makePng())]);
    expect((await chat.say('Look again.')).reply).toBe('Grey.');
    const { messages } = server.posted.at(-1);
    const results = messages.filter(({ role }) => role === 'tool');
    expect(new Set(results.map(({ tool_call_id }) => tool_call_id)).size).toBe(2);
    expect([results[1].content, messages.at(-1).content.at(-1).type]).toEqual([
      expect.stringContaining('Picture 1 follows'),
      'image_url',
    ]);
    expect((await chat.call('GET', '/ledger')).totals).toMatchObject({
      calls: 4,
      reads: 2,
      cacheReadTokens: 160,
      inputTokens: 4 * 4960,
      costUsd: 0,
    });
  });

  it("uses Anthropic's cache, sends signed reasoning back, and is billed at Anthropic's prices", async () => {
    const usage = {
      input_tokens: 10,
      cache_read_input_tokens: 1000,
      cache_creation_input_tokens: 200,
      output_tokens: 1,
    };
    const block = (index, content_block, ...deltas) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
    const reading = [
      ...block(
        0,
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking: 'Hm.' },
        { type: 'signature_delta', signature: 'signed' },
      ),
      ...block(1, { type: 'tool_use', id: 'toolu_1', name: 'document_read', input: {} }),
    ];
    const server = await serve({
      '/v1/messages': ({ messages }) => [
        { type: 'message_start', message: { id: 'm', role: 'assistant', usage } },
        ...(messages.length === 1
          ? reading
          : block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done.' })),
        {
          type: 'message_delta',
          delta: { stop_reason: messages.length === 1 ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: 20 },
        },
        { type: 'message_stop' },
      ],
    });
    const model = createAnthropic({ apiKey: 'local', baseURL: `${server.url}/v1` })('claude-sonnet-4-6');
    const { chat } = await startProduct({}, { application: { models: [{ id: 'claude-sonnet-4-6', model }] } });
    expect((await chat.say('Hello.', [inline('a.txt', 'Fees')])).reply).toBe('Done.');
    const { system, messages } = server.posted.at(-1);
    expect(
      [system[0], messages[0].content.at(-1), messages[2].content[0]].map((part) => part.cache_control?.type),
    ).toEqual(Array(3).fill('ephemeral'));
    expect(messages[1].content[0]).toMatchObject({ type: 'thinking', thinking: 'Hm.', signature: 'signed' });
    const [{ calls }] = (await chat.call('GET', '/ledger')).turns;
    expect(calls[1].costUsd).toBeCloseTo((10 * 3 + 1000 * 0.3 + 200 * 3.75 + 20 * 15) / 1e6, 9);
  });
});
