import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { expect, it, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../local/loopback.ts';
import { connectProvider } from '../../local/providers.ts';
import { parseSettings } from '../../shared/settings.ts';
import { makePdf } from '../support/pdf.ts';
import { startProduct } from '../support/product.ts';
import { prose } from '../support/prose.ts';
import { startLlama } from './support/llama.ts';

/**
 * Passes requests on, and keeps them. A model this small cannot tell when a tool is of use, nor when to stop. So this
 * shortens its replies, and either requires a call or withholds the tools.
 */
async function steer(url) {
  const steering = { requests: [], mustCall: false };
  const proxy = await listenOnLoopback(async (request, response) => {
    const body: any = request.method === 'POST' ? await json(request) : undefined;
    const choice = body?.tools && (steering.mustCall ? { tool_choice: 'required' } : { tools: undefined });
    if (choice) Object.assign(steering, { mustCall: false }).requests.push(body);
    const answer = await fetch(
      url + request.url,
      body && { method: 'POST', body: JSON.stringify({ ...body, ...choice, max_tokens: 100 }) },
    );
    await pipeline(
      answer.body as any,
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }),
    );
  });
  onTestFinished(proxy.close);
  return Object.assign(steering, { url: proxy.url });
}

it('a real model behind llama.cpp answers from excerpts, calls the tool, and is restored from a digest', async () => {
  const llama = await startLlama(8192);
  onTestFinished(llama.close);
  const server = await steer(llama.url);
  const { modelIds, model: provider } = await connectProvider(
    'openai',
    parseSettings({}),
    {},
    { OPENAI_BASE_URL: `${server.url}/v1` },
  );
  const settings = { ...modelIds, DOCUMENT_DIGEST_ENABLED: false };
  const { product, chat } = await startProduct(settings, { rewire: (wiring) => ({ ...wiring, provider }) });
  const lastPrompt = () => JSON.stringify(server.requests.at(-1).messages);
  const FACT = 'The lighthouse keeper is paid 4,217 crowns a month.';
  const file = await chat.upload(
    'lease.pdf',
    makePdf(Array.from({ length: 60 }, (_, page) => (page === 41 ? FACT : prose(1200, page)))),
  );

  const { reply } = await chat.say('How much is the lighthouse keeper paid?', [file]);
  expect(reply).toContain('4,217');

  server.mustCall = true;
  const { chunks } = await chat.say('Call document_read with the query "lighthouse".');
  expect(
    chunks
      .filter(({ type }) => type.startsWith('tool-'))
      .map(({ type }) => type)
      .slice(0, 2),
  ).toEqual(['tool-input-available', 'tool-output-available']);
  expect(server.requests.at(-1).messages.some(({ role }) => role === 'tool')).toBe(true);

  product.advance(900);
  await product.restart();
  await chat.say('Thank you.');
  expect(lastPrompt()).toMatch(/<document-digest.*No longer shown/);

  const { turns, totals } = await chat.call('GET', '/ledger');
  expect(turns.map(({ cache }) => cache)).toEqual(['first_turn', 'warm', 'idle']);
  // Offering the tools changes the start of the prompt, so only a part of it can come from the server's cache.
  expect(turns[1].calls[0].cacheReadTokens).toBeGreaterThan(0);
  expect([totals.costUsd, turns.flatMap(({ calls }) => calls).some(({ estimated }) => estimated)]).toEqual([0, false]);
});

it('a real server whose window is too small is refused at the start', async () => {
  const llama = await startLlama(4096);
  onTestFinished(llama.close);
  await expect(
    connectProvider('openai', parseSettings({}), {}, { OPENAI_BASE_URL: `${llama.url}/v1` }),
  ).rejects.toThrow(/4096 tokens.*--ctx-size/);
});
