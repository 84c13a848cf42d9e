// The checks of a hosted chat page, made as far as they can be without a browser.
import { createHash, randomUUID } from 'node:crypto';
import { discover } from '../../shared/http/issuer-keys.ts';
import { PAGE_CONFIG_FILE, type PageConfig, type SignInConfig, signInScope } from '../../shared/page.ts';
import { Finding, type Report, Skipped } from './report.ts';

export interface HostedPage {
  origin: string;
  /** Whether its content security policy lets it call this URL. */
  mayCall(url: string): boolean;
}

async function checkSignIn(fetch: typeof globalThis.fetch, page: HostedPage, config: SignInConfig) {
  const { issuer, clientId } = config;
  const {
    authorization_endpoint: login = '',
    token_endpoint,
    revocation_endpoint,
    scopes_supported,
  } = await discover(issuer);
  const blocked = [issuer, token_endpoint, revocation_endpoint].find((url) => url && !page.mayCall(url));
  if (blocked) {
    const { origin } = new URL(blocked);
    throw new Finding(`The page's policy keeps it from calling ${origin}.`, `Add ${origin} to SIGN_IN_ORIGINS.`);
  }
  const request = new URL(login);
  const query = {
    client_id: clientId,
    redirect_uri: `${page.origin}/`,
    response_type: 'code',
    scope: signInScope(config, scopes_supported),
    state: randomUUID(),
    code_challenge: createHash('sha256').update(randomUUID()).digest('base64url'),
    code_challenge_method: 'S256',
  };
  for (const [name, value] of Object.entries(query)) request.searchParams.set(name, value);
  const { status, headers } = await fetch(request, { redirect: 'manual' });
  const error = new URL(headers.get('location') ?? '', request).searchParams.get('error');
  if (status >= 400 || error) {
    throw new Finding(
      `The issuer refuses to start a sign-in (${error ?? status}).`,
      error === 'invalid_scope'
        ? `Allow the client ${clientId} the scopes "${query.scope}", or name others in SIGN_IN_SCOPES.`
        : `Use the page's own address, and register ${query.redirect_uri} as a redirect URI of the public client ${clientId}.`,
    );
  }
  return `${issuer} starts a sign-in for this page.`;
}

/** Gives the page, if this address has one. */
export async function checkPage(report: Report, fetch: typeof globalThis.fetch, address: string) {
  let page: HostedPage | undefined;
  let signIn: SignInConfig | undefined;
  await report.check('Page', async () => {
    const served = await fetch(`${address}/${PAGE_CONFIG_FILE}`);
    if (served.status === 404) throw new Skipped('This address has only the API.');
    const index = served.ok ? await fetch(`${address}/`) : served;
    if (!index.ok) throw new Finding(`${index.url} answered ${index.status}.`, 'Deploy again, and check the web ACL.');
    const sources = /connect-src ([^;]*)/.exec(index.headers.get('content-security-policy') ?? '')?.[1]?.split(' ');
    if (!sources) throw new Finding('It has no content security policy.', 'Check any proxy that stands before it.');
    ({ signIn } = (await served.json()) as PageConfig);
    page = { origin: new URL(address).origin, mayCall: (url) => sources.includes(new URL(url).origin) };
    return 'It is served, with a content security policy.';
  });
  const [found, config] = [page, signIn];
  if (found && config) await report.check('Sign-in', () => checkSignIn(fetch, found, config));
  return page as HostedPage | undefined;
}
