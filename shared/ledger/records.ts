// What the ledger stores. Ids and numbers only: never a file name, or text from a document or a message.
import type { Format } from '../documents/types.ts';
import type { Usage } from '../model/usage.ts';
import type { DimensionValue } from './catalogue.ts';

export type Purpose = DimensionValue<'Purpose'>;
export type CacheState = DimensionValue<'Cache'>;
export type OffloadReason = DimensionValue<'Reason'>;

/** The documents in one request, by form. */
export interface DocumentContext {
  attached: number;
  whole: number;
  wholeTokens: number;
  digests: number;
  digestTokens: number;
  /** Excerpts and results of reads. */
  slices: number;
  sliceTokens: number;
  formats: Format[];
  /** The reads that this turn has made before the call. */
  reads: number;
}

export interface CallRecord extends Usage {
  purpose: Purpose;
  modelId: string;
  at: number;
  ms: number;
  costUsd: number;
  /** The model reported no usage, as when its reply broke off, so the tokens are our estimate. */
  estimated?: true;
  gapSeconds?: number;
  documents?: DocumentContext;
}

/** The scans that programs have asked for outside any turn. Only their sums are kept, since there may be any number. */
export interface ScanTotals {
  scanCalls?: number;
  scanInputTokens?: number;
  scanOutputTokens?: number;
  scanCostUsd?: number;
}

export type LedgerEvent =
  | { kind: 'document_rehydrated'; documents: number; digestTokens: number }
  | { kind: 'document_stripped'; documents: number }
  | { kind: 'document_offload'; uploadId: string; reason: OffloadReason; tokensBefore: number; tokensAfter: number }
  | { kind: 'document_read'; mode: string; status: 'success' | 'error'; pages: number; tokens: number }
  | { kind: 'tool_call'; tool: string; status: 'success' | 'error'; tokens: number }
  | { kind: 'document_reupload'; uploadId: string }
  | { kind: 'images_stripped'; images: number }
  | { kind: 'message_capped'; originalTokens: number; omittedBlocks: number }
  | { kind: 'compaction'; method: DimensionValue<'Method'>; turns: number; tokensBefore: number; tokensAfter: number }
  | { kind: 'compaction_failed'; failures: number }
  | { kind: 'summary_rebuilt' }
  | { kind: 'breaker_open'; retryAt: number }
  | { kind: 'recovery_note'; attachments: number }
  | { kind: 'notes_captured'; messages: number }
  | { kind: 'notes_failed' }
  | { kind: 'request_refused'; reason: 'overflow' | 'invalid' }
  | { kind: 'regenerate' };

export interface Ledger {
  calls: CallRecord[];
  events: LedgerEvent[];
}

export interface TurnLedger extends Ledger {
  cache?: CacheState;
  /** The estimated cost of the turn with every document resent natively. */
  resendCostUsd?: number;
}
