import { parseToolResult, type ToolResult } from './tool-result.ts';
import { type Abortable, type ClientOptions, createTransport, type Transport } from './transport.ts';
import { type ApprovalAnswer, type AskOptions, turnCalls } from './turn.ts';
import type { ContextView, ConversationList, ConversationView, LedgerView, ModelList } from './types.ts';
import { uploadCalls } from './uploads.ts';

export { ApiError } from './transport.ts';
export type * from './types.ts';
export type { WaitOptions } from './uploads.ts';
export type { ApprovalAnswer, AskOptions, ClientOptions, ToolResult };

export type Client = ReturnType<typeof createClient>;
export type Conversation = ReturnType<typeof conversationCalls>;

const paged = (path: string, cursor?: string) => (cursor ? `${path}?${new URLSearchParams({ cursor })}` : path);

/**
 * The HTTP API, for browsers and Node.
 *
 * @example
 * const conversation = createClient({ baseUrl, token }).conversation();
 * const report = await conversation.upload('report.pdf', bytes);
 * for await (const chunk of conversation.ask('What was the revenue?', { attach: [report] })) {
 *   if (chunk.type === 'text-delta') process.stdout.write(chunk.delta);
 * }
 */
export function createClient(options: ClientOptions) {
  const transport = createTransport(options);
  return {
    listConversations: (cursor?: string) => transport.json<ConversationList>('GET', paged('/conversations', cursor)),
    listModels: async () => (await transport.json<ModelList>('GET', '/models')).models,
    /** Makes no request: a conversation comes into being with its first upload or turn. */
    conversation: (id: string = crypto.randomUUID()) => conversationCalls(transport, id),
  };
}

function conversationCalls(transport: Transport, id: string) {
  const { send, json } = transport;
  const path = `/conversations/${encodeURIComponent(id)}`;
  return {
    id,
    ...uploadCalls(transport, path),
    /** Runs document_read. The input may be a model's, as it came: a wrong one gives a result that says what to try. */
    async read(input: unknown = {}, { signal }: Abortable = {}): Promise<ToolResult> {
      return parseToolResult(await (await send('POST', `${path}/read`, input, signal)).text());
    },
    ...turnCalls(transport, id),
    /** Ends the running turn, which keeps what it has written. */
    stop: async (): Promise<void> => void (await send('POST', `${path}/stop`)),
    /** `null` takes a rating back. */
    rate: async (messageId: string, value: 1 | -1 | null): Promise<void> =>
      void (await send('PUT', `${path}/messages/${encodeURIComponent(messageId)}/feedback`, { value })),
    messages: (cursor?: string) => json<ConversationView>('GET', paged(path, cursor)),
    context: () => json<ContextView>('GET', `${path}/context`),
    ledger: () => json<LedgerView>('GET', `${path}/ledger`),
    delete: async (): Promise<void> => void (await send('DELETE', path)),
  };
}
