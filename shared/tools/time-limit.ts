import { once } from 'node:events';

export class TimeLimitError extends Error {
  override readonly name = 'TimeLimitError';
}

/** Runs an application's code until the time is up or `outer` aborts. Work that ignores its signal is not waited for. */
export async function withTimeLimit<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => PromiseLike<T>,
): Promise<T> {
  // A signal that has aborted already fires no event, so nothing would end the wait.
  outer?.throwIfAborted();
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(new TimeLimitError(`no answer in ${seconds} seconds`)), seconds * 1000);
  const signal = outer ? AbortSignal.any([outer, limit.signal]) : limit.signal;
  const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason));
  try {
    return await Promise.race([aborted, (async () => work(signal))()]);
  } finally {
    clearTimeout(timer);
  }
}
