import { createClient } from '../../client/index.ts';
import { createTransport } from '../../client/transport.ts';
import { ignoreNotFound } from './failure.ts';
import { freshToken } from './local.ts';

const options = { baseUrl: location.origin, token: freshToken };

export const client = createClient(options);

export const listModels = async () =>
  (
    await createTransport(options)
      .json<{ models: { id: string; name: string }[] }>('GET', '/models')
      .catch(ignoreNotFound)
  )?.models;
