export interface Span {
  started: number;
  ended: number;
}

/** A request to AWS, until its answer began. `service` is the name under which it was signed. */
export interface Call extends Span {
  service: string;
}

/** Milliseconds on a clock that all the processes of a machine share. */
export const clock = (): number => Number(process.hrtime.bigint()) / 1e6;

/** The length of the longest chain of calls of which each began after the one before it had ended. */
export function roundTrips(calls: readonly Span[]): number {
  let [length, end] = [0, -Infinity];
  for (const { started, ended } of calls.toSorted((a, b) => a.ended - b.ended)) {
    if (started >= end) [length, end] = [length + 1, ended];
  }
  return length;
}
