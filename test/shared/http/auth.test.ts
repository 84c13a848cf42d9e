import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listenOnLoopback } from '../../../local/loopback.ts';
import { createAuthenticator } from '../../../shared/http/auth.ts';

describe('a token', async () => {
  const [ours, theirs] = [await generateKeyPair('RS256'), await generateKeyPair('RS256')];
  const jwks: any = { keys: [{ ...(await exportJWK(ours.publicKey)), kid: 'k', alg: 'RS256', use: 'sig' }] };
  const authenticate = createAuthenticator({ JWT_ISSUER: 'https://issuer.test', JWT_AUDIENCE: 'app' } as any, jwks);
  const bearer = async (claims, { privateKey } = ours) => {
    const payload = { iss: 'https://issuer.test', aud: 'app', sub: 'someone', exp: Date.now() / 1000 + 60, ...claims };
    return `Bearer ${await new SignJWT(payload).setProtectedHeader({ alg: 'RS256', kid: 'k' }).sign(privateKey)}`;
  };

  it('names its user and their claims, whether it has an audience or a client id', async () => {
    for (const claims of [{ groups: ['sales'] }, { aud: undefined, client_id: 'app', groups: ['sales'] }]) {
      expect(await authenticate(await bearer(claims))).toMatchObject({ id: 'someone', claims: { groups: ['sales'] } });
    }
  });

  it.each([
    ['at the usual place', '/pool/.well-known/jwks.json', 'someone'],
    ['where the issuer says', '/keys', 'someone'],
    ['nowhere, which is no fault of the token', '/lost', expect.stringContaining('answered 404')],
  ])('is checked with keys that are %s', async (_, path, outcome) => {
    const { url, close } = await listenOnLoopback((request, response) => {
      const served = { [path]: jwks, '/pool/.well-known/openid-configuration': { jwks_uri: `${url}/keys` } };
      response.writeHead(request.url! in served ? 200 : 404).end(JSON.stringify(served[request.url!]));
    });
    onTestFinished(close);
    const iss = `${url}/pool`;
    const caller = createAuthenticator({ JWT_ISSUER: iss, JWT_AUDIENCE: 'app' } as any)(await bearer({ iss }));
    expect(await caller.then(({ id }) => id, String)).toEqual(outcome);
  });

  it('is refused once it has expired, although it was accepted before', async () => {
    const header = await bearer({});
    await authenticate(header);
    vi.setSystemTime(Date.now() + 61_000);
    onTestFinished(() => void vi.useRealTimers());
    await expect(authenticate(header)).rejects.toMatchObject({ code: 'unauthorized' });
  });

  it.each([
    ['has expired', { exp: 1 }],
    ['never expires', { exp: undefined }],
    ['is for another app', { aud: 'other', client_id: 'app' }],
    ['is from another issuer', { iss: 'https://other.test' }],
    ['names nobody', { sub: undefined }],
    ['is signed with another key', {}, theirs],
  ])('is refused if it %s', async (_, claims, keys = ours) => {
    await expect(authenticate(await bearer(claims, keys))).rejects.toMatchObject({ code: 'unauthorized' });
  });
});
