import { randomBytes } from 'node:crypto';

/** Keeps the SDK away from instance metadata, and quiet about Node 20. It takes both from the environment only. */
export function confineSdk(): void {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
}

/** A client's settings for a stand-in, whatever the user's own AWS profile says. Each has a secret of its own. */
export function localClientConfig() {
  return {
    region: 'us-east-1',
    credentials: { accessKeyId: 'local', secretAccessKey: randomBytes(30).toString('base64') },
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
  };
}
