import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { applicationFromEnvironment } from '../../lambdas/chat/application.ts';
import { listenOnLoopback } from '../../local/loopback.ts';

it("an application's secrets are in the environment before its module loads", async () => {
  const secrets = await listenOnLoopback(async (request, response) => {
    const { SecretId }: any = await json(request);
    response.end(JSON.stringify({ SecretString: `The value of ${SecretId}.` }));
  });
  onTestFinished(secrets.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  const environment = {
    APP_MODULE: 'data:text/javascript,export default { system: process.env.TICKET_KEY }',
    APP_SECRETS: '{"TICKET_KEY":"tickets"}',
    TICKET_KEY: 'unset',
    AWS_ENDPOINT_URL_SECRETS_MANAGER: secrets.url,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'local',
    AWS_SECRET_ACCESS_KEY: 'local',
  };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  expect(await applicationFromEnvironment()).toEqual({ system: 'The value of tickets.' });
});
