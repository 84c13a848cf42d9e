import { type Application, checkApplication } from '../../shared/application.ts';

/**
 * The application module that the construct has bundled beside the handler, if there is one. Its secrets are put into
 * the environment first, so that it can read them as it does on a laptop, and they never stand in the template.
 */
export async function applicationFromEnvironment(): Promise<Application | undefined> {
  const { APP_MODULE, APP_SECRETS } = process.env;
  if (!APP_MODULE) return undefined;
  if (APP_SECRETS) {
    const { GetSecretValueCommand, SecretsManagerClient } = await import('@aws-sdk/client-secrets-manager');
    const client = new SecretsManagerClient({});
    const fetchInto = async ([name, SecretId]: [string, string]) => {
      process.env[name] = (await client.send(new GetSecretValueCommand({ SecretId }))).SecretString;
    };
    await Promise.all(Object.entries<string>(JSON.parse(APP_SECRETS)).map(fetchInto));
  }
  return checkApplication((await import(APP_MODULE)).default);
}
