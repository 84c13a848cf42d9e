// Every metric, once. The emitter, the dashboards, the alarms and the manual all read this table.

export const NAMESPACE = 'Dogear/Compaction';

/** Every metric has this dimension, so that two stacks in one account stay apart. */
export const DEPLOYMENT_DIMENSION = 'Deployment';

/** A metric may also be split by one of these. Each has a few fixed values, and none is an id. */
export const DIMENSIONS = {
  Purpose: ['chat', 'abstract', 'summary', 'notes', 'embedding', 'scan'],
  Cache: ['warm', 'first_turn', 'idle', 'prompt_changed', 'file_deleted', 'no_cache', 'rewritten'],
  Reason: ['cold', 'next_turn', 'limit', 'compaction'],
  Outcome: ['complete', 'stopped', 'failed'],
  Method: ['summary', 'deterministic'],
} as const;

export type Dimension = keyof typeof DIMENSIONS;
export type DimensionValue<Name extends Dimension> = (typeof DIMENSIONS)[Name][number];

export interface MetricDefinition {
  unit: 'Count' | 'Milliseconds' | 'Bytes' | 'None';
  description: string;
  by?: Dimension;
}

const metric =
  (unit: MetricDefinition['unit']) =>
  (description: string, by?: Dimension): MetricDefinition => ({ unit, description, by });
const count = metric('Count');
const milliseconds = metric('Milliseconds');
const usd = metric('None');

export const METRICS = {
  Turns: count('Turns that ended.', 'Outcome'),
  TurnsByCache: count('Turns, by whether their first call could use the cache, and why not.', 'Cache'),
  TurnCostUsd: usd("A turn's model calls, in USD."),
  TurnResendCostUsd: usd('The estimated cost of the same turn with every document resent whole.'),
  TurnOverheadMs: milliseconds('From the request to the first model call.'),
  TurnMs: milliseconds('From the request to the end of the reply.'),
  ModelCalls: count('Calls that were billed.', 'Purpose'),
  ModelCostUsd: usd("One call's cost, in USD.", 'Purpose'),
  ModelThrottled: count('Turns that failed because the provider kept throttling.'),
  RequestRefused: count('Requests that the model refused as invalid or too long, and that were retried.'),
  UncachedInputTokens: count("The chat model's input that the cache did not touch."),
  CacheReadTokens: count("The chat model's input that was read from the cache."),
  CacheWriteTokens: count("The chat model's input that was written to the cache."),
  OutputTokens: count("The chat model's output."),
  DocumentRehydrated: count('Documents that a turn restored as digests.'),
  DocumentStripped: count('Documents that a turn showed as placeholders.'),
  DocumentOffloaded: count('Documents that changed from whole to digest.', 'Reason'),
  DocumentRead: count('Calls of document_read by the model.'),
  DocumentReadPages: count('Pages that document_read returned to the model.'),
  DocumentReadErrors: count('Calls of document_read that returned an error.'),
  ToolCalls: count("Calls of an application's tools that ran."),
  ToolErrors: count("Calls of an application's tools that failed."),
  ImagesStripped: count('Old images that were taken out of the prompt.'),
  MessageCapped: count('Messages that were shortened to MAX_MESSAGE_TOKENS.'),
  Compactions: count('Times that old turns were replaced by a summary.', 'Method'),
  CompactionFailed: count('Summaries that failed, were empty or were cut short.'),
  SummariesRebuilt: count('Summaries that were written anew after a deletion.'),
  BreakerOpen: count("Compactions while a conversation's summaries were paused after repeated failures."),
  RecoveryNotes: count('Messages that told the model what a compaction had removed.'),
  NotesCaptured: count('Times that the small model took notes on a conversation.'),
  NotesFailed: count('Times that taking notes failed.'),
  Reuploads: count('Attachments whose bytes an earlier turn had already attached.'),
  Regenerates: count('Turns that replaced an earlier one, by a regenerate or an edit.'),
  FeedbackUp: count('Replies rated 1.'),
  FeedbackDown: count('Replies rated -1.'),
  DailyLimitReached: count("Requests refused at a user's daily limit."),
  ServerErrors: count('Requests and turns that met an unexpected fault.'),
  UploadsReady: count('Uploads that became ready.'),
  LibraryUploads: count('Files that became ready in a library, copied ones too.'),
  LibraryReads: count("Excerpts and reads that drew on a library's file."),
  UploadsRefused: count('Uploads that failed for a cause in the file.'),
  UploadsFailed: count('Uploads that failed for a cause on our side.'),
  UploadMs: milliseconds("From the start of an upload's processing until it is ready."),
  UploadPages: count("A ready upload's pages."),
  DocumentDigestGenerated: count('Digests that were built.'),
  DocumentDigestTokens: count("A digest's size."),
  DocumentDigestMs: milliseconds('The time to build a digest, with the parsing before it.'),
  AbstractsWritten: count('Abstracts that the small model wrote.'),
  AbstractsFailed: count('Abstracts that failed, were empty or were cut short.'),
  PassagesEmbedded: count('Passages that were embedded for search by meaning.'),
  EmbeddingsIncomplete: count('Uploads of which some or all pages were left without vectors.'),
  EmbeddingsRefused: count(
    'Times that the embedding model refused a call. That process then leaves it alone for ten minutes.',
  ),
  QueriesNotEmbedded: count("Searches that went by words alone, since the query's vector failed or was late."),
  OcrPages: count('Pages that OCR went over.'),
  OcrFailed: count('Batches of pages on which OCR failed.'),
} satisfies Record<string, MetricDefinition>;

export type MetricName = keyof typeof METRICS;
