import { dirname } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { pdf } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { words } from '../../inputs/words.ts';
import { clock } from '../calls.ts';
import type { Group } from '../group.ts';
import { watchMemory } from '../memory.ts';
import { repeat, sampleOf } from '../sample.ts';

export const mcp: Group = {
  title: 'The MCP server',
  method: "Calls of the official SDK's client, on a folder with one PDF of 50 pages.",
  scales: true,
  async *rows({ workspace, scale }) {
    const file = pdf(50 * scale);
    const folder = dirname(workspace.save(file));
    const args = [workspace.compiled('bin/dogear.js'), 'mcp', folder, '--data', workspace.newFolder()];
    const transport = new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' });
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(transport);

    async function read(input: object) {
      const peakBytes = watchMemory(transport.pid ?? undefined);
      const started = clock();
      const result = await client.callTool({ name: 'document_read', arguments: { upload_id: file.name, ...input } });
      if (result.isError) throw new Error(`The read failed: ${JSON.stringify(result.content)}`);
      return sampleOf({ started, ended: clock() }, [], peakBytes());
    }
    const query = words(8, randomFrom('question'));
    try {
      yield ['The first search, which waits for parsing', await read({ query })];
      yield ['A later search', await repeat(() => read({ query }))];
      yield ['A text page', await repeat(() => read({ pages: '2', as: 'text' }))];
    } finally {
      await client.close();
    }
  },
};
