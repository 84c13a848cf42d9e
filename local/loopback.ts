import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';

export interface Endpoint {
  url: string;
  close(): Promise<void>;
}

export class PortInUseError extends Error {}

interface ListenOptions {
  /** 0, the default, picks a free one. */
  port?: number;
  /** The origins, beside its own, whose pages may call it. */
  origins?: readonly string[];
  /** Picks out the requests that a page of any origin may send, since `handle` guards them in another way. */
  isOpenToAnyOrigin?: (request: IncomingMessage) => boolean;
  server?: Server;
}

/** Both names under which a browser reaches a loopback URL. */
export const ownOrigins = (url: string): string[] =>
  [url, url.replace('127.0.0.1', 'localhost')].map((name) => new URL(name).origin);

/**
 * Any web page can send requests to loopback. One that does so openly has a foreign Origin, and one that
 * points its own name at 127.0.0.1 has a foreign Host.
 */
export async function listenOnLoopback(handle: RequestListener, options: ListenOptions = {}): Promise<Endpoint> {
  const { port = 0, origins = [], isOpenToAnyOrigin, server = createServer() } = options;
  // A server that times idle connections out races with the client that reuses them.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause) => {
    if (cause.code !== 'EADDRINUSE') throw cause;
    throw new PortInUseError(`Port ${port} is in use. Pick another with --port.`, { cause });
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const own = ownOrigins(url);

  server.on('request', (request, response) => {
    const { host, origin } = request.headers;
    const isOwnHost = own.includes(`http://${host}`);
    const isKnownOrigin = origin === undefined || own.includes(origin) || origins.includes(origin);
    if (isOwnHost && (isKnownOrigin || isOpenToAnyOrigin?.(request))) return handle(request, response);
    const message = isOwnHost ? 'This Origin is not in ALLOWED_ORIGINS.' : `The Host must be that of ${url}.`;
    response.writeHead(403, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ error: { code: 'forbidden', message } }));
  });

  return {
    url,
    async close() {
      if (!server.listening) return;
      const closed = promisify(server.close).call(server);
      server.closeAllConnections();
      await closed;
    },
  };
}
