// What Dogear asks of an embedding model, whoever provides it.

/** Many models embed a question and the text that answers it differently. */
export type TextKind = 'passage' | 'query';

export interface Embeddings {
  /** One for each text, in their order. */
  vectors: number[][];
  /** As the provider counted them, if it did. */
  tokens?: number;
}

export interface Embedder {
  id: string;
  usdPerMillionTokens: number;
  textsPerCall: number;
  callsAtOnce: number;
  /** Makes one call, and throws a `ModelError` where it fails. */
  embed(texts: readonly string[], kind: TextKind, signal: AbortSignal): Promise<Embeddings>;
}

/** The value of `EMBEDDING_MODEL_ID` that turns search by meaning off. */
export const NO_EMBEDDINGS = 'none';
