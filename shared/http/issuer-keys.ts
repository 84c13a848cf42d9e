import { FetchError } from 'aws-jwt-verify/error';
import type { Jwks } from 'aws-jwt-verify/jwk';

const TIMEOUT_MS = 5000;
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

const wellKnown = (issuer: string, name: string): string => `${issuer.replace(/\/$/, '')}/.well-known/${name}`;

/** Whether nobody can read or change what goes to this address and comes back. */
export function isSecure(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || LOOPBACK.includes(hostname);
}

async function fetchJson(url: string) {
  // Whoever can change the keys on their way can sign any token.
  if (!isSecure(url)) throw new Error(`${url} is not HTTPS`);
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

interface OpenIdConfiguration {
  authorization_endpoint?: string;
  token_endpoint?: string;
  revocation_endpoint?: string;
  jwks_uri?: string;
  scopes_supported?: string[];
}

export const discover = (issuer: string): Promise<OpenIdConfiguration> =>
  fetchJson(wellKnown(issuer, 'openid-configuration'));

async function keysAt(url: string): Promise<Jwks> {
  const jwks = await fetchJson(url);
  if (!Array.isArray(jwks?.keys)) throw new Error(`${url} has no keys`);
  return jwks;
}

/** The keys at `JWT_JWKS_URI`, or else at the usual place, or else where the issuer says that they are. */
export async function fetchIssuerKeys(issuer: string, uri?: string): Promise<Jwks> {
  try {
    if (uri) return await keysAt(uri);
    const named = async () => keysAt(String((await discover(issuer)).jwks_uri));
    return await keysAt(wellKnown(issuer, 'jwks.json')).catch(named);
  } catch (error) {
    throw new FetchError(`the keys of ${issuer}`, (error as Error).message);
  }
}
