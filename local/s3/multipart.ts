import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { html as xml } from 'hono/html';
import { S3Error } from './errors.ts';
import type { ObjectFolder } from './folder.ts';
import { sendXml } from './operations.ts';

interface Exchange {
  key: string;
  query: URLSearchParams;
  request: IncomingMessage;
  response: ServerResponse;
}

/** The four calls of a multipart upload. Its parts are no objects of the bucket, and do not outlast the process. */
export async function serveMultipart(
  { parts }: ObjectFolder,
  { key, query, request, response }: Exchange,
  create: (key: string, body: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<unknown> {
  const uploadId = query.get('uploadId');
  if (!uploadId) {
    const result = xml`<InitiateMultipartUploadResult><UploadId>${randomUUID()}</UploadId></InitiateMultipartUploadResult>`;
    return sendXml(response, 200, result);
  }
  if (request.method === 'PUT') {
    await parts.put(`${uploadId}/${query.get('partNumber')}`, request);
    return response.writeHead(200, { etag: `"${randomUUID()}"` }).end();
  }
  if (request.method === 'POST') {
    const numbers = (await readText(request)).match(/(?<=<PartNumber>)\d+/g) ?? [];
    if (numbers.length === 0) throw new S3Error('MalformedXML', 'You must specify at least one part');
    async function* joined() {
      for (const number of numbers) yield* (await parts.get(`${uploadId}/${number}`)).body;
    }
    await create(key, joined());
  }
  for (const part of parts.keys(`${uploadId}/`)) parts.delete(part);
  if (request.method === 'DELETE') return response.writeHead(204).end();
  return sendXml(response, 200, xml`<CompleteMultipartUploadResult></CompleteMultipartUploadResult>`);
}
