import { createClient } from '../../client/index.ts';
import { freshToken } from './local.ts';

export const client = createClient({ baseUrl: location.origin, token: freshToken });
