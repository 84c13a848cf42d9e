const FILLER = '\n';

/**
 * Lambda is reported to lose the headers of a streamed response without a byte, or never to end it. So each gets one.
 * A preflight may as well be a 200. The API's own 204s keep their status, and HTTP has the gateway drop their byte.
 */
export function neverEmpty(response: Response, method: string): Response {
  if (response.body) return response;
  const { headers } = response;
  const status = method === 'OPTIONS' && response.ok ? 200 : response.status;
  if (status !== 204) return new Response(FILLER, { status, headers });
  // The constructor refuses a body with this status.
  return Object.defineProperty(response, 'body', { value: new Blob([FILLER]).stream() });
}
