import { generateKeyPairSync } from 'node:crypto';
import type { Jwks } from 'aws-jwt-verify/jwk';
import { SignJWT } from 'jose/jwt/sign';

const KEY = { kid: 'local', alg: 'ES256' };
const SETTINGS = { JWT_ISSUER: 'https://dogear.invalid', JWT_AUDIENCE: 'dogear-local', JWT_JWKS_URI: undefined };

/** Stands in for the user pool. Its key lives in memory, so a token ends with the process. */
export function createIssuer(groupsClaim = 'cognito:groups') {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    settings: SETTINGS,
    jwks: { keys: [{ ...publicKey.export({ format: 'jwk' }), ...KEY, use: 'sig' }] } as Jwks,
    tokenFor: (user: string, groups?: string[]): Promise<string> =>
      new SignJWT({ [groupsClaim]: groups, sub: user, iss: SETTINGS.JWT_ISSUER, aud: SETTINGS.JWT_AUDIENCE })
        .setProtectedHeader(KEY)
        .setExpirationTime('24h')
        .sign(privateKey),
  };
}
