// Answers that DynamoDB and S3 give under load, and that no stand-in gives by itself.
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { localClientConfig } from '../../../local/sdk.ts';
import { openBucket } from '../../../shared/store/bucket.ts';
import { openTable } from '../../../shared/store/table.ts';

/** A client's settings under which it gets these bodies in turn, each with status 200. */
function answering(...bodies) {
  const requests = [];
  async function handle(request) {
    requests.push(request.body);
    const body = bodies.shift();
    return {
      response: {
        statusCode: 200,
        headers: {},
        body: Readable.from(typeof body === 'string' ? [Buffer.from(body)] : body, { objectMode: false }),
      },
    };
  }
  return {
    requests,
    config: { ...localClientConfig(), endpoint: 'http://127.0.0.1', requestHandler: { handle } } as any,
  };
}

async function* brokenOff() {
  yield Buffer.from('The fee is 4');
  throw new Error('The connection was reset.');
}

it('what DynamoDB leaves of a batch is sent again, and only that', async () => {
  const left = [{ DeleteRequest: { Key: { pk: { S: 'a' }, sk: { S: '2' } } } }];
  const { config, requests } = answering(JSON.stringify({ UnprocessedItems: { dogear: left } }), '{}');
  await openTable('dogear', config, Date.now).deleteAll(['1', '2'].map((sk) => ({ pk: 'a', sk })));
  expect(requests.slice(1).map((body) => JSON.parse(new TextDecoder().decode(body)).RequestItems)).toEqual([
    { dogear: left },
  ]);
});

it('an object whose body breaks off is fetched again, and never passed on in part', async () => {
  const get = (...bodies) => openBucket('dogear', answering(...bodies).config).get('key');
  expect(String(await get(brokenOff(), 'The fee is 40.'))).toBe('The fee is 40.');
  await expect(get(brokenOff(), brokenOff(), brokenOff())).rejects.toThrow('reset');
});

it('a deletion fails where S3 keeps an object and still answers 200', async () => {
  const { config } = answering(
    '<ListBucketResult><Contents><Key>a/1</Key></Contents></ListBucketResult>',
    '<DeleteResult><Error><Key>a/1</Key><Code>InternalError</Code></Error></DeleteResult>',
  );
  await expect(openBucket('dogear', config).deleteUnder('a/')).rejects.toThrow('did not delete 1');
});

it('a large file does not push decoded pages out of the cache', async () => {
  const large = () => [Buffer.alloc(100e6)];
  const { config, requests } = answering('Pages', large(), large());
  const bucket = openBucket('dogear', config);
  const pages = () => bucket.cached('pages', String, () => 100e6);
  await pages();
  for (const key of ['one', 'two']) await bucket.cachedBytes(key);
  expect([await pages(), requests.length]).toEqual(['Pages', 3]);
});
