import { resendCostOf } from '../context/resend.ts';
import type { Measurement } from '../ledger/emf.ts';
import { measurementsOf } from '../ledger/measurements.ts';
import { sumOf } from '../numbers.ts';
import type { LastCall } from '../store/turn.ts';
import type { ActiveTurn, Ending } from './types.ts';

const REWRITES = ['document_offload', 'images_stripped', 'compaction', 'request_refused'];

const costOfTurn = ({ turn }: ActiveTurn) => sumOf(turn.ledger.calls, (call) => call.costUsd);

/** Adds what can only be said of a whole turn. */
export function closeLedger(active: ActiveTurn, previousCall: LastCall | undefined): void {
  const { services, past, turn } = active;
  const { ledger } = turn;
  const wasWarm = ledger.cache === 'warm';
  const shrank = turn.checkpoint.shrunkBefore !== past.at(-1)?.checkpoint.shrunkBefore;
  if (wasWarm && (shrank || ledger.events.some(({ kind }) => REWRITES.includes(kind)))) ledger.cache = 'rewritten';

  const answer = ledger.calls.findLast((call) => call.purpose === 'chat');
  const tokens = answer && turn.lastCall?.resendTokens;
  const isCached = wasWarm && services.chatProfile.caching === 'everywhere';
  const cached = isCached ? (previousCall?.resendTokens ?? previousCall?.reportedTokens ?? 0) : 0;
  ledger.resendCostUsd = tokens
    ? resendCostOf(tokens, cached, answer.outputTokens, services.chatProfile)
    : costOfTurn(active);
}

export function measureTurn(active: ActiveTurn, ending: Ending, receivedAt: number): Measurement[] {
  const { ledger } = active.turn;
  const firstCall = ledger.calls.find((call) => call.purpose === 'chat');
  const code = ending.status === 'failed' ? ending.failure.code : undefined;
  const values = {
    TurnCostUsd: costOfTurn(active),
    TurnResendCostUsd: ledger.resendCostUsd ?? 0,
    TurnMs: active.services.now() - receivedAt,
    ...(firstCall && { TurnOverheadMs: firstCall.at - receivedAt }),
    ...(code === 'model_busy' && { ModelThrottled: 1 }),
    ...(code === 'daily_limit' && { DailyLimitReached: 1 }),
    ...(code === 'internal' && { ServerErrors: 1 }),
  };
  return [
    { values },
    { values: { Turns: 1 }, by: { Outcome: ending.status } },
    { values: { TurnsByCache: 1 }, by: { Cache: ledger.cache ?? 'first_turn' } },
    ...measurementsOf(ledger),
  ];
}
