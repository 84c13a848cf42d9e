import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { neverEmpty } from '../../lambdas/chat/never-empty.ts';

it.each([
  ['GET', 302, 302],
  ['DELETE', 202, 202],
  ['DELETE', 204, 204],
  ['OPTIONS', 204, 200],
])('a %s that is answered with an empty %i streams a byte, as a %i with its headers', async (method, given, status) => {
  const response = neverEmpty(new Response(null, { status: given, headers: { location: '/there' } }), method);
  expect([response.status, response.headers.get('location')]).toEqual([status, '/there']);
  expect(await text(response.body as any)).toBe('\n');
});

it('a response with a body is left as it is', () => {
  const response = Response.json({});
  expect(neverEmpty(response, 'GET')).toBe(response);
});
