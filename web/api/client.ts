import { createClient } from '../../client/index.ts';
import { freshToken } from '../sign-in/setup.ts';

export const client = createClient({
  baseUrl: location.origin,
  token: freshToken,
  // A download comes from the bucket, and would stay in the browser's cache after its user has signed out.
  fetch: (url, init) => fetch(url, { ...init, cache: 'no-store' }),
});
