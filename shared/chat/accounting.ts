// What the ledger and the metrics say of a turn.
import { resendCostOf } from '../context/resend.ts';
import {
  blocksOf,
  type LastCall,
  type ToolResult,
  type ToolUse,
  type TurnWithLedger,
  uploadIdsIn,
} from '../conversation/turn.ts';
import type { Measurement } from '../ledger/emf.ts';
import { measurementsOf } from '../ledger/measurements.ts';
import type { LedgerEvent, TurnLedger } from '../ledger/records.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { sumOf } from '../numbers.ts';
import { isLibraryFile } from '../store/keys.ts';

const REWRITES = ['document_offload', 'images_stripped', 'compaction', 'summary_rebuilt', 'request_refused'];

const costOfTurn = ({ calls }: TurnLedger) => sumOf(calls, (call) => call.costUsd);

export function eventOfCall({ name }: ToolUse, { status, read }: ToolResult, tokens: number): LedgerEvent {
  if (!read) return { kind: 'tool_call', tool: name, status, tokens };
  const pages = sumOf(Object.values(read.pages), (numbers) => numbers.length);
  return { kind: 'document_read', mode: read.mode, status, pages, tokens };
}

/** The ledger with what can only be said of a whole turn. `hasShrunk` is whether the turn shrank earlier results. */
export function closedLedger(
  { ledger, lastCall }: TurnWithLedger,
  { previousCall, hasShrunk, profile }: { previousCall?: LastCall; hasShrunk: boolean; profile: ModelProfile },
): TurnLedger {
  const wasWarm = ledger.cache === 'warm';
  const wasRewritten = wasWarm && (hasShrunk || ledger.events.some(({ kind }) => REWRITES.includes(kind)));
  const answer = ledger.calls.findLast((call) => call.purpose === 'chat');
  const tokens = answer && lastCall?.resendTokens;
  const cached = wasWarm ? (previousCall?.resendTokens ?? previousCall?.reportedTokens ?? 0) : 0;
  return {
    ...ledger,
    cache: wasRewritten ? 'rewritten' : ledger.cache,
    resendCostUsd: tokens ? resendCostOf(tokens, cached, answer.outputTokens, profile) : costOfTurn(ledger),
  };
}

export function measureTurn(
  { ledger, status, failure, messages }: TurnWithLedger,
  receivedAt: number,
  now: number,
): Measurement[] {
  const firstCall = ledger.calls.find((call) => call.purpose === 'chat');
  const fromLibraries = blocksOf(messages).filter(
    (block) =>
      (block.kind === 'excerpts' || block.kind === 'toolResult') &&
      uploadIdsIn([{ role: 'user', blocks: [block] }]).some(isLibraryFile),
  );
  const values = {
    ...(fromLibraries.length > 0 && { LibraryReads: fromLibraries.length }),
    TurnCostUsd: costOfTurn(ledger),
    TurnResendCostUsd: ledger.resendCostUsd ?? 0,
    TurnMs: now - receivedAt,
    ...(firstCall && { TurnOverheadMs: firstCall.at - receivedAt }),
    ...(failure?.code === 'model_busy' && { ModelThrottled: 1 }),
    ...(failure?.code === 'daily_limit' && { DailyLimitReached: 1 }),
    ...(failure?.code === 'internal' && { ServerErrors: 1 }),
  };
  return [
    { values },
    { values: { Turns: 1 }, by: { Outcome: status === 'complete' || status === 'stopped' ? status : 'failed' } },
    { values: { TurnsByCache: 1 }, by: { Cache: ledger.cache ?? 'first_turn' } },
    ...measurementsOf(ledger),
  ];
}
