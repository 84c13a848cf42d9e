import { asSchema, executeTool, type ModelMessage, type Tool as SdkTool } from '@ai-sdk/provider-utils';
import { isForModelAlone, type ToolResult, type ToolUse, textOf } from '../conversation/turn.ts';
import type { Log } from '../log.ts';
import type { ToolSpec } from '../reading/tool-spec.ts';
import { CONVERSATION_ID } from '../reading/types.ts';
import type { Settings } from '../settings.ts';
import { estimateTokens, headWithin } from '../text/tokens.ts';
import { TimeLimitError, withTimeLimit } from './time-limit.ts';
import {
  type CallContext,
  errorOutput,
  type OutputFile,
  type Tool,
  type ToolContext,
  type ToolOutput,
} from './tool.ts';

/** A larger result becomes an upload, of which the model first sees this much. */
const MOST_RESULT_TOKENS = 4000;
const START_TOKENS = 500;

/** An old result shrinks to its start, unless it is hardly longer than that and the marker. */
const SHRUNK_TOKENS = 60;
const WORTH_SHRINKING_TOKENS = 250;

const HOW_TO_READ_BACK = `[The rest is no longer shown. Call document_read with upload_id "${CONVERSATION_ID}" to find it.]`;

/** An application's tool, as the AI SDK's `tool()` or its MCP client made it. */
export async function applicationTool(
  name: string,
  tool: SdkTool,
  { settings, log }: { settings: Settings; log: Log },
): Promise<Tool> {
  const schema = asSchema(tool.inputSchema);
  const { $schema: _, ...inputSchema } = await schema.jsonSchema;
  if (inputSchema.type !== 'object') throw new Error(`tools.${name}.inputSchema: expected the schema of an object`);
  const parse = async (value: unknown) => (await schema.validate?.(value)) ?? { success: true as const, value };
  const seconds = settings.TOOL_TIMEOUT_SECONDS;

  async function execute(use: ToolUse, context: ToolContext, abortSignal: AbortSignal): Promise<ToolOutput> {
    const parsed = await parse(use.input);
    if (!parsed.success) return errorOutput(headWithin(`The input is wrong: ${parsed.error.message}`, START_TOKENS));
    const input = parsed.value;
    const options = { ...optionsOf(use, context), abortSignal };
    let output: unknown;
    for await (const step of executeTool({
      execute: (tool.execute as Required<SdkTool>['execute']).bind(tool),
      input,
      options,
    })) {
      output = step.output;
    }
    return outputOf(name, output, await tool.toModelOutput?.({ toolCallId: use.id, input, output }), context);
  }

  return {
    spec: { name, description: tool.description || name, inputSchema: inputSchema as ToolSpec['inputSchema'] },
    onlyReadsUploads: false,

    async needsApproval(use, context) {
      const { needsApproval = false } = tool;
      const decide = async () => {
        const parsed = await parse(use.input);
        // A wrong input never runs, so the user need not be asked about it.
        if (!parsed.success) return false;
        return typeof needsApproval === 'function'
          ? needsApproval(parsed.value, optionsOf(use, context))
          : needsApproval;
      };
      // Where the application cannot say, the user decides.
      return withTimeLimit(seconds, context.signal, decide).catch((error) => {
        log.error('needs_approval_failed', error, { tool: name });
        return true;
      });
    },

    async run(use, context) {
      try {
        return await withTimeLimit(seconds, context.signal, (signal) => execute(use, context, signal));
      } catch (error) {
        log.error('tool_failed', error, { tool: name });
        if (error instanceof TimeLimitError) {
          return errorOutput(`The tool did not answer in ${seconds} seconds. It may or may not have taken effect.`);
        }
        // The message may hold an address or a key, so only the model gets it, as in the AI SDK.
        const message = headWithin(error instanceof Error ? error.message : String(error), START_TOKENS);
        return { ...errorOutput(`The tool failed: ${message}`), output: 'The tool failed.' };
      }
    },

    shrink: (result) => (settings.DOCUMENT_READ_ENABLED ? shrunk(result) : undefined),
  };
}

function shrunk(result: ToolResult): string | undefined {
  // The start of a large result is frozen, and its upload stays beside the marker.
  if (result.blocks.some(({ kind }) => kind === 'readText'))
    return '[No longer shown. The whole result is this upload:]';
  const text = textOf(result);
  // What is for the model alone is in no transcript, and so cannot be read back.
  if (estimateTokens(text) < WORTH_SHRINKING_TOKENS || isForModelAlone(result)) return undefined;
  return `${headWithin(text, SHRUNK_TOKENS)}\n${HOW_TO_READ_BACK}`;
}

function optionsOf({ id: toolCallId }: ToolUse, { caller, conversationId, messages }: CallContext) {
  const said = messages.map((message): ModelMessage => ({ role: message.role, content: textOf(message) }));
  return {
    toolCallId,
    messages: said.filter(({ content }) => content),
    experimental_context: { user: caller, conversationId },
  };
}

type ModelOutput = Awaited<ReturnType<Required<SdkTool>['toModelOutput']>>;

/** `forModel` is what the tool's own `toModelOutput` made of the value, where it has one. */
function outputOf(name: string, value: unknown, forModel: ModelOutput | undefined, context: ToolContext): ToolOutput {
  const { profile, room } = context;
  const { content, files } = forModel ? contentOf(name, forModel) : { content: value ?? null, files: [] };
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  // An MCP server reports a failure in its result, and does not throw.
  const failed = forModel?.type.startsWith('error') || (forModel && Object(value).isError === true);
  const status = failed ? 'error' : 'success';

  const shown = files.slice(0, Math.max(1, room.images));
  const leftOut = files.length > shown.length ? [`[${files.length - shown.length} more files were left out.]`] : [];
  const rest = [...leftOut.map((note) => ({ kind: 'text' as const, text: note })), ...shown];
  if (estimateTokens(text) * profile.textRate > Math.min(MOST_RESULT_TOKENS, Math.max(room.tokens, START_TOKENS))) {
    // JSON on one line could be neither paged nor searched by line.
    const [ending, whole] = typeof content === 'string' ? ['txt', text] : ['json', JSON.stringify(content, null, 1)];
    const bytes = Buffer.from(`\ufeff${whole}`);
    const file = {
      kind: 'file',
      name: `${name} result.${ending}`,
      bytes,
      start: headWithin(text, START_TOKENS),
    } as const;
    return { status, parts: [file, ...rest] };
  }
  const parts = [{ kind: 'text' as const, text }, ...rest];
  if (!forModel) return { status, parts, isJson: typeof content === 'string' ? undefined : true };
  // Every later turn loads what a turn stores, so a client gets the tool's own value only while that is small.
  const isSmall = files.length === 0 && estimateTokens(JSON.stringify(value ?? null)) <= MOST_RESULT_TOKENS;
  return { status, parts, output: isSmall && !failed ? value : undefined };
}

function contentOf(name: string, output: ModelOutput): { content: unknown; files: OutputFile[] } {
  if (output.type === 'execution-denied') return { content: output.reason ?? 'The call was denied.', files: [] };
  if (output.type !== 'content') return { content: output.value, files: [] };
  const files = output.value.flatMap((item): OutputFile[] => {
    if (!('data' in item)) return [];
    const given = 'filename' in item && item.filename;
    const ending = /\/([a-z]{2,8})$/.exec(item.mediaType)?.[1] ?? 'bin';
    return [{ kind: 'file', name: given || `${name} result.${ending}`, bytes: Buffer.from(item.data, 'base64') }];
  });
  // No address is ever fetched, so the model is only told of one.
  const texts = output.value.flatMap((item) => ('text' in item ? item.text : 'url' in item ? item.url : []));
  return { content: texts.join('\n'), files };
}
