/** The application clock: the wall clock, plus whatever has been skipped. */
export function createClock() {
  let skippedMs = 0;
  return {
    now: (): number => Date.now() + skippedMs,
    advanceClock(seconds: number): void {
      skippedMs += seconds * 1000;
    },
  };
}
