import type { Breaker } from '../store/head.ts';

const FAILURES_TO_OPEN = 3;
const RETRY_MS = 3_600_000;

/** When the next summary may be tried, if the breaker is open now. */
export function openUntil(breaker: Breaker | undefined, now: number): number | undefined {
  const retryAt = breaker && breaker.failures >= FAILURES_TO_OPEN ? breaker.lastFailureAt + RETRY_MS : 0;
  return retryAt > now ? retryAt : undefined;
}

export const afterFailure = (breaker: Breaker | undefined, now: number): Breaker => ({
  failures: (breaker?.failures ?? 0) + 1,
  lastFailureAt: now,
});
