// moto lets every call through. This stands before it, and refuses what a function's role does not allow.
import { request as forward, type IncomingMessage, type RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listenOnLoopback } from '../../../local/loopback.ts';
import { flatten } from '../../lib/flatten.ts';

/** An action, and the keys of the objects that it concerns. */
interface Call {
  action: string;
  keys: string[];
}

function callOf({ method, url, headers }: IncomingMessage, body: string): Call {
  const target = headers['x-amz-target'] as string | undefined;
  if (target) return { action: `dynamodb:${target.split('.')[1]}`, keys: [] };
  const { pathname, searchParams } = new URL(url!, 'http://s3');
  const found = (pattern: RegExp) => [...body.matchAll(pattern)].map(([, key]) => key!);
  if (searchParams.has('list-type')) return { action: 's3:ListBucket', keys: [] };
  if (searchParams.has('delete')) return { action: 's3:DeleteObject', keys: found(/<Key>(.*?)<\/Key>/g) };
  const keys = [pathname.split('/').slice(2).join('/')];
  if (searchParams.has('uploads') || searchParams.has('uploadId')) {
    return { action: method === 'DELETE' ? 's3:AbortMultipartUpload' : 's3:PutObject', keys };
  }
  if (method === 'POST') return { action: 's3:PutObject', keys: found(/name="key"\r\n\r\n(.*)/g) };
  const verb = { GET: 'Get', PUT: 'Put', DELETE: 'Delete' }[method!];
  return { action: `s3:${verb}Object`, keys };
}

/** A copy also reads its source. A browser's preflight is nobody's call. */
function callsOf(request: IncomingMessage, body: string): Call[] {
  if (request.method === 'OPTIONS') return [];
  const source = request.headers['x-amz-copy-source'] as string | undefined;
  const read = source
    ? [{ action: 's3:GetObject', keys: [decodeURIComponent(source).replace(/^\/?[^/]+\//, '')] }]
    : [];
  return [callOf(request, body), ...read];
}

export function enforceRole(statements: any[], upstream: string, onDenied: (call: string) => void) {
  function isAllowed({ action, keys }: Call): boolean {
    const granted = statements.flatMap(({ Action, Resource }) => ([Action].flat().includes(action) ? Resource : []));
    const prefixes = granted.flatMap((resource) => /\/(.*)\*$/.exec(flatten(resource))?.[1] ?? []);
    return granted.length > 0 && keys.every((key) => prefixes.some((prefix) => key.startsWith(prefix)));
  }
  const relay: RequestListener = async (request, response) => {
    const body = await buffer(request);
    const denied = callsOf(request, body.toString('latin1')).find((call) => !isAllowed(call));
    if (denied) {
      onDenied(`${denied.action} ${denied.keys}`);
      return response.writeHead(403).end();
    }
    const { expect: _, ...headers } = request.headers;
    forward(upstream + request.url, { method: request.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  };
  return listenOnLoopback(relay, { isOpenToAnyOrigin: () => true });
}
