import { DogearError } from './errors.ts';

/** Takes one line of JSON. On Lambda it is standard output. */
export type LineWriter = (line: string) => void;

/** Ids, counts and codes only: never a file name, or text from a document or a message. */
export type LogFields = Record<string, string | number | boolean | undefined>;

export interface Log {
  info(event: string, fields?: LogFields): void;
  error(event: string, error: unknown, fields?: LogFields): void;
}

export function createLog(write: LineWriter): Log {
  const line = (level: string, event: string, fields: object) =>
    write(JSON.stringify({ level, time: new Date().toISOString(), event, ...fields }));
  return {
    info: (event, fields = {}) => line('INFO', event, fields),
    error: (event, error, fields) => line('ERROR', event, { ...fields, ...withoutMessage(error) }),
  };
}

/** Libraries and services quote their input in error messages, so only the type and the frames are kept. */
function withoutMessage(error: unknown): LogFields {
  if (!(error instanceof Error)) return { error: typeof error };
  const afterMessage = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  return {
    error: error instanceof DogearError ? error.code : error.name,
    cause: error.cause instanceof Error ? error.cause.name : undefined,
    stack: afterMessage.match(/^ {4}at .*/gm)?.join('\n'),
  };
}
