import { JwtVerifier } from 'aws-jwt-verify';
import { FetchError } from 'aws-jwt-verify/error';
import { type Jwks, SimpleJwksCache } from 'aws-jwt-verify/jwk';
import { LRUCache } from 'lru-cache';
import { DogearError } from '../errors.ts';
import type { Settings } from '../settings.ts';
import type { Caller } from '../tools/tool.ts';
import { fetchIssuerKeys } from './issuer-keys.ts';

/** From an `Authorization` header to the user that its token names. */
export type Authenticate = (authorization: string | undefined) => Promise<Caller>;

/** With `jwks`, the issuer's keys are never fetched. */
export function createAuthenticator(
  { JWT_ISSUER: issuer, JWT_AUDIENCE: audience, JWT_JWKS_URI }: Settings,
  jwks?: Jwks,
): Authenticate {
  if (!issuer || !audience) throw new Error('JWT_ISSUER and JWT_AUDIENCE: both must be set');
  // The library's own fetcher knows no discovery, and cannot reach an issuer that is tried out on loopback.
  const fetch = async () => new Response(JSON.stringify(await fetchIssuerKeys(issuer, JWT_JWKS_URI))).arrayBuffer();
  const jwksCache = new SimpleJwksCache({ fetcher: { fetch } });
  // Cognito's access tokens name their client in `client_id` and have no `aud`, so the audience is checked below.
  const verifier = JwtVerifier.create({ issuer, audience: null }, { jwksCache });
  if (jwks) verifier.cacheJwks(jwks);

  async function verify(token: string): Promise<{ caller: Caller; expiresAt: number }> {
    try {
      const claims = jwks ? verifier.verifySync(token) : await verifier.verify(token);
      const { sub, exp, aud, client_id } = claims;
      if (sub && exp && [aud ?? client_id].flat().includes(audience))
        return { caller: { id: sub, claims }, expiresAt: exp * 1000 };
    } catch (error) {
      // Keys that cannot be fetched are our fault, and a 401 would sign the user out.
      if (error instanceof FetchError) throw error;
    }
    throw new DogearError('unauthorized', 'Send a valid token as "Authorization: Bearer TOKEN".');
  }

  // A client sends the same token with every poll and read, and its signature need only be checked once.
  const verified = new LRUCache<string, Awaited<ReturnType<typeof verify>>>({ max: 1000 });
  return async (authorization) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
    const known = verified.get(token);
    const current = known && known.expiresAt > Date.now() ? known : await verify(token);
    verified.set(token, current);
    return current.caller;
  };
}
