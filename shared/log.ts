import { DogearError, type LogFields } from './errors.ts';

/** Takes one line of JSON. On Lambda it is standard output. */
export type LineWriter = (line: string) => void;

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

/** An error of the AWS SDK, or of Node's own I/O. */
interface ServiceError {
  $metadata?: { httpStatusCode?: number; requestId?: string };
  code?: unknown;
}

/** Libraries and services quote their input in error messages, so only types, codes, ids and frames are kept. */
function withoutMessage(error: unknown): LogFields {
  if (!(error instanceof Error)) return { error: typeof error };
  const afterMessage = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  const { $metadata: answer, code } = (error.cause instanceof Error ? error.cause : error) as ServiceError;
  return {
    error: error instanceof DogearError ? error.code : error.name,
    cause: error.cause instanceof Error ? error.cause.name : undefined,
    systemCode: typeof code === 'string' && /^E[A-Z_]+$/.test(code) ? code : undefined,
    status: answer?.httpStatusCode,
    requestId: answer?.requestId,
    ...(error instanceof DogearError && error.logFields),
    stack: afterMessage.match(/^ {4}at .*/gm)?.join('\n'),
  };
}
