import type { Parsers } from '../shared/documents/types.ts';
import type { ServiceOptions } from '../shared/services.ts';
import type { Embed } from './bedrock/embeddings.ts';
import type { Respond } from './bedrock/reply.ts';

export const MODEL_NAMES = ['offline', 'bedrock', 'ollama', 'openai', 'anthropic'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

/** Something that the user must set up. Its message is one line that says what to do. */
export class SetupError extends Error {}

export type LambdaName = 'chat' | 'complete' | 'enrich';

export interface StackOptions extends Pick<ServiceOptions, 'application' | 'sleep'> {
  dataDir: string;
  /** 0, the default, picks a free one. */
  port?: number;
  /** A function scripts both models, and the stack then keeps every request in `calls`. */
  model?: ModelName | Respond;
  /** Scripts the stand-in's embedding model. Without this, or a model of one's own choice, search goes by words. */
  embed?: Embed;
  /** By their names in the environment. */
  settings?: Record<string, unknown>;
  bedrockEndpoint?: string;
  /** One pool for all three Lambdas, in place of one each. It stays the caller's to close. */
  parsers?: Parsers;
  /** `false` leaves the uploads that an earlier process did not finish as they are. */
  resume?: boolean;
  /** The stack issues its own tokens, even where the settings name an issuer. */
  ignoresIssuer?: boolean;
  /** The time that each invocation is told it has. */
  timeoutMs?: number;
  /** Changes one Lambda's wiring, for example to give a client a `requestHandler` that fails. */
  rewire?: (options: ServiceOptions, lambda: LambdaName) => ServiceOptions;
}
