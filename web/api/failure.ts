import { ApiError } from '../../client/index.ts';

/** What the user is told of any error. */
export function messageOf(error: unknown): string {
  // `fetch` rejects with a TypeError, whose wording differs from browser to browser.
  if (error instanceof TypeError) return 'The server cannot be reached. Is Dogear still running?';
  const message = error instanceof Error ? error.message : String(error);
  try {
    // `useChat` makes the whole body of a refusal its error's message.
    return JSON.parse(message).error.message;
  } catch {
    return message;
  }
}

/** For `catch`, where it is no fault that something is gone or does not exist yet. */
export function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof ApiError && error.code === 'not_found')) throw error;
}
