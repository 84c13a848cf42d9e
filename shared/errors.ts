/** Every error that a user can meet: its HTTP status, and what it means. */
export const ERRORS = {
  bad_request: [400, 'A field of the request is missing or wrong. The message names it.'],
  unauthorized: [401, 'The bearer token is missing, expired or not ours.'],
  forbidden: [403, 'Only the owner of a library may change it.'],
  not_found: [404, 'No such route, conversation, library, upload, page or message for this user.'],
  turn_running: [409, 'Another turn of this conversation is running.'],
  conversation_changed: [409, 'The conversation has a later turn than the client knows of. Load it again.'],
  conversation_exists: [409, 'A history can be imported only into a conversation without turns.'],
  conversation_deleting: [409, 'The conversation is being deleted. Repeat the DELETE if that one failed.'],
  upload_not_ready: [409, 'The upload is not ready, or has failed.'],
  upload_sent: [409, 'The upload was to be deleted only as a draft, and a turn has attached it.'],
  file_too_large: [413, 'The file is past a limit on bytes, pages, pixels, nesting or unzipped size.'],
  request_too_large: [413, 'The request body is past its limit. Upload large files first.'],
  too_many_files: [413, 'The message, the conversation or the library is past its limit on files.'],
  library_full: [413, 'The library is past its limit on pages, or the user past the limit on libraries.'],
  empty_file: [415, 'The file holds nothing.'],
  unsupported_format: [415, 'Dogear does not read this type. The message says what to save it as.'],
  password_protected: [415, 'The file needs a password to open.'],
  broken_file: [415, 'The file is damaged, or its parser hung or died on it.'],
  upload_incomplete: [415, 'The bytes never arrived, or could not be processed in three attempts.'],
  daily_limit: [
    429,
    "The user's daily spend, upload volume or number of exports is used up. The message gives the reset time.",
  ],
  too_many_requests: [429, "All users together have passed the API's request rate."],
  model_busy: [429, 'The provider kept throttling for a minute. Try again shortly.'],
  internal: [500, 'An unexpected fault. The log has its type and stack.'],
  model_failed: [502, 'The model refused the request, failed, or ended its reply early.'],
  tools_failed: [502, "The application's tools could not be loaded. The next request tries again."],
  out_of_time: [504, "The turn reached the Lambda's deadline. What was written is kept."],
} as const;

export type ErrorCode = keyof typeof ERRORS;

export interface Failure {
  code: ErrorCode;
  message: string;
}

/** Ids, counts and codes only: never a file name, or text from a document or a message. */
export type LogFields = Record<string, string | number | boolean | undefined>;

/** An error whose message is written for the user. It may hold their text, so it is never logged. */
export class DogearError extends Error {
  override readonly name = 'DogearError';
  readonly code: ErrorCode;
  /** What the log gets in place of the message. */
  readonly logFields?: LogFields;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { logFields?: LogFields }) {
    super(message, options);
    this.code = code;
    this.logFields = options?.logFields;
  }
}

/** What the user is told of any error. */
export function failureOf(error: unknown): Failure {
  return error instanceof DogearError
    ? { code: error.code, message: error.message }
    : { code: 'internal', message: 'Something went wrong on our side. Try again.' };
}
