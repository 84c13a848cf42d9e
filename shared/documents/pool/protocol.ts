import type { Failure } from '../../errors.ts';

export type JobTable = Record<string, (...args: never[]) => Promise<unknown>>;

export interface Request {
  job: string;
  args: unknown[];
  /** The first argument is left out of `args`: it is the file that last came in pieces. */
  usesHeldFile?: boolean;
}

/** A part of the file that the next request is about. */
export interface Piece {
  bytes: Uint8Array;
  offset: number;
  fileLength: number;
}

/** `refusal` is a `DogearError`. `fault` is any other error, of which only the type travels: its message may quote the file. */
export type Outcome = { value: unknown } | { refusal: Failure } | { fault: string };

/** A child sends one reply when it has started, and then one for each request. */
export type Reply = Outcome & { memoryBytes: number };

/** The pool was closed or its process told to end, as at a restart. The job itself may be sound. */
export class ParserStopped extends Error {
  override readonly name = 'ParserStopped';
}
