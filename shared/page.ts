// What a server of the chat page tells it, and allows it. CloudFront and the local stack both go by this.
import type { Settings } from './settings.ts';

export const PAGE_CONFIG_FILE = 'config.json';

export interface SignInConfig {
  issuer: string;
  clientId: string;
  /** Unset: the usual scopes, as far as the issuer has them. */
  scopes?: string[];
  /** Which token the API accepts. An ID token's audience is always the client's own id. */
  token: 'id_token' | 'access_token';
}

/** Anyone can read this, so it holds nothing secret. */
export interface PageConfig {
  /** The server has the routes under /local. */
  isLocal: boolean;
  /** Without it, the page takes its tokens from the local stack. */
  signIn?: SignInConfig;
}

export function signInConfigOf(settings: Partial<Settings>): SignInConfig | undefined {
  const { JWT_ISSUER: issuer, JWT_AUDIENCE: audience, SIGN_IN_CLIENT_ID: clientId = audience } = settings;
  if (!issuer || !clientId) return undefined;
  return {
    issuer,
    clientId,
    scopes: settings.SIGN_IN_SCOPES,
    token: clientId === audience ? 'id_token' : 'access_token',
  };
}

const USUAL_SCOPES = ['openid', 'profile', 'email', 'offline_access'];

/** The `scope` of a sign-in. `supported` is the issuer's `scopes_supported`, where it publishes that. */
export function signInScope({ scopes }: SignInConfig, supported: readonly string[] = USUAL_SCOPES): string {
  const wanted = scopes ?? USUAL_SCOPES.filter((scope) => supported.includes(scope));
  return [...new Set(['openid', ...wanted])].join(' ');
}

/** The page runs only its own scripts and styles, and talks only to its own server, the bucket and the issuer. */
export function contentSecurityPolicy(bucketOrigin: string, signInOrigins: readonly string[]): string {
  return [
    "default-src 'self'",
    "img-src 'self' blob: data:",
    ["connect-src 'self'", bucketOrigin, ...signInOrigins].join(' '),
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
