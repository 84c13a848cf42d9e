import { z } from 'zod';

const text = z.string().trim().min(1);
const number = z.union([z.number(), text.transform(Number)], 'expected a number').pipe(z.number('expected a number'));
const count = (least: number) => number.pipe(z.int().min(least));
const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');
const origin = z.string().refine((value) => URL.canParse(value) && new URL(value).origin === value, {
  error: 'expected origins such as https://app.example.com, separated by commas',
});
const list = z.union([z.array(z.string()), z.string().transform((value) => value.split(/[\s,]+/).filter(Boolean))]);

/** One schema for the Lambdas' environment, the construct's props and the page of settings in the manual. */
export const settingsSchema = z.object({
  CHAT_MODEL_ID: text.default('global.anthropic.claude-sonnet-4-6').describe('The model that answers.'),
  DOCUMENT_DIGEST_MODEL_ID: text
    .default('us.amazon.nova-micro-v1:0')
    .describe('The small model, which writes abstracts, summaries and notes.'),
  EMBEDDING_MODEL_ID: text
    .default('amazon.titan-embed-text-v2:0')
    .describe(
      'The model for search by meaning. On Bedrock, Titan Text v2 or Cohere Embed v3 or v4. `none`: words alone.',
    ),
  SYSTEM_PROMPT: text
    .default('You are a helpful assistant.')
    .describe("Dogear's own lines on documents are added to it."),
  DOCUMENT_OFFLOAD: z
    .enum(['when-cold', 'next-turn', 'never'])
    .default('when-cold')
    .describe(
      'When a whole document becomes its digest: `when-cold`, `next-turn` (small ones too), or `never` (whole wherever the model allows).',
    ),
  NATIVE_DOCUMENT_TOKENS: count(0)
    .default(12_000)
    .describe('The largest document that is attached with the pictures of its visual pages, those included.'),
  WHOLE_DOCUMENT_TOKENS: count(0).default(14_000).describe('The largest document that is attached as all its text.'),
  DOCUMENT_DIGEST_ENABLED: flag.default(true).describe('`false`: no digest or abstract is made at upload.'),
  DOCUMENT_REHYDRATE_ENABLED: flag.default(true).describe('`false`: placeholders stand in place of digests.'),
  DOCUMENT_READ_ENABLED: flag
    .default(true)
    .describe('`false`: the model gets no document_read, and no prompt mentions it.'),
  MAX_LIVE_IMAGES: count(0).default(12).describe('Images kept in the prompt. 0 turns the limit off.'),
  MAX_LIVE_IMAGE_BYTES: count(0).default(8e6).describe('Bytes of images kept in the prompt. 0 turns the limit off.'),
  IMAGE_STRIP_DEPTH_TOKENS: count(0).default(60_000).describe('How far back an image may lie. 0 turns the limit off.'),
  IMAGE_STRIP_RATIO: number
    .pipe(z.number().min(0).max(1))
    .default(0.5)
    .describe('The share of each image limit that a trim goes down to.'),
  MAX_MESSAGE_TOKENS: count(1).default(24_000).describe("The cap on a message's text. The rest becomes an upload."),
  COMPACTION_TOKENS: count(1000)
    .optional()
    .describe("The ceiling of the prompt. Unset: half the model's window, at most 100,000."),
  TOOL_TIMEOUT_SECONDS: number
    .pipe(z.number().positive().max(540))
    .default(60)
    .describe("The time limit on one call of an application's tool."),
  USER_DAILY_USD: number.pipe(z.number().min(0)).default(25).describe("One user's model spend in a UTC day."),
  RETENTION_DAYS: count(1)
    .optional()
    .describe('Days after which turns and uploads expire. Libraries stay. Unset: never.'),
  JWT_ISSUER: z.url().optional().describe("The `iss` of accepted tokens. Unset: the stack's own Cognito pool."),
  JWT_AUDIENCE: text.optional().describe('The `aud` or `client_id` of accepted tokens.'),
  JWT_JWKS_URI: z
    .url()
    .optional()
    .describe(
      "The issuer's keys. Unset: `JWT_ISSUER/.well-known/jwks.json`, or else where its OpenID configuration says.",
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
      "The page's client at your issuer, which then sends access tokens. Unset: `JWT_AUDIENCE`, with ID tokens.",
    ),
  SIGN_IN_SCOPES: list
    .optional()
    .describe(
      'What the page asks your issuer for. Unset: `openid profile email offline_access`, as far as it has them.',
    ),
  SIGN_IN_ORIGINS: list
    .pipe(z.array(origin))
    .optional()
    .describe("Origins besides the issuer's own that the page may call for tokens."),
  DEPLOYMENT_NAME: text.default('Dogear').describe('The `Deployment` dimension of every metric.'),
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
