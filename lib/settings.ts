import { Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { checkIssuerSettings, parseSettings, type Settings, settingsSchema } from '../shared/settings.ts';

/** Lambda allows 4 KB of environment variables. The rest is kept for the values that deployment fills in. */
const SETTINGS_BYTES = 3400;

/** These may come from other constructs, such as a user pool or a CloudFront distribution. */
const MAY_BE_TOKENS = new Set([
  'JWT_ISSUER',
  'JWT_AUDIENCE',
  'JWT_JWKS_URI',
  'SIGN_IN_CLIENT_ID',
  'SIGN_IN_ORIGINS',
  'ALLOWED_ORIGINS',
]);

const isToken = (value: unknown) => Token.isUnresolved(value) || [value].flat().some(Token.isUnresolved);

/** The settings that these environment variables give, without defaults for the others. */
export function settingsIn(variables: Record<string, unknown>): Partial<Settings> {
  return Object.fromEntries(Object.entries(parseSettings(variables)).filter(([name]) => variables[name] !== undefined));
}

/** The same settings, checked and without the undefined ones. Throws an error that names a bad one. */
export function checkSettings(given: Partial<Settings>): Partial<Settings> {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!(name in settingsSchema.shape)) throw new Error(`${name}: no such setting`);
    if (isToken(value) && !MAY_BE_TOKENS.has(name)) throw new Error(`${name}: must be known at synthesis`);
  }
  const known = settingsIn(Object.fromEntries(entries.filter(([, value]) => !isToken(value))));
  const settings: Partial<Settings> = { ...Object.fromEntries(entries), ...known };

  checkIssuerSettings(settings);
  const keysFrom = settings.JWT_JWKS_URI ? 'JWT_JWKS_URI' : 'JWT_ISSUER';
  if (known[keysFrom]?.startsWith('https://') === false) throw new Error(`${keysFrom}: keys are fetched by HTTPS only`);
  if (known.DEPLOYMENT_NAME && !/^[a-z][a-z\d-]*$/i.test(known.DEPLOYMENT_NAME)) {
    throw new Error('DEPLOYMENT_NAME: expected a letter, and then letters, digits and hyphens');
  }
  if (Buffer.byteLength(JSON.stringify(environmentOf(known))) > SETTINGS_BYTES) {
    throw new Error(
      `SYSTEM_PROMPT, ALLOWED_ORIGINS: Lambda has room for ${SETTINGS_BYTES} bytes of settings in all. Put a longer prompt in an application module`,
    );
  }
  return settings;
}

export function environmentOf(settings: Partial<Settings>): Record<string, string> {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)]));
}

const numbersSchema = z.object({
  requestsPerSecond: z.int().positive().default(200),
  // The range that Lambda takes for a queue's concurrency.
  uploadConcurrency: z.int().min(2).max(1000).default(50),
  hourlySpendAlarmUsd: z.number().positive().default(50),
});

/** The construct's own numeric props, with their defaults. */
export function checkNumbers(props: z.input<typeof numbersSchema>): z.output<typeof numbersSchema> {
  const { data, error } = numbersSchema.safeParse(props);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}
