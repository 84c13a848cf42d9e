import { sumOf } from '../numbers.ts';
import type { CallRecord, LedgerEvent, ScanTotals, TurnLedger } from './records.ts';

export type Totals = ReturnType<typeof totalsOf>;

/** `uploadCalls` are the abstracts and the embeddings of passages, which belong to no turn. */
export function totalsOf(
  turns: readonly (TurnLedger & { feedback?: 1 | -1 })[],
  uploadCalls: readonly CallRecord[],
  { scanCalls = 0, scanInputTokens = 0, scanOutputTokens = 0, scanCostUsd = 0 }: ScanTotals = {},
) {
  const calls = [...turns.flatMap((turn) => turn.calls), ...uploadCalls];
  const events = turns.flatMap((turn) => turn.events);
  const countOf = (kind: LedgerEvent['kind']) => events.filter((event) => event.kind === kind).length;
  const contexts = calls.flatMap((call) => call.documents ?? []);
  return {
    turns: turns.length,
    calls: calls.length + scanCalls,
    inputTokens: sumOf(calls, (call) => call.inputTokens) + scanInputTokens,
    cacheReadTokens: sumOf(calls, (call) => call.cacheReadTokens),
    cacheWriteTokens: sumOf(calls, (call) => call.cacheWriteTokens),
    outputTokens: sumOf(calls, (call) => call.outputTokens) + scanOutputTokens,
    costUsd: sumOf(calls, (call) => call.costUsd) + scanCostUsd,
    resendCostUsd: sumOf(turns, (turn) => turn.resendCostUsd ?? 0),
    fullDocumentCalls: contexts.filter(({ whole }) => whole > 0).length,
    digestOnlyCalls: contexts.filter(({ whole, digests }) => whole === 0 && digests > 0).length,
    reads: countOf('document_read'),
    pagesRead: sumOf(events, (event) => (event.kind === 'document_read' ? event.pages : 0)),
    reuploads: countOf('document_reupload'),
    regenerates: countOf('regenerate'),
    feedback: {
      up: turns.filter((turn) => turn.feedback === 1).length,
      down: turns.filter((turn) => turn.feedback === -1).length,
    },
  };
}
