// The checks before a deployment: whether this shell's account can call every model that the settings name.
import type { BedrockRuntimeClient } from '@aws-sdk/client-bedrock-runtime';
import { type Application, modelEntriesOf } from '../../shared/application.ts';
import { fetchIssuerKeys } from '../../shared/http/issuer-keys.ts';
import { bedrockEmbedder } from '../../shared/model/bedrock/embedder.ts';
import { diagnose } from '../../shared/model/bedrock/errors.ts';
import { bedrockModel, createBedrockClient } from '../../shared/model/bedrock/model.ts';
import { defaultChatModelIn, defaultSmallModelIn } from '../../shared/model/bedrock/regions.ts';
import { type Embedder, NO_EMBEDDINGS } from '../../shared/model/embedder.ts';
import { type Model, ModelError, type Prompt } from '../../shared/model/model.ts';
import { costOf, NO_USAGE } from '../../shared/model/usage.ts';
import { sumOf } from '../../shared/numbers.ts';
import { checkIssuerSettings, parseSettings } from '../../shared/settings.ts';
import { dollars, Finding, type Report } from './report.ts';

const PROMPT: Prompt = {
  system: 'Answer in one word.',
  tools: [],
  messages: [{ role: 'user', parts: [{ kind: 'text', text: 'Say hello.' }] }],
  maxOutputTokens: 64,
};

const USAGE = { ...NO_USAGE, inputTokens: 50, outputTokens: PROMPT.maxOutputTokens };

interface Models {
  chat: Model[];
  small: Model;
  embedder?: Embedder;
}

type Environment = Record<string, string | undefined>;

/** The models that synthesis would choose in this region. An application's other providers are its own affair. */
function modelsOf(client: BedrockRuntimeClient, region: string, env: Environment, application: Application): Models {
  const { CHAT_MODEL_ID, DOCUMENT_DIGEST_MODEL_ID, EMBEDDING_MODEL_ID } = parseSettings(env);
  const chatId = env.CHAT_MODEL_ID || application.models ? CHAT_MODEL_ID : defaultChatModelIn(region);
  const smallId = env.DOCUMENT_DIGEST_MODEL_ID ? DOCUMENT_DIGEST_MODEL_ID : defaultSmallModelIn(region);
  return {
    chat: modelEntriesOf(application, chatId).flatMap(({ model, ...entry }) =>
      model ? [] : bedrockModel(client, entry),
    ),
    small: bedrockModel(client, { id: smallId }),
    embedder: EMBEDDING_MODEL_ID === NO_EMBEDDINGS ? undefined : bedrockEmbedder(client, EMBEDDING_MODEL_ID),
  };
}

/** Users are never shown Bedrock's own message, since it names accounts and roles. The operator needs it. */
function findingOf(failure: Error): Finding {
  const cause = failure.cause instanceof Error ? failure.cause : failure;
  const isThrottled = failure instanceof ModelError && failure.kind === 'throttled';
  const otherwise = isThrottled
    ? "Try again. If it stays so, look at the model's quotas in Service Quotas: a new account may have none."
    : undefined;
  return new Finding(`${cause.name}: ${cause.message}`, diagnose(cause)?.remedy ?? otherwise);
}

async function checkModels(report: Report, { chat, small, embedder }: Models): Promise<void> {
  const usd = sumOf([...chat, small], ({ profile }) => costOf(USAGE, profile));
  report.print(`One short call to each model follows. They cost ${dollars(usd)} in all, and store nothing.`);
  for (const model of [...chat, small]) {
    const { id, warning } = model.profile;
    await report.check(`${model === small ? 'Small' : 'Chat'} model ${id}`, async () => {
      const { failure } = await model.stream(PROMPT, { signal: report.signal });
      if (failure) throw findingOf(failure);
      return `It answers. ${warning ?? ''}`.trim();
    });
  }
  if (!embedder) return;
  await report.check(`Embedding model ${embedder.id}`, async () => {
    const { vectors } = await embedder.embed(['Hello'], 'query', report.signal).catch((error) => {
      throw findingOf(error);
    });
    if (!vectors[0]?.length) throw new Finding('It gave no vector.');
    return 'It answers.';
  });
}

export async function checkAccount(report: Report, env: Environment, application: Application = {}): Promise<void> {
  const client = createBedrockClient();
  let region = '';
  let models: Models | undefined;
  const findRegion = async () => {
    region = await client.config.region();
    return region;
  };
  const findCredentials = async () => {
    // An API key would answer for the models below, and say nothing of the account that is deployed to.
    if (env.AWS_BEARER_TOKEN_BEDROCK) {
      throw new Finding('A Bedrock API key cannot deploy.', 'Unset AWS_BEARER_TOKEN_BEDROCK, and log in to AWS.');
    }
    const { accessKeyId, accountId } = await client.config.credentials();
    return `Found the key ending in ${accessKeyId.slice(-4)}${accountId ? `, of account ${accountId}` : ''}.`;
  };

  const hasRegion = await report.check('Region', findRegion, {
    remedy: 'Set AWS_REGION, or a region in your profile.',
  });
  const hasCredentials = await report.check('Credentials', findCredentials, {
    remedy: 'Log in to AWS or set AWS_PROFILE. For an instance role, see `aws configure export-credentials`.',
  });
  if (!hasRegion) return;
  await report.check('Settings', async () => {
    checkIssuerSettings(parseSettings(env));
    models = modelsOf(client, region, env, application);
    return 'They are valid.';
  });
  if (!models) return;

  const { JWT_ISSUER: issuer, JWT_JWKS_URI } = parseSettings(env);
  if (issuer) {
    const findKeys = async () => `It publishes ${(await fetchIssuerKeys(issuer, JWT_JWKS_URI)).keys.length} of them.`;
    await report.check("The issuer's keys", findKeys, { remedy: 'Check JWT_ISSUER, or set JWT_JWKS_URI.' });
  }
  if (hasCredentials) await checkModels(report, models);
  client.destroy();
}
