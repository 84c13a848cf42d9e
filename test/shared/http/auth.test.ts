import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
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
