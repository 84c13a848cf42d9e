// Preloaded into a measured process, whose code thus stays as it ships. It notes each call to AWS in a file.
import { subscribe } from 'node:diagnostics_channel';
import { appendFileSync } from 'node:fs';
import type { ClientRequest } from 'node:http';
import { type Call, clock } from './calls.ts';

const SIGNED_FOR = /\/(\w+)\/aws4_request/;
const starts = new WeakMap<ClientRequest, number>();
const requestIn = (message: unknown) => (message as { request: ClientRequest }).request;

subscribe('http.client.request.start', (message) => starts.set(requestIn(message), clock()));
subscribe('http.client.response.finish', (message) => {
  const [request, ended] = [requestIn(message), clock()];
  const service = SIGNED_FOR.exec(String(request.getHeader('authorization')))?.[1];
  if (!service) return;
  const call: Call = { service, started: starts.get(request) ?? ended, ended };
  appendFileSync(String(process.env.BENCH_CALLS_FILE), `${JSON.stringify(call)}\n`);
});
