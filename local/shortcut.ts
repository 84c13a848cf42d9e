// How a client in this process calls a stand-in without a socket, which would cost as much as the call itself.
import { tracingChannel } from 'node:diagnostics_channel';

/** A request as the SDK hands it to its `requestHandler`. */
export interface SdkRequest {
  method: string;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export interface SdkResponse<Body> {
  statusCode: number;
  headers: Record<string, string>;
  body: Body;
}

/** A direct call makes no HTTP request, so the benchmarks count it here. */
const DIRECT_CALLS = tracingChannel<unknown, { service: string }>('dogear.direct');

export const directHandler = (service: string, answer: (request: SdkRequest) => Promise<SdkResponse<unknown>>) => ({
  handle: async (request: SdkRequest) => ({
    // The SDK writes into the response, which may be a kept one.
    response: { ...(await DIRECT_CALLS.tracePromise(() => answer(request), { service })) },
  }),
});

/** Adds these headers in place of a signature, for which the SDK would hash the whole body. */
export const signerWith = (headers: Record<string, string>) => ({
  sign: async <Request extends Pick<SdkRequest, 'headers'>>(request: Request) => ({
    ...request,
    headers: { ...request.headers, ...headers },
  }),
});
