import { type BedrockRuntimeClient, InvokeModelCommand } from '@aws-sdk/client-bedrock-runtime';
import type { Embedder } from '../embedder.ts';
import { embeddingFamilyOf } from './embedding-families.ts';
import { modelErrorOf } from './errors.ts';

/** An embedding model behind Bedrock's InvokeModel. */
export function bedrockEmbedder(client: BedrockRuntimeClient, id: string): Embedder {
  const { usdPerMillionTokens, textsPerCall, requestOf, embeddingsIn } = embeddingFamilyOf(id);
  return {
    id,
    usdPerMillionTokens,
    textsPerCall,
    callsAtOnce: textsPerCall === 1 ? 16 : 2,
    async embed(texts, kind, signal) {
      const body = JSON.stringify(requestOf(texts, kind));
      try {
        const command = new InvokeModelCommand({ modelId: id, contentType: 'application/json', body });
        const reply = await client.send(command, { abortSignal: signal });
        return embeddingsIn(JSON.parse(reply.body.transformToString()));
      } catch (error) {
        throw modelErrorOf(error as Error);
      }
    },
  };
}
