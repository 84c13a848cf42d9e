import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '../../../local/loopback.ts';
import type { Runtime } from './runtime.ts';

const DELIMITER = Buffer.alloc(8);

async function proxyEventOf(request: IncomingMessage) {
  const { pathname, searchParams, host } = new URL(request.url!, `http://${request.headers.host}`);
  const names = [...searchParams.keys()];
  const query = (read: (name: string) => unknown) =>
    names.length > 0 ? Object.fromEntries(names.map((name) => [name, read(name)])) : null;
  // A REST API keeps the case in which the client wrote each header.
  const headers = Object.entries(request.headers).map(([name, value]) => [
    name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
    value,
  ]);
  return {
    resource: '/api/{proxy+}',
    path: pathname,
    httpMethod: request.method,
    headers: Object.fromEntries(headers),
    multiValueHeaders: Object.fromEntries(headers.map(([name, value]) => [name, [value]])),
    queryStringParameters: query((name) => searchParams.get(name)),
    multiValueQueryStringParameters: query((name) => searchParams.getAll(name)),
    pathParameters: { proxy: pathname.replace('/api/', '') },
    requestContext: { stage: 'prod', path: `/prod${pathname}`, domainName: host, httpMethod: request.method },
    body: (await text(request)) || null,
    isBase64Encoded: false,
  };
}

/** The function writes its status and headers as JSON, then eight NUL bytes, then the body. */
async function relay(output: IncomingMessage, response: ServerResponse): Promise<void> {
  let start = Buffer.alloc(0);
  let bytes = 0;
  for await (const chunk of output) {
    bytes += chunk.length;
    if (response.headersSent) {
      response.write(chunk);
      continue;
    }
    start = Buffer.concat([start, chunk]);
    const end = start.indexOf(DELIMITER);
    if (end < 0) continue;
    const { statusCode, headers } = JSON.parse(start.subarray(0, end).toString());
    response.writeHead(statusCode, headers).write(start.subarray(end + DELIMITER.length));
  }
  if (!response.headersSent) throw new Error('The function wrote no status.');
  if (bytes === start.indexOf(DELIMITER) + DELIMITER.length) throw new Error('On AWS, an empty response may hang.');
  if (Object.keys(output.trailers).length > 0) throw new Error('The function failed in the middle of its response.');
  response.end();
}

/** Stands in for the REST API's streaming proxy integration. */
export function startGateway(chat: Runtime) {
  return listenOnLoopback(
    async (request, response) => {
      if (!request.url!.startsWith('/api/')) return void response.writeHead(404).end();
      try {
        await relay(await chat.invoke(await proxyEventOf(request)), response);
      } catch (error) {
        if (response.headersSent) response.destroy();
        else response.writeHead(502).end(String(error));
      }
    },
    // CORS is the function's affair.
    { isOpenToAnyOrigin: () => true },
  );
}
