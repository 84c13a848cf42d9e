import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { openEngine } from '../local/documents/engine.ts';
import { UnreadableFile } from '../local/documents/files.ts';
import { createMcpServer } from '../local/documents/mcp.ts';
import { CommandError } from './failure.ts';
import { remark } from './terminal.ts';

/** Serves until the client closes standard input. Standard output is the protocol's alone. */
export async function mcp(paths: string[], flags: { data?: string; encoding?: string }): Promise<void> {
  const engine = await openEngine(paths, { cacheDir: flags.data, encoding: flags.encoding }).catch((error) => {
    throw error instanceof UnreadableFile ? new CommandError('file', error.message) : error;
  });
  const server = serveStdio(() => createMcpServer(engine), { onerror: ({ message }) => remark(`dogear: ${message}`) });
  if (process.stdin.isTTY) remark('This is an MCP server, for an assistant to start. Ctrl+D ends it.');
  try {
    await once(process.stdin, 'end');
  } finally {
    await Promise.all([server.close(), engine.close()]);
  }
}
