import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMCPClient } from '@ai-sdk/mcp';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadApplication } from '../../local/application.ts';
import { startProduct } from '../support/product.ts';
import { promptText } from '../support/prompts.ts';

function moduleWith(source) {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-app-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'app.ts'), source);
  return join(folder, 'app.ts');
}

describe('an application module', () => {
  it('may be TypeScript: the example looks a ticket up, and asks before it closes one', async () => {
    const { product, chat } = await startProduct({}, { application: await loadApplication('examples/app.ts') });
    product.replyNext({ toolCalls: ['ticket', 'close_ticket'].map((name) => ({ name, input: { number: 7 } })) });
    const { first, body } = await chat.say('Close ticket 7.');
    expect(promptText(first)).toContain('help desk of a harbour');
    expect(body).toMatch(/winch on berth 3.*tool-approval-request/s);
  });

  it.each([
    ['export const system = "Hello";', 'default export: expected an object'],
    ['export default { sytem: "Hello" };', 'sytem'],
    [
      'export default { models: ["a", { id: "b", like: "nothing" }] };',
      'models[1].like: expected the name of a known model',
    ],
    ['export default { models: [{ id: "b", contextTokens: "many" }] };', 'models[0].contextTokens'],
    ['export default { tools: { ticket: { inputSchema: {} } } };', 'tools.ticket.execute: expected a function'],
    [
      'export default { tools: { document_read: { inputSchema: {}, execute() {} } } };',
      'tools.document_read: expected a name',
    ],
    ['throw new Error("No key\\nis set.");', 'app.ts: No key is set.'],
  ])('that is bad is refused with its field: %s', async (source, message) => {
    await expect(loadApplication(moduleWith(source))).rejects.toThrow(message);
  });

  it("may pass on an MCP client's tools, whose failures are error results", async () => {
    const resultOf = ({ method, params }) =>
      ({
        initialize: {
          protocolVersion: params?.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'tides', version: '1' },
        },
        'tools/list': {
          tools: [{ name: 'tide', inputSchema: { type: 'object', properties: { port: { type: 'string' } } } }],
        },
        'tools/call': {
          content: [{ type: 'text', text: `High water at ${params?.arguments?.port}.` }],
          isError: !params?.arguments?.port,
        },
      })[method];
    const transport: any = {
      start: async () => {},
      close: async () => {},
      send: async (message) =>
        'id' in message && transport.onmessage({ jsonrpc: '2.0', id: message.id, result: resultOf(message) }),
    };
    const tools = async () => (await createMCPClient({ transport })).tools();
    const { product, chat } = await startProduct({}, { application: { tools } });
    product.replyNext({ toolCalls: [{ port: 'Leith' }, {}].map((input) => ({ name: 'tide', input })) });
    const results = (await chat.say('When is high water?')).last.messages
      .at(-1)
      .content.flatMap(({ toolResult }) => toolResult ?? []);
    expect(results).toMatchObject([{ content: [{ text: 'High water at Leith.' }] }, { status: 'error' }]);
  });
});
