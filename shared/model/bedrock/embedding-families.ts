// InvokeModel has no common format, so each family of embedding models has its own request and reply.
import type { Embedder, Embeddings, TextKind } from '../embedder.ts';

interface Reply {
  embedding?: number[];
  inputTextTokenCount?: number;
  embeddings?: number[][] | { float: number[][] };
}

interface Family extends Pick<Embedder, 'usdPerMillionTokens' | 'textsPerCall'> {
  pattern: RegExp;
  requestOf(texts: readonly string[], kind: TextKind): object;
  embeddingsIn(reply: Reply): Embeddings;
}

/** Half of Titan's default, and so half as much to store, load and compare. */
const DIMENSIONS = 512;

const cohereRequest = (texts: readonly string[], kind: TextKind) => ({
  texts,
  input_type: kind === 'query' ? 'search_query' : 'search_document',
});

const cohereEmbeddings = ({ embeddings = [] }: Reply): Embeddings => ({
  vectors: Array.isArray(embeddings) ? embeddings : embeddings.float,
});

/** Version 3 refuses a longer text before it would cut it. */
const COHERE_3_CHARACTERS = 2048;

const FAMILIES: Family[] = [
  {
    pattern: /titan-embed-text-v2/,
    usdPerMillionTokens: 0.02,
    textsPerCall: 1,
    requestOf: ([inputText]) => ({ inputText, dimensions: DIMENSIONS, normalize: true }),
    embeddingsIn: ({ embedding, inputTextTokenCount: tokens }) => ({ vectors: embedding ? [embedding] : [], tokens }),
  },
  {
    pattern: /cohere\.embed-v4/,
    usdPerMillionTokens: 0.12,
    textsPerCall: 96,
    requestOf: (texts, kind) => ({
      ...cohereRequest(texts, kind),
      output_dimension: DIMENSIONS,
      embedding_types: ['float'],
    }),
    embeddingsIn: cohereEmbeddings,
  },
  {
    pattern: /cohere\.embed-(?:english|multilingual)-v3/,
    usdPerMillionTokens: 0.1,
    textsPerCall: 96,
    requestOf: (texts, kind) => ({
      ...cohereRequest(
        texts.map((text) => text.slice(0, COHERE_3_CHARACTERS).toWellFormed()),
        kind,
      ),
      truncate: 'END',
    }),
    embeddingsIn: cohereEmbeddings,
  },
];

/** Throws for a model whose format Dogear does not know, so that a wrong setting stops start-up or synthesis. */
export function embeddingFamilyOf(id: string): Family {
  const family = FAMILIES.find(({ pattern }) => pattern.test(id));
  if (family) return family;
  throw new Error(
    `EMBEDDING_MODEL_ID: expected Titan Text Embeddings v2, Cohere Embed v3 or v4, or "none", and not ${id}`,
  );
}
