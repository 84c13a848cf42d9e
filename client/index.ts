import type { ToolResult } from './tool-result.ts';
import { type Abortable, type ClientOptions, createTransport, type Transport } from './transport.ts';
import { type ApprovalAnswer, type AskOptions, turnCalls } from './turn.ts';
import type {
  ContextView,
  ConversationList,
  ConversationView,
  ExportLink,
  LedgerView,
  LibraryView,
  MeView,
  ModelList,
  Upload,
} from './types.ts';
import { uploadCalls } from './uploads.ts';

export { ApiError } from './transport.ts';
export type * from './types.ts';
export type { WaitOptions } from './uploads.ts';
export type { ApprovalAnswer, AskOptions, ClientOptions, ToolResult };

export type Client = ReturnType<typeof createClient>;
export type Conversation = ReturnType<typeof conversationCalls>;
export type Library = ReturnType<typeof libraryCalls>;

export interface LibrarySettings {
  name: string;
  /** The groups whose members may read it. `*` stands for every user. */
  readers?: readonly string[];
}

function paged(path: string, cursor?: string, q?: string): string {
  const query = String(new URLSearchParams({ ...(cursor && { cursor }), ...(q && { q }) }));
  return query ? `${path}?${query}` : path;
}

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
    /** `search` keeps those that have all its words in their titles or the names of their files. */
    listConversations: (cursor?: string, { search, signal }: { search?: string } & Abortable = {}) =>
      transport.json<ConversationList>('GET', paged('/conversations', cursor, search), undefined, signal),
    listModels: async () => (await transport.json<ModelList>('GET', '/models')).models,
    /** Makes no request: a conversation comes into being with its first upload or turn. */
    conversation: (id: string = crypto.randomUUID()) => conversationCalls(transport, id),
    listLibraries: async () => (await transport.json<{ libraries: LibraryView[] }>('GET', '/libraries')).libraries,
    createLibrary: (settings: LibrarySettings) => transport.json<LibraryView>('POST', '/libraries', settings),
    /** Makes no request. */
    library: (id: string) => libraryCalls(transport, id),
    me: () => transport.json<MeView>('GET', '/me'),
    /** Packs one archive of the user's data, counted from 1. Its link needs no token, and must be opened within a minute. */
    exportMyData: (part = 1, { signal }: Abortable = {}) =>
      transport.json<ExportLink>('GET', `/me/export?redirect=false&part=${part}`, undefined, signal),
    deleteMyData: async (): Promise<void> => void (await transport.send('DELETE', '/me')),
  };
}

function libraryCalls(transport: Transport, id: string) {
  const { send, json } = transport;
  const path = `/libraries/${encodeURIComponent(id)}`;
  return {
    id,
    ...uploadCalls(transport, path),
    /** Adds a conversation's ready file without uploading it again. The copy has an id of its own. */
    copyUpload: (conversationId: string, uploadId: string) =>
      json<Upload>('POST', `${path}/copies`, { conversationId, uploadId }),
    get: () => json<LibraryView>('GET', path),
    update: (settings: Partial<LibrarySettings>) => json<LibraryView>('PATCH', path, settings),
    delete: async (): Promise<void> => void (await send('DELETE', path)),
  };
}

function conversationCalls(transport: Transport, id: string) {
  const { send, json } = transport;
  const path = `/conversations/${encodeURIComponent(id)}`;
  return {
    id,
    ...uploadCalls(transport, path),
    ...turnCalls(transport, id),
    /** Ends the running turn, which keeps what it has written. */
    stop: async (): Promise<void> => void (await send('POST', `${path}/stop`)),
    /** `null` takes a rating back. */
    rate: async (messageId: string, value: 1 | -1 | null): Promise<void> =>
      void (await send('PUT', `${path}/messages/${encodeURIComponent(messageId)}/feedback`, { value })),
    /** With `null`, the title is that of the first message again. */
    rename: async (title: string | null): Promise<void> => void (await send('PATCH', path, { title })),
    messages: (cursor?: string) => json<ConversationView>('GET', paged(path, cursor)),
    context: () => json<ContextView>('GET', `${path}/context`),
    ledger: () => json<LedgerView>('GET', `${path}/ledger`),
    delete: async (): Promise<void> => void (await send('DELETE', path)),
  };
}
