import { inject } from 'vitest';
import type { LambdaName } from '../../../lib/bundling/bundle.ts';
import { startConverseEndpoint } from '../../../local/bedrock/endpoint.ts';
import { offlineModel } from '../../../local/offline/model.ts';
import { createParsers } from '../../../shared/documents/pool/parsers.ts';
import { withSight } from '../../support/sight.ts';
import { functionOf } from './assembly.ts';
import { startGateway } from './gateway.ts';
import { startIssuer } from './issuer.ts';
import { createResources } from './moto-resources.ts';
import { enforceRole } from './permissions.ts';
import { startRuntime } from './runtime.ts';
import { CREDENTIALS } from './servers.ts';

/** The synthesized stack, as far as it can run on one machine: its bundles, environments and roles, on moto. */
export async function startDeployment(name: string, onClose: (close: () => unknown) => void) {
  function kept<T extends { close(): unknown }>(resource: T): T {
    onClose(() => resource.close());
    return resource;
  }
  const moto = inject('servers').moto!;
  const resources = await createResources(moto, name);
  const issuer = kept(await startIssuer(inject('assembly')));
  const answer = withSight(offlineModel(functionOf('chat').Environment.Variables.DOCUMENT_DIGEST_MODEL_ID));
  const requests: unknown[] = [];
  let held: Promise<void> | undefined;
  const respond: typeof answer = async (...call) => {
    requests.push(call[0]);
    await held;
    return answer(...call);
  };
  const bedrock = kept(await startConverseEndpoint({ respond, parsers: kept(createParsers()) }));
  const denied: string[] = [];

  async function startFunction(lambda: LambdaName) {
    const properties = functionOf(lambda);
    const storage = kept(await enforceRole(properties.statements, moto, (call) => denied.push(`${lambda}: ${call}`)));
    const runtime = await startRuntime(properties, {
      ...properties.Environment.Variables,
      ...issuer.env,
      TABLE_NAME: name,
      BUCKET_NAME: name,
      AWS_REGION: 'us-east-1',
      AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
      AWS_ENDPOINT_URL: storage.url,
      AWS_ENDPOINT_URL_BEDROCK_RUNTIME: bedrock.url,
    });
    return { ...kept(runtime), drain: () => resources.drain(properties.id, runtime) };
  }
  const chat = await startFunction('chat');
  const complete = await startFunction('upload-complete');
  const enrich = await startFunction('upload-enrich');
  const { url } = kept(await startGateway(chat));

  return {
    url,
    denied,
    requests,
    functions: [chat, complete, enrich],
    tokenFor: issuer.tokenFor,
    keys: resources.keys,
    /** The model says nothing until the function that this gives is called. */
    holdModel(): () => void {
      let release = () => {};
      held = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
    async deliverEvents() {
      await complete.drain();
      await enrich.drain();
    },
  };
}
