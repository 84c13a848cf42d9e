// Preloaded into a measured process, whose code thus stays as it ships. It notes each call to AWS in a file.
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync } from 'node:fs';
import type { ClientRequest } from 'node:http';
import { type Call, clock } from './calls.ts';

const SIGNED_FOR = /\/(\w+)\/aws4_request/;
const starts = new WeakMap<object, number>();
const requestIn = (message: unknown) => (message as { request: ClientRequest }).request;

function noteEnd(key: object, service: string | undefined): void {
  const ended = clock();
  if (!service) return;
  const call: Call = { service, started: starts.get(key) ?? ended, ended };
  appendFileSync(String(process.env.BENCH_CALLS_FILE), `${JSON.stringify(call)}\n`);
}

subscribe('http.client.request.start', (message) => starts.set(requestIn(message), clock()));
subscribe('http.client.response.finish', (message) => {
  const request = requestIn(message);
  const service = SIGNED_FOR.exec(String(request.getHeader('authorization')))?.[1];
  noteEnd(request, service === 'bedrock' && request.path.endsWith('/invoke') ? 'embeddings' : service);
});

// The local table and bucket are called within the process, through local/shortcut.ts.
subscribe('tracing:dogear.direct:start', (call) => starts.set(call as object, clock()));
subscribe('tracing:dogear.direct:asyncEnd', (call) => noteEnd(call as object, (call as Call).service));
