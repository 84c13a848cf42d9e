import { z } from 'zod';

const text = z.string().trim().min(1);
const number = z.union([z.number(), text.transform(Number)], 'expected a number').pipe(z.number('expected a number'));
const count = (least: number) => number.pipe(z.int().min(least));
const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');
const origin = z.string().refine((value) => URL.canParse(value) && new URL(value).origin === value, {
  error: 'expected origins such as https://app.example.com, separated by commas',
});
const list = z.union([z.array(z.string()), z.string().transform((value) => value.split(/[\s,]+/).filter(Boolean))]);

/** Bedrock's names. Other providers have defaults of their own. */
export const DEFAULT_MODELS = {
  CHAT_MODEL_ID: 'global.anthropic.claude-sonnet-4-6',
  DOCUMENT_DIGEST_MODEL_ID: 'us.amazon.nova-micro-v1:0',
  EMBEDDING_MODEL_ID: 'amazon.titan-embed-text-v2:0',
};

/** One schema for the Lambdas' environment, the construct's props and the page of settings in the manual. */
export const settingsSchema = z.object({
  CHAT_MODEL_ID: text.default(DEFAULT_MODELS.CHAT_MODEL_ID).describe('The model that answers.'),
  DOCUMENT_DIGEST_MODEL_ID: text
    .default(DEFAULT_MODELS.DOCUMENT_DIGEST_MODEL_ID)
    .describe('The small model, which writes abstracts, summaries and notes.'),
  EMBEDDING_MODEL_ID: text
    .default(DEFAULT_MODELS.EMBEDDING_MODEL_ID)
    .describe(
      'The model for search by meaning, or `none`. On Bedrock it may be Titan Text v2, or Cohere Embed v3 or v4.',
    ),
  SYSTEM_PROMPT: text
    .default('You are a helpful assistant.')
    .describe('The system prompt. Dogear adds its own instructions about documents.'),
  DOCUMENT_OFFLOAD: z
    .enum(['when-cold', 'next-turn', 'never'])
    .default('when-cold')
    .describe(
      'When a document that was sent whole is replaced by its digest. `when-cold` waits until the prompt cache has expired, and keeps very small documents. `next-turn` replaces all after one turn. `never` sends documents whole wherever the model allows.',
    ),
  NATIVE_DOCUMENT_TOKENS: count(0)
    .default(12_000)
    .describe('The largest document that is sent whole with pictures of its pages. The pictures count towards this.'),
  WHOLE_DOCUMENT_TOKENS: count(0).default(14_000).describe('The largest document that is sent whole as text.'),
  DOCUMENT_DIGEST_ENABLED: flag.default(true).describe('Whether a digest and an abstract are made at upload.'),
  DOCUMENT_REHYDRATE_ENABLED: flag
    .default(true)
    .describe('Whether earlier documents are shown as digests. If not, the model sees only placeholders.'),
  DOCUMENT_READ_ENABLED: flag.default(true).describe('Whether the model is given document_read.'),
  MAX_LIVE_IMAGES: count(0).default(12).describe('How many images stay in the prompt. 0 means no limit.'),
  MAX_LIVE_IMAGE_BYTES: count(0)
    .default(8e6)
    .describe('How many bytes of images stay in the prompt. 0 means no limit.'),
  IMAGE_STRIP_DEPTH_TOKENS: count(0)
    .default(60_000)
    .describe('How far back in the prompt an image may lie. 0 means no limit.'),
  IMAGE_STRIP_RATIO: number
    .pipe(z.number().min(0).max(1))
    .default(0.5)
    .describe('When an image limit is passed, old images are removed until only this share of it is used.'),
  MAX_MESSAGE_TOKENS: count(1)
    .default(24_000)
    .describe('A message that is longer than this is shortened, and its text becomes an upload.'),
  COMPACTION_TOKENS: count(1000)
    .optional()
    .describe(
      "The size of prompt at which old turns are summarised. It defaults to 100,000, and is never over half the model's window.",
    ),
  TOOL_TIMEOUT_SECONDS: number
    .pipe(z.number().positive().max(540))
    .default(60)
    .describe("The time limit on one call of an application's tool."),
  USER_DAILY_USD: number
    .pipe(z.number().min(0))
    .default(25)
    .describe('The most that one user may spend on models in a UTC day.'),
  RETENTION_DAYS: count(1).optional().describe('How long turns and uploads are kept. By default they never expire.'),
  JWT_ISSUER: z
    .url()
    .optional()
    .describe("The `iss` of accepted tokens. By default it is the stack's own Cognito pool."),
  JWT_AUDIENCE: text.optional().describe('The `aud` or `client_id` of accepted tokens.'),
  JWT_JWKS_URI: z
    .url()
    .optional()
    .describe(
      "The address of the issuer's keys. By default Dogear tries `JWT_ISSUER/.well-known/jwks.json`, then its OpenID configuration.",
    ),
  JWT_GROUPS_CLAIM: text
    .default('cognito:groups')
    .describe("The claim that lists a user's groups, with which libraries are shared."),
  ALLOWED_ORIGINS: list
    .pipe(z.array(origin))
    .default([])
    .describe('Origins whose pages may call the API and post files.'),
  SIGN_IN_CLIENT_ID: text
    .optional()
    .describe(
      "The page's client id at your issuer. Setting it makes the page send access tokens in place of ID tokens.",
    ),
  SIGN_IN_SCOPES: list
    .optional()
    .describe(
      'The scopes that the page asks for. By default they are those of `openid profile email offline_access` that the issuer has.',
    ),
  SIGN_IN_ORIGINS: list
    .pipe(z.array(origin))
    .optional()
    .describe("Origins besides the issuer's own that the page may call for tokens."),
  DEPLOYMENT_NAME: text
    .default('Dogear')
    .describe('The name of the stack, and the `Deployment` dimension of every metric.'),
});

export type Settings = z.output<typeof settingsSchema>;

export function checkIssuerSettings(settings: Partial<Settings>): void {
  const { JWT_ISSUER, JWT_AUDIENCE, JWT_JWKS_URI, SIGN_IN_CLIENT_ID, SIGN_IN_SCOPES, SIGN_IN_ORIGINS } = settings;
  const given = [JWT_ISSUER, JWT_AUDIENCE, JWT_JWKS_URI, SIGN_IN_CLIENT_ID, SIGN_IN_SCOPES, SIGN_IN_ORIGINS];
  if ((JWT_ISSUER && JWT_AUDIENCE) || !given.some(Boolean)) return;
  throw new Error('JWT_ISSUER, JWT_AUDIENCE: set both for an issuer of your own, or none of its settings');
}

/** Throws one line that names each bad setting. */
export function parseSettings(values: Record<string, unknown>): Settings {
  const result = settingsSchema.safeParse(values);
  if (result.success) return result.data;
  throw new Error(result.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('; '));
}
