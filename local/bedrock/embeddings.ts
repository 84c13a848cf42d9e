import { crc32 } from 'node:zlib';
import { estimateTokens } from '../../shared/text/tokens.ts';
import { Refusal } from './refusal.ts';
import type { Reply } from './reply.ts';

/** Scripts the embedding model. A shorter vector is padded with zeros. */
export type Embed = (text: string) => EmbedReply | Promise<EmbedReply>;
type EmbedReply = number[] | Required<Pick<Reply, 'error'>>;

const HASHED_DIMENSIONS = 256;

/** Counts a text's runs of three letters. It knows no meaning, but texts that are spelled alike come out near each other. */
export const embedBySpelling: Embed = (text) => {
  const vector = Array<number>(HASHED_DIMENSIONS).fill(0);
  for (const [, letters = ''] of text.toLowerCase().matchAll(/(?=(\p{L}{3}))/gu)) {
    const place = crc32(letters) % HASHED_DIMENSIONS;
    vector[place] = (vector[place] ?? 0) + 1;
  }
  return vector;
};

interface Request {
  inputText?: string;
  dimensions?: number;
  texts?: string[];
  input_type?: string;
  output_dimension?: number;
  embedding_types?: string[];
}

/** InvokeModel in the formats of Titan and Cohere: the reply's body, or the error that the script gave. */
export async function invokeEmbedding(modelId: string, request: Request, embed: Embed) {
  const isCohere = modelId.includes('cohere.');
  const texts = (isCohere ? request.texts : [request.inputText]) ?? [];
  const length = (isCohere ? request.output_dimension : request.dimensions) ?? 1024;
  const mostCharacters = modelId.endsWith('-v3') ? 2048 : 50_000;
  const isWellFormed =
    texts.length > 0 && texts.length <= 96 && [256, 512, 1024].includes(length) && (!isCohere || request.input_type);
  if (!isWellFormed || texts.some((text) => !text || text.length > mostCharacters || !text.isWellFormed())) {
    throw new Refusal('Malformed input request.');
  }
  const vectors: number[][] = [];
  for (const text of texts) {
    const reply = await embed(text ?? '');
    if ('error' in reply) return reply;
    vectors.push(Array.from({ length }, (_, index) => reply[index] ?? 0));
  }
  const body = isCohere
    ? { embeddings: request.embedding_types ? { float: vectors } : vectors }
    : { embedding: vectors[0], inputTextTokenCount: estimateTokens(request.inputText ?? '') };
  return { body };
}
