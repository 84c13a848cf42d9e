// The models that the local stack can use without AWS. What would fail in the first reply is found out here, at the start.
import type { EmbeddingModelV3, LanguageModelV3 } from '@ai-sdk/provider';
import { type Application, modelEntriesOf } from '../shared/application.ts';
import { aiSdkEmbedder } from '../shared/model/ai-sdk/embedder.ts';
import { aiSdkModel, HOW_TO_ENLARGE } from '../shared/model/ai-sdk/model.ts';
import { type Embedder, NO_EMBEDDINGS } from '../shared/model/embedder.ts';
import type { Model } from '../shared/model/model.ts';
import { FREE, type ModelEntry } from '../shared/model/profiles.ts';
import { DEFAULT_MODELS, type Settings } from '../shared/settings.ts';
import { type ModelName, SetupError } from './stack-options.ts';

type Environment = Record<string, string | undefined>;

/** Below this, the tool's spec, a digest, a page and a reply do not fit together. */
const LEAST_CONTEXT_TOKENS = 8000;

/** Ollama answers only once it has loaded the model. */
const ANSWER_MS = 180_000;

interface Server {
  /** For a user who names no model. */
  defaultId(): Promise<string>;
  smallId?: string;
  /** What the server says of a model, beyond what the price list does. */
  describe(id: string): Promise<Partial<ModelEntry>>;
  model(id: string): LanguageModelV3;
  /** Both are missing where the provider has no embedding models. */
  defaultEmbeddingId?(): Promise<string | undefined>;
  embeddingModel?(id: string): EmbeddingModelV3;
}

export interface Provider {
  modelIds: Pick<Settings, 'CHAT_MODEL_ID' | 'DOCUMENT_DIGEST_MODEL_ID' | 'EMBEDDING_MODEL_ID'>;
  model(entry: ModelEntry): Model;
  embedderOf?(id: string): Embedder;
}

export async function connectProvider(
  name: Exclude<ModelName, 'offline' | 'bedrock'>,
  settings: Settings,
  application: Application = {},
  environment: Environment = process.env,
): Promise<Provider> {
  const server = await { ollama, openai, anthropic }[name](environment);
  // The settings' defaults are Bedrock's names, which no other provider knows.
  const chosen = (setting: keyof Provider['modelIds']) =>
    settings[setting] === DEFAULT_MODELS[setting] ? undefined : settings[setting];
  const listed = application.models && modelEntriesOf(application, '').flatMap(({ id, model }) => (model ? [] : id));
  const chatId = listed?.[0] ?? chosen('CHAT_MODEL_ID') ?? (await server.defaultId());
  const smallId = chosen('DOCUMENT_DIGEST_MODEL_ID') ?? server.smallId ?? chatId;
  const embeddingId = chosen('EMBEDDING_MODEL_ID') ?? (await server.defaultEmbeddingId?.()) ?? NO_EMBEDDINGS;
  const { embeddingModel } = server;
  if (!embeddingModel && embeddingId !== NO_EMBEDDINGS) {
    throw new SetupError(`--model ${name} has no embedding models. Leave EMBEDDING_MODEL_ID unset.`);
  }

  const facts = new Map<string, Partial<ModelEntry>>();
  for (const id of new Set([chatId, ...(listed ?? []), smallId])) {
    const described = await server.describe(id);
    const { contextTokens = Infinity } = described;
    if (contextTokens < LEAST_CONTEXT_TOKENS) {
      throw new SetupError(
        `${id} is served with a window of ${contextTokens} tokens, and Dogear needs ${LEAST_CONTEXT_TOKENS}. ${HOW_TO_ENLARGE}`,
      );
    }
    facts.set(id, Object.fromEntries(Object.entries(described).filter(([, value]) => value !== undefined)));
  }
  return {
    modelIds: { CHAT_MODEL_ID: chatId, DOCUMENT_DIGEST_MODEL_ID: smallId, EMBEDDING_MODEL_ID: embeddingId },
    embedderOf: embeddingModel && ((id) => aiSdkEmbedder(embeddingModel(id))),
    model: (entry) => aiSdkModel(server.model(entry.id), { ...facts.get(entry.id), ...entry }),
  };
}

/** A question to a server about itself. There is no answer where the server does not know the route. */
function asker(baseUrl: string, howToStart: string, key?: { name: string; headers: Record<string, string> }) {
  if (!URL.canParse(baseUrl)) throw new SetupError(`"${baseUrl}" is no address. ${howToStart}`);
  return async <Answer>(path: string, body?: object): Promise<Answer | undefined> => {
    const request = { method: body ? 'POST' : 'GET', headers: key?.headers, body: JSON.stringify(body) };
    const url = new URL(path, baseUrl.replace(/\/?$/, '/'));
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(ANSWER_MS) }).catch((cause) => {
      throw new SetupError(`Nothing answers at ${url.origin}. ${howToStart}`, { cause });
    });
    if (response.status === 401 && key) throw new SetupError(`${url.origin} wants a valid key. Set ${key.name}.`);
    return response.ok ? response.json().catch(() => undefined) : undefined;
  };
}

/**
 * On a CPU, reading a long prompt can take more than the five minutes of silence after which Node's `fetch` gives up.
 * This one waits until the turn is stopped or reaches its own deadline.
 */
async function patientFetch(): Promise<typeof fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
  return ((url: string, request?: object) => undici.fetch(url, { ...request, dispatcher })) as unknown as typeof fetch;
}

async function compatibleModels(name: string, baseURL: string, isSelfHosted: boolean, apiKey?: string) {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  // OpenAI's own newer models refuse the older name of this field, and most other servers know only that one.
  const renamed = ({ max_tokens, ...body }: Record<string, unknown>) => ({
    ...body,
    max_completion_tokens: max_tokens,
  });
  const transformRequestBody = new URL(baseURL).hostname === 'api.openai.com' ? renamed : undefined;
  const fetch = isSelfHosted ? await patientFetch() : undefined;
  const provider = createOpenAICompatible({ name, baseURL, apiKey, includeUsage: true, transformRequestBody, fetch });
  return { model: provider.chatModel, embeddingModel: provider.embeddingModel };
}

/** OpenAI, or any server that speaks its API. llama.cpp, vLLM and OpenRouter each state the window in their own way. */
async function openai({ OPENAI_BASE_URL, OPENAI_API_KEY }: Environment): Promise<Server> {
  if (!OPENAI_BASE_URL && !OPENAI_API_KEY) {
    throw new SetupError('--model openai needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.');
  }
  const baseUrl = OPENAI_BASE_URL || 'https://api.openai.com/v1';
  const headers: Record<string, string> = OPENAI_API_KEY ? { authorization: `Bearer ${OPENAI_API_KEY}` } : {};
  const ask = asker(baseUrl, 'Start the server, or correct OPENAI_BASE_URL.', { name: 'OPENAI_API_KEY', headers });
  type Listed = { id: string; max_model_len?: number; context_length?: number };
  type Properties = { default_generation_settings?: { n_ctx?: number }; modalities?: { vision?: boolean } };
  const served = (await ask<{ data?: Listed[] }>('models'))?.data ?? [];
  const isOwn = /^(127\.[\d.]+|localhost|\[::1\])$/.test(new URL(baseUrl).hostname);
  const llama = OPENAI_BASE_URL ? await ask<Properties>('../props') : undefined;
  const llamaWindow = llama?.default_generation_settings?.n_ctx;
  return {
    async defaultId() {
      const [only, ...others] = served;
      if (only && others.length === 0) return only.id;
      throw new SetupError(`--model openai needs CHAT_MODEL_ID${only ? `, such as ${only.id}` : ''}.`);
    },
    async describe(id) {
      const listed = served.find((model) => model.id === id);
      const contextTokens = llamaWindow || listed?.max_model_len || listed?.context_length;
      // A gateway on this machine may still pass the calls on to a model that costs money.
      const isFree = llamaWindow || (isOwn && listed?.max_model_len);
      return { contextTokens, sees: llama?.modalities?.vision, prices: isFree ? FREE : undefined };
    },
    defaultEmbeddingId: async () => served.find(({ id }) => id === 'text-embedding-3-small')?.id,
    ...(await compatibleModels('openai', baseUrl, isOwn || Boolean(llamaWindow), OPENAI_API_KEY)),
  };
}

async function ollama({ OLLAMA_HOST }: Environment): Promise<Server> {
  // Ollama's own variable may be a bare host, with or without its port.
  const host = OLLAMA_HOST || '127.0.0.1';
  const baseUrl = host.includes('://')
    ? host.replace(/\/$/, '')
    : `http://${/:\d+$/.test(host) ? host : `${host}:11434`}`;
  const ask = asker(baseUrl, 'Start it with "ollama serve", or set OLLAMA_HOST.');
  type Models = { models?: { name: string; context_length?: number }[] };
  const installed = (await ask<Models>('api/tags'))?.models?.map(({ name }) => name);
  const isCalled = (id: string) => (name: string) => name === id || name === `${id}:latest`;
  const abilitiesOf = async (model: string) =>
    (await ask<{ capabilities?: string[] }>('api/show', { model }))?.capabilities;
  async function firstThatCan(ability: string): Promise<string | undefined> {
    for (const name of installed ?? []) if ((await abilitiesOf(name))?.includes(ability)) return name;
    return undefined;
  }
  return {
    async defaultId() {
      const name = await firstThatCan('tools');
      if (name) return name;
      throw new SetupError(
        'Ollama has no model that can call tools. Get one with "ollama pull qwen3", or set CHAT_MODEL_ID.',
      );
    },
    async describe(id) {
      if (installed && !installed.some(isCalled(id)))
        throw new SetupError(`Ollama has no model ${id}. Get it with "ollama pull ${id}".`);
      const abilities = await abilitiesOf(id);
      // The window is the server's choice, and is known only once the model is loaded. A request without a prompt loads it.
      await ask('api/generate', { model: id, stream: false });
      const loaded = (await ask<Models>('api/ps'))?.models?.find(({ name }) => isCalled(id)(name));
      const [sees, thinks] = ['vision', 'thinking'].map((ability) => abilities?.includes(ability));
      return { contextTokens: loaded?.context_length, sees, thinks, prices: FREE };
    },
    defaultEmbeddingId: () => firstThatCan('embedding'),
    ...(await compatibleModels('ollama', `${baseUrl}/v1`, true)),
  };
}

async function anthropic({ ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL }: Environment): Promise<Server> {
  if (!apiKey) throw new SetupError('--model anthropic needs ANTHROPIC_API_KEY.');
  // Anthropic's own SDKs take this variable without the version, and the AI SDK with it.
  const baseURL = (ANTHROPIC_BASE_URL || 'https://api.anthropic.com').replace(/(\/v1)?\/?$/, '/v1');
  const headers = { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
  await asker(baseURL, 'Check the connection, or correct ANTHROPIC_BASE_URL.', { name: 'ANTHROPIC_API_KEY', headers })(
    'models',
  );
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  return {
    defaultId: async () => 'claude-sonnet-4-6',
    smallId: 'claude-haiku-4-5',
    describe: async () => ({}),
    model: createAnthropic({ apiKey, baseURL }),
  };
}
