import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { afterAll } from 'vitest';
import { ensureTable } from '../../local/dynamo.ts';
import { ObjectFolder } from '../../local/s3/folder.ts';
import { startBucket, startTable } from '../../local/stand-ins.ts';
import { openStore } from '../../shared/store/store.ts';

const { TEST_DYNAMODB_ENDPOINT, TEST_S3_ENDPOINT, TEST_S3_ACCESS_KEY, TEST_S3_SECRET_KEY } = process.env;

/** A store on the local stand-ins, or on the independent servers that the environment names. */
export async function useStorage() {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-test-'));
  const name = `dogear-${randomUUID()}`;
  const opened = [];
  afterAll(async () => {
    for (const resource of opened.reverse()) await resource.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const configOf = (standIn) => opened.push(standIn) && standIn.config;
  const credentials = { accessKeyId: TEST_S3_ACCESS_KEY ?? 'local', secretAccessKey: TEST_S3_SECRET_KEY ?? 'local' };
  const remote = (endpoint) => ({ region: 'us-east-1', credentials, endpoint, forcePathStyle: true });

  const dynamo = TEST_DYNAMODB_ENDPOINT
    ? remote(TEST_DYNAMODB_ENDPOINT)
    : configOf(await startTable(join(folder, 'table'), name));
  if (TEST_DYNAMODB_ENDPOINT) await ensureTable(dynamo, name);
  const s3 = TEST_S3_ENDPOINT
    ? remote(TEST_S3_ENDPOINT)
    : configOf(
        await startBucket({
          folder: new ObjectFolder(join(folder, 'bucket')),
          bucket: name,
          origins: [],
          onCreated() {},
        }),
      );
  if (TEST_S3_ENDPOINT) await new S3Client(s3).send(new CreateBucketCommand({ Bucket: name }));

  const clock = { now: Date.now() };
  /** Each store has a cache of its own, as each Lambda instance does. */
  function open(options = {}) {
    const store = openStore({ tableName: name, bucketName: name, dynamo, s3, now: () => clock.now, ...options });
    opened.push(store);
    return store;
  }
  const newAddress = () => ({ user: randomUUID().replaceAll('-', ''), conversationId: 'c-1' });
  return { open, clock, newAddress, dynamo, name, store: open() };
}

export function postForm({ url, fields }, bytes) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value as string);
  body.append('file', new Blob([bytes]), 'file');
  return fetch(url, { method: 'POST', body });
}
