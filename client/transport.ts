/** A refusal by the API, a file that failed, or a turn that did. The message is written for the user. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: string;
  /** The HTTP status, where the request itself was refused. */
  readonly status?: number;

  constructor({ code, message }: { code: string; message: string }, status?: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export interface ClientOptions {
  /** The address under which `/api` lies, with its stage if it has one. */
  baseUrl: string;
  /** A JWT, or a function that gives a fresh one for each request. */
  token: string | (() => string | Promise<string>);
  fetch?: typeof fetch;
}

export interface Abortable {
  signal?: AbortSignal;
}

export type Transport = ReturnType<typeof createTransport>;

export function createTransport({ baseUrl, token, fetch = globalThis.fetch }: ClientOptions) {
  async function send(
    method: string,
    path: string,
    body?: unknown,
    signal?: AbortSignal,
    headers?: Record<string, string>,
  ): Promise<Response> {
    const response = await fetch(`${baseUrl.replace(/\/$/, '')}/api${path}`, {
      method,
      headers: {
        ...headers,
        authorization: `Bearer ${typeof token === 'string' ? token : await token()}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      signal,
    });
    if (response.ok) return response;
    // A gateway in front of the API answers in its own way.
    const answer = await response.json().catch(() => undefined);
    const fallback = { code: 'internal', message: `The server answered ${response.status}.` };
    throw new ApiError(answer?.error?.code ? answer.error : fallback, response.status);
  }
  const json = async <Body>(...request: Parameters<typeof send>): Promise<Body> => (await send(...request)).json();
  return { fetch, send, json };
}
