import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import type { Embedder, TextKind } from '../embedder.ts';
import { modelErrorOf } from './model.ts';

/** A model that is not listed is taken to run on the user's own machine, and to cost nothing. */
const USD_PER_MILLION_TOKENS: Record<string, number> = {
  'text-embedding-3-small': 0.02,
  'text-embedding-3-large': 0.13,
  'text-embedding-ada-002': 0.1,
};

/** These models were trained with a label before each text, which a compatible server does not add. */
const LABELS: [RegExp, Record<TextKind, string>][] = [
  [/nomic-embed-text/i, { query: 'search_query: ', passage: 'search_document: ' }],
  [/\be5-(?:small|base|large)/i, { query: 'query: ', passage: 'passage: ' }],
];

/** Any embedding model of the AI SDK. Calls are small and one at a time, so that a query need not queue for long on a local server. */
export function aiSdkEmbedder(model: EmbeddingModelV3): Embedder {
  const labels = LABELS.find(([pattern]) => pattern.test(model.modelId))?.[1];
  return {
    id: model.modelId,
    usdPerMillionTokens: USD_PER_MILLION_TOKENS[model.modelId] ?? 0,
    textsPerCall: 16,
    callsAtOnce: 1,
    async embed(texts, kind, signal) {
      try {
        const values = texts.map((text) => (labels?.[kind] ?? '') + text);
        const { embeddings, usage } = await model.doEmbed({ values, abortSignal: signal });
        return { vectors: embeddings, tokens: usage?.tokens };
      } catch (error) {
        throw modelErrorOf(error);
      }
    },
  };
}
