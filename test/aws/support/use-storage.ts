// Points test/support/storage.ts at the servers. SeaweedFS has no DynamoDB, so the table is always moto's.
import { beforeEach, inject } from 'vitest';
import { CREDENTIALS } from './servers.ts';

const servers = inject('servers');

Object.assign(process.env, {
  TEST_DYNAMODB_ENDPOINT: servers.moto,
  TEST_S3_ENDPOINT: servers[process.env.TEST_STORAGE!],
  TEST_S3_ACCESS_KEY: CREDENTIALS.accessKeyId,
  TEST_S3_SECRET_KEY: CREDENTIALS.secretAccessKey,
});

beforeEach(({ task, skip }) => {
  const needsOverrides = task.name.includes('downloaded under their name');
  skip(process.env.TEST_STORAGE === 'moto' && needsOverrides, "moto ignores a link's response-* parameters");
});
