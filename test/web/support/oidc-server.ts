// A real OpenID provider on loopback. Its pages are ours, since its own load fonts from the internet.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { listenOnLoopback } from '../../../local/loopback.ts';

export const CLIENT_ID = 'dogear-page';
export const API_AUDIENCE = 'urn:dogear:api';

const USERS: Record<string, object> = {
  ada: { name: 'Ada', groups: ['legal'] },
  ben: { name: 'Ben', groups: ['legal'] },
  cleo: { name: 'Cleo', groups: [] },
};

const htmlOf = (body: string) => `<!doctype html><title>Issuer</title>${body}`;

function providerFor(issuer: string, page: string) {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT_ID,
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${page}/`],
        post_logout_redirect_uris: [`${page}/`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['test'] },
    claims: { openid: ['sub', 'jti'], profile: ['name', 'groups'] },
    conformIdTokenClaims: false,
    // Without an id of its own, a token that is renewed within its first second would be the same token again.
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, jti: randomUUID(), ...USERS[sub] }) }),
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    // A refresh token that is used twice ends the whole sign-in.
    rotateRefreshToken: true,
    clientBasedCORS: (_, origin) => origin === page,
    ttl: Object.fromEntries(
      ['AccessToken', 'IdToken', 'RefreshToken', 'Grant', 'Session', 'Interaction'].map((kind) => [kind, 3600]),
    ),
    renderError(context, { error }) {
      context.body = htmlOf(error);
    },
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: {
        defaultResource: () => API_AUDIENCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: 'chat', accessTokenFormat: 'jwt' }),
      },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = htmlOf(`${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button>`);
        },
      },
    },
  });
}

/** The page's address is given later, because its stack needs this server's first. */
export async function startOidcServer() {
  let serve: RequestListener;
  const server = await listenOnLoopback((...exchange) => serve(...exchange), { isOpenToAnyOrigin: () => true });
  /** The grant type of each request for tokens that succeeded. */
  const grants: string[] = [];

  function admit(page: string): void {
    const provider = providerFor(server.url, page);
    provider.on('grant.success', ({ oidc }) => grants.push(oidc.params.grant_type));
    const callback = provider.callback();
    serve = async (request, response) => {
      if (!request.url!.startsWith('/interaction/')) return callback(request, response);
      if (request.method === 'GET') {
        const form = '<form method="post"><input name="user" aria-label="User"><button>Log in</button></form>';
        return response.writeHead(200, { 'content-type': 'text/html' }).end(htmlOf(form));
      }
      const accountId = new URLSearchParams(await text(request)).get('user');
      const grant = new provider.Grant({ accountId, clientId: CLIENT_ID });
      grant.addOIDCScope('openid profile');
      grant.addResourceScope(API_AUDIENCE, 'chat');
      const consent = { grantId: await grant.save() };
      await provider.interactionFinished(
        request,
        response,
        accountId ? { login: { accountId }, consent } : { error: 'access_denied' },
      );
    };
  }
  return { ...server, grants, admit };
}
