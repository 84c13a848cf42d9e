import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import type { Parsers } from '../../shared/documents/types.ts';
import { bedrockProfile } from '../../shared/model/bedrock/request.ts';
import type { ModelProfile } from '../../shared/model/profiles.ts';
import { sumOf } from '../../shared/numbers.ts';
import { type Endpoint, listenOnLoopback } from '../loopback.ts';
import { createPromptCache, type InputUsage, type Prefix, prefixesOf, tokensOf } from './billing.ts';
import { type Embed, embedBySpelling, invokeEmbedding } from './embeddings.ts';
import { createMediaReader, type Media } from './media.ts';
import { checkMedia } from './media-rules.ts';
import { blocksOf, type Prompt, parsePrompt, promptText } from './prompt.ts';
import { checkReasoning } from './reasoning.ts';
import { ModelRefusal, Refusal } from './refusal.ts';
import { contentOf, ERROR_STATUSES, type Reply, type Respond } from './reply.ts';
import { sendStream } from './stream.ts';
import { checkTurns } from './turn-rules.ts';

const REQUEST_BYTES = 20e6;

/** One request that arrived. The other fields are filled in as it is refused or answered. */
export interface ModelCall {
  modelId: string;
  request: Prompt;
  refusal?: string;
  reply?: Reply;
  usage?: InputUsage & { outputTokens: number; totalTokens: number };
}

export interface ConverseOptions {
  respond: Respond;
  /** By default, vectors that follow a text's spelling. */
  embed?: Embed;
  /** Opens the PDFs in a request, to count their pages and tokens. */
  parsers: Pick<Parsers, 'parse'>;
  /** The clock by which the prompt cache ages. */
  now?: () => number;
  onCall?: (call: ModelCall) => void;
}

/** Converse, ConverseStream and embeddings over HTTP/1.1: refuses what Bedrock would, and bills like its prompt cache. */
export function startConverseEndpoint(options: ConverseOptions): Promise<Endpoint> {
  const readMedia = createMediaReader(options.parsers);
  const bill = createPromptCache(options.now ?? Date.now);

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, model, operation, streamed] =
      /^\/model\/([^/]+)\/(invoke|converse(-stream)?)$/.exec(incoming.url ?? '') ?? [];
    if (!model) throw new Refusal('Only Converse, ConverseStream and embeddings are served here.');
    response.setHeader('x-amzn-requestid', randomUUID());
    const body = await readText(incoming);
    if (operation === 'invoke') {
      const result = await invokeEmbedding(
        decodeURIComponent(model),
        JSON.parse(body),
        options.embed ?? embedBySpelling,
      );
      if ('error' in result) return sendError(response, result.error);
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result.body));
    }
    const call: ModelCall = { modelId: decodeURIComponent(model), request: parsePrompt(body) };
    const { modelId, request } = call;
    const profile = bedrockProfile({ id: modelId });
    options.onCall?.(call);

    let prefixes: Prefix[];
    try {
      if (Buffer.byteLength(body) > REQUEST_BYTES) throw new Refusal('Input is too long for requested model.');
      prefixes = checkAndMeasure(request, await readMedia(request), profile);
    } catch (error) {
      if (error instanceof Refusal) call.refusal = error.message;
      throw error;
    }

    const reply = await options.respond(request, modelId);
    call.reply = reply;
    if (reply.error) return sendError(response, reply.error);
    const content = contentOf(reply, request);
    const outputTokens = sumOf(content, (block) => tokensOf(block, profile));
    call.usage = { ...bill(prefixes), outputTokens, totalTokens: (prefixes.at(-1)?.tokens ?? 0) + outputTokens };
    const stopReason = reply.stopReason ?? (content.some(({ toolUse }) => toolUse) ? 'tool_use' : 'end_turn');
    const metadata = { usage: call.usage, metrics: { latencyMs: 0 } };
    if (streamed) return sendStream(response, { content, stopReason, metadata }, reply);
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ output: { message: { role: 'assistant', content } }, stopReason, ...metadata }));
  }

  return listenOnLoopback((incoming, response) =>
    serve(incoming, response).catch((error) => {
      const name = error instanceof Refusal ? 'ValidationException' : 'InternalServerException';
      if (response.headersSent) response.destroy();
      else sendError(response, { name, message: error.message });
    }),
  );
}

/** Throws the first refusal, or measures the prompt. */
function checkAndMeasure(request: Prompt, media: Media, profile: ModelProfile): Prefix[] {
  if (!promptText(request).isWellFormed()) throw new ModelRefusal('The request body is not valid JSON: lone surrogate');
  checkTurns(request, profile.id);
  checkReasoning(request, profile.id);
  checkMedia(request, media, profile);
  const prefixes = prefixesOf(blocksOf(request), profile, media);
  const tokens = prefixes.at(-1)?.tokens ?? 0;
  if (tokens > profile.contextTokens) {
    throw new ModelRefusal(`prompt is too long: ${tokens} tokens > ${profile.contextTokens} maximum`);
  }
  return prefixes;
}

function sendError(response: ServerResponse, { name, message }: NonNullable<Reply['error']>): void {
  response.writeHead(ERROR_STATUSES[name], { 'content-type': 'application/json', 'x-amzn-errortype': name });
  response.end(JSON.stringify({ message }));
}
