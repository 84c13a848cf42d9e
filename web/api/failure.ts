import { ApiError } from '../../client/index.ts';
import { setup } from '../sign-in/setup.ts';

/** The API's own answer, if that is what this error is. */
function answerIn(error: unknown): { code: string; message: string } | undefined {
  if (error instanceof ApiError) return error;
  try {
    // `useChat` makes the whole body of a refusal its error's message.
    return JSON.parse((error as Error).message).error;
  } catch {
    return undefined;
  }
}

export const codeOf = (error: unknown): string | undefined => answerIn(error)?.code;

/** The server has turned the request down, so it changed nothing. After any other failure that is not certain. */
export const isRefusal = (error: unknown): boolean => (codeOf(error) ?? 'internal') !== 'internal';

/** What the user is told of any error. */
export function messageOf(error: unknown): string {
  // `fetch` rejects with a TypeError, whose wording differs from browser to browser.
  if (error instanceof TypeError) {
    return `The server cannot be reached. ${setup.isLocal ? 'Is Dogear still running?' : 'Check your connection.'}`;
  }
  if (codeOf(error) === 'unauthorized') {
    return 'The server does not accept your sign-in. Sign out and in again, or tell your administrator.';
  }
  const message = answerIn(error)?.message ?? (error instanceof Error ? error.message : String(error));
  // A gateway that cannot reach the API answers with nothing, or with a page or JSON of its own.
  return /^\s*([<{]|$)/.test(message) ? 'The server did not answer properly. Try again.' : message;
}

/** For `catch`, where it is no fault that something is gone or does not exist yet. */
export function ignoreNotFound(error: unknown): undefined {
  if (codeOf(error) !== 'not_found') throw error;
}
