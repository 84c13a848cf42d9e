import { type Application, checkTools } from '../application.ts';
import { DogearError } from '../errors.ts';
import type { Log } from '../log.ts';
import type { Settings } from '../settings.ts';
import { documentRead } from './document-read.ts';
import { TimeLimitError, withTimeLimit } from './time-limit.ts';
import type { Tool } from './tool.ts';

/** Gives every tool that the chat model may be offered, always in the same order, since the cache depends on it. */
export type Toolbox = () => Promise<readonly Tool[]>;

/**
 * An application's tools are loaded once, when they are first needed. After a failure the next turn tries again, so
 * an MCP server that is down for a moment does not take the whole API with it.
 */
export function createToolbox({ tools: given }: Application, settings: Settings, log: Log): Toolbox {
  const builtIn = settings.DOCUMENT_READ_ENABLED ? [documentRead] : [];

  async function load(): Promise<Tool[]> {
    if (!given) return builtIn;
    // The AI SDK is left unloaded where there is no application.
    const { applicationTool } = await import('./application-tool.ts');
    const find = async () => (typeof given === 'function' ? given() : given);
    const found = await withTimeLimit(settings.TOOL_TIMEOUT_SECONDS, undefined, find).catch((error) => {
      throw error instanceof TimeLimitError ? new TimeLimitError(`tools: the function gave ${error.message}`) : error;
    });
    const entries = Object.entries(checkTools(found)).sort(([a], [b]) => (a < b ? -1 : 1));
    const own = await Promise.all(entries.map(([name, tool]) => applicationTool(name, tool, { settings, log })));
    return [...builtIn, ...own];
  }

  let loading: Promise<Tool[]> | undefined;
  return () => {
    loading ??= load().catch((cause) => {
      loading = undefined;
      log.error('tools_failed', cause);
      throw new DogearError('tools_failed', "The application's tools could not be loaded. Try again.", { cause });
    });
    return loading;
  };
}
