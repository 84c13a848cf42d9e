import { generateKeyPairSync } from 'node:crypto';
import type { Jwks } from 'aws-jwt-verify/jwk';
import { SignJWT } from 'jose/jwt/sign';
import { DogearError } from '../shared/errors.ts';
import { checkIssuerSettings, type Settings } from '../shared/settings.ts';
import { SetupError } from './stack-options.ts';

const KEY = { kid: 'local', alg: 'ES256' };
const SETTINGS = { JWT_ISSUER: 'https://dogear.invalid', JWT_AUDIENCE: 'dogear-local', JWT_JWKS_URI: undefined };

export interface Issuer {
  /** These take the place of the given ones. */
  settings: Partial<Settings>;
  /** Only the stack's own issuer has its keys at hand. */
  jwks?: Jwks;
  tokenFor(user: string, groups?: string[]): Promise<string>;
}

/** The issuer that the settings name, as in a deployment, or else the stack's own. */
export function issuerFor(settings: Settings, ignoresIssuer = false): Issuer {
  if (ignoresIssuer) return createIssuer(settings.JWT_GROUPS_CLAIM);
  try {
    checkIssuerSettings(settings);
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
  if (!settings.JWT_ISSUER) return createIssuer(settings.JWT_GROUPS_CLAIM);
  const refusal = new DogearError('not_found', 'The server issues no tokens, because JWT_ISSUER is set.');
  return { settings: {}, tokenFor: () => Promise.reject(refusal) };
}

/** Stands in for the user pool. Its key lives in memory, so a token ends with the process. */
export function createIssuer(groupsClaim = 'cognito:groups'): Issuer {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    settings: SETTINGS,
    jwks: { keys: [{ ...publicKey.export({ format: 'jwk' }), ...KEY, use: 'sig' }] } as Jwks,
    tokenFor: (user, groups) =>
      new SignJWT({ [groupsClaim]: groups, sub: user, iss: SETTINGS.JWT_ISSUER, aud: SETTINGS.JWT_AUDIENCE })
        .setProtectedHeader(KEY)
        .setExpirationTime('24h')
        .sign(privateKey),
  };
}
