import { DogearError } from '../errors.ts';

const TOO_LONG =
  /input is too long|prompt is too long|too many (total )?(input|text) (tokens|bytes)|exceeds? (the )?context/i;
const BUSY = /^(Throttling|ServiceUnavailable|ModelNotReady|ServiceQuotaExceeded)/i;

/** Bedrock would not take this request. A smaller or a plainer one may pass. */
export class RequestRefusedError extends DogearError {
  readonly reason: 'overflow' | 'invalid';

  constructor(cause: Error) {
    super('model_failed', `The model refused the request: ${cause.message}`, { cause });
    this.reason = TOO_LONG.test(cause.message) ? 'overflow' : 'invalid';
  }
}

/** Other messages of Bedrock's name accounts and roles, so the user gets only the error's type. */
export function modelErrorOf(cause: unknown): DogearError {
  if (!(cause instanceof Error)) return new DogearError('model_failed', 'The model failed.', { cause });
  if (/^ValidationException$/i.test(cause.name)) return new RequestRefusedError(cause);
  if (BUSY.test(cause.name)) return new DogearError('model_busy', 'The model is busy. Try again shortly.', { cause });
  return new DogearError('model_failed', `The model failed (${cause.name}).`, { cause });
}
