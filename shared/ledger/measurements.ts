import type { Measurement } from './emf.ts';
import type { CallRecord, Ledger, LedgerEvent } from './records.ts';

/** The ledger's records as metrics, so that the two cannot disagree. */
export function measurementsOf({ calls, events }: Ledger): Measurement[] {
  return [...calls.flatMap(measureCall), ...events.map(measureEvent)];
}

function measureCall(call: CallRecord): Measurement[] {
  const billed = { values: { ModelCalls: 1, ModelCostUsd: call.costUsd }, by: { Purpose: call.purpose } };
  if (call.purpose !== 'chat') return [billed];
  const values = {
    UncachedInputTokens: call.inputTokens,
    CacheReadTokens: call.cacheReadTokens,
    CacheWriteTokens: call.cacheWriteTokens,
    OutputTokens: call.outputTokens,
  };
  return [billed, { values }];
}

function measureEvent(event: LedgerEvent): Measurement {
  switch (event.kind) {
    case 'document_rehydrated':
      return { values: { DocumentRehydrated: event.documents } };
    case 'document_stripped':
      return { values: { DocumentStripped: event.documents } };
    case 'document_offload':
      return { values: { DocumentOffloaded: 1 }, by: { Reason: event.reason } };
    case 'document_read':
      return {
        values: {
          DocumentRead: 1,
          DocumentReadPages: event.pages,
          DocumentReadErrors: Number(event.status === 'error'),
        },
      };
    case 'tool_call':
      return { values: { ToolCalls: 1, ToolErrors: Number(event.status === 'error') } };
    case 'images_stripped':
      return { values: { ImagesStripped: event.images } };
    case 'compaction':
      return { values: { Compactions: 1 }, by: { Method: event.method } };
    default:
      return { values: { [COUNTED[event.kind]]: 1 } };
  }
}

const COUNTED = {
  document_reupload: 'Reuploads',
  message_capped: 'MessageCapped',
  compaction_failed: 'CompactionFailed',
  summary_rebuilt: 'SummariesRebuilt',
  breaker_open: 'BreakerOpen',
  recovery_note: 'RecoveryNotes',
  notes_captured: 'NotesCaptured',
  notes_failed: 'NotesFailed',
  request_refused: 'RequestRefused',
  regenerate: 'Regenerates',
} as const satisfies Partial<Record<LedgerEvent['kind'], keyof Measurement['values']>>;
