import { randomUUID } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { html as xml } from 'hono/html';
import { S3Error } from './errors.ts';
import { type Answer, type Call, emptyAnswer, xmlAnswer } from './exchange.ts';
import type { ObjectFolder } from './folder.ts';

/** The four calls of a multipart upload. Its parts are no objects of the bucket, and do not outlast the process. */
export async function serveMultipart(
  { parts }: ObjectFolder,
  key: string,
  { method, query, body }: Call,
  create: (key: string, body: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<Answer> {
  const uploadId = query.get('uploadId');
  if (!uploadId) {
    const result = xml`<InitiateMultipartUploadResult><UploadId>${randomUUID()}</UploadId></InitiateMultipartUploadResult>`;
    return xmlAnswer(result);
  }
  if (method === 'PUT') {
    await parts.put(`${uploadId}/${query.get('partNumber')}`, body);
    return emptyAnswer(200, { etag: `"${randomUUID()}"` });
  }
  if (method === 'POST') {
    const numbers = (await readText(body)).match(/(?<=<PartNumber>)\d+/g) ?? [];
    if (numbers.length === 0) throw new S3Error('MalformedXML', 'You must specify at least one part');
    async function* joined() {
      for (const number of numbers) yield* parts.get(`${uploadId}/${number}`).body;
    }
    await create(key, joined());
  }
  for (const part of parts.keys(`${uploadId}/`)) parts.delete(part);
  if (method === 'DELETE') return emptyAnswer(204);
  return xmlAnswer(xml`<CompleteMultipartUploadResult></CompleteMultipartUploadResult>`);
}
