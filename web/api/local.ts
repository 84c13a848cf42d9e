// The routes that only the local stack has.
import type { MetricRecord } from '../metrics/evaluate.ts';

/** Without an issuer the local stack has no sign-in, so every visitor is this user. */
const USER = 'web';

async function request(route: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/local/${route}`, init);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

const local = async <Body>(route: string, init?: RequestInit): Promise<Body> => (await request(route, init)).json();

/** A restart of the server ends every token, so each request gets its own. */
export async function localToken(): Promise<string> {
  return (await local<{ token: string }>('token', { method: 'POST', body: JSON.stringify({ user: USER }) })).token;
}

export const loadInfo = () => local<{ model: string }>('info');

/** With `hasOlder`, the log goes further back than these records. */
export async function loadMetrics(): Promise<{ records: MetricRecord[]; hasOlder: boolean }> {
  const response = await request('metrics');
  return { records: await response.json(), hasOlder: response.headers.get('dogear-older-records') === 'true' };
}
