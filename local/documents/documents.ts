// The engine as a program uses it.
import type { Tool } from 'ai';
import type { ToolResult } from '../../client/tool-result.ts';
import type { Digest } from '../../shared/documents/types.ts';
import { specWithoutScan } from '../../shared/reading/tool-spec.ts';
import type { DigestOptions, Engine, FileEntry } from './engine.ts';
import type { CallOptions } from './prepare.ts';
import {
  CONVERSE_LIMITS,
  converseBlockOf,
  lenientInputSchema,
  PORTABLE_LIMITS,
  type PortableBlock,
  portableBlockOf,
} from './results.ts';

export interface ToolOutput {
  status: 'success' | 'error';
  content: PortableBlock[];
}

export interface Documents {
  /** The files as they are now, oldest first. It parses none. */
  list(): Promise<FileEntry[]>;
  /** What stands for a file in a prompt. It waits for OCR, and throws a `DogearError` for a file that cannot be read. */
  digest(name: string, options?: DigestOptions): Promise<Digest>;
  /** One call of document_read. With a `toolUseId`, the result is a Converse `toolResult`. A wrong input does not throw. */
  read(input: unknown, options?: CallOptions): Promise<ToolResult>;
  /** document_read for the AI SDK's `tools`. */
  tools: { document_read: Tool<unknown, ToolOutput> };
  /** Ends the parser processes, and any parsing or OCR that is still going on. */
  close(): Promise<void>;
}

function aiSdkToolOf(engine: Engine): Tool<unknown, ToolOutput> {
  return {
    description: specWithoutScan.description,
    inputSchema: lenientInputSchema,
    async execute(input, { abortSignal }) {
      const { status, blocks } = await engine.read(input, PORTABLE_LIMITS, { signal: abortSignal });
      return { status, content: blocks.map(portableBlockOf) };
    },
    toModelOutput({ output: { status, content } }) {
      // Some providers would send a list of parts as a string of JSON.
      if (content.every((block) => block.type === 'text')) {
        return { type: status === 'error' ? 'error-text' : 'text', value: content.map(({ text }) => text).join('\n') };
      }
      const value = content.map((block) =>
        block.type === 'text' ? block : { type: 'image-data' as const, data: block.data, mediaType: block.mimeType },
      );
      return { type: 'content', value };
    },
  };
}

export function documentsOf(engine: Engine): Documents {
  return {
    list: engine.list,
    digest: engine.digest,
    async read(input, call) {
      const { status, blocks } = await engine.read(input, CONVERSE_LIMITS, call);
      return { status, content: blocks.map(converseBlockOf) };
    },
    tools: { document_read: aiSdkToolOf(engine) },
    close: engine.close,
  };
}
