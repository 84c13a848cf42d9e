// What an operator sees, as data. CloudWatch's dashboards and the local page are both drawn from it.
import type { Dimension, DimensionValue, MetricName } from './catalogue.ts';

export type Statistic = 'Sum' | 'p50' | 'p95';

/** One metric over a period. In a period without data a `Sum` is 0, and the other statistics have no value. */
export interface Measure {
  metric: MetricName;
  statistic: Statistic;
  /** Counts only this value of the dimension that the metric is split by. */
  only?: DimensionValue<Dimension>;
}

/** Applied from left to right. A division by 0 has no value. */
export interface Operation {
  operator: '+' | '-' | '/';
  operands: Formula[];
}

export type Formula = Measure | Operation;

export interface Chart {
  title: string;
  /** `figures` are single numbers over the whole time range. */
  kind: 'figures' | 'lines' | 'stacked';
  /** A `share` is a fraction of 1, shown as a percentage. */
  unit: 'count' | 'usd' | 'share' | 'milliseconds' | 'tokens';
  /** By label. */
  series: Record<string, Formula>;
}

export interface Dashboard {
  name: string;
  sections: { question: string; charts: Chart[] }[];
}

const sum = (metric: MetricName, only?: Measure['only']): Measure => ({ metric, statistic: 'Sum', only });
const plus = (...operands: Formula[]): Operation => ({ operator: '+', operands });
const minus = (...operands: Formula[]): Operation => ({ operator: '-', operands });
const over = (...operands: Formula[]): Operation => ({ operator: '/', operands });
const perTurn = (metric: MetricName) => over(sum(metric), sum('Turns'));
const percentiles = (metric: MetricName): Chart['series'] => ({
  Median: { metric, statistic: 'p50' },
  '95th percentile': { metric, statistic: 'p95' },
});

const chart =
  (kind: Chart['kind']) =>
  (title: string, unit: Chart['unit'], series: Chart['series']): Chart => ({ title, kind, unit, series });
const figures = chart('figures');
const lines = chart('lines');
const stacked = chart('stacked');

/** Abstracts and notes are part of what offloading costs, so all the spend counts, as in a conversation's totals. */
const saved = minus(sum('TurnResendCostUsd'), sum('ModelCostUsd'));
const inputTokens = plus(sum('CacheReadTokens'), sum('CacheWriteTokens'), sum('UncachedInputTokens'));
const cacheHitRate = over(sum('CacheReadTokens'), inputTokens);

const overview: Dashboard = {
  name: 'Overview',
  sections: [
    {
      question: 'What does a turn cost, and what did offloading save?',
      charts: [
        figures('Model spend', 'usd', { 'A turn': perTurn('TurnCostUsd'), Spent: sum('ModelCostUsd'), Saved: saved }),
        figures('Efficiency', 'share', {
          'Saved against resending': over(saved, sum('TurnResendCostUsd')),
          'Input read from the cache': cacheHitRate,
        }),
        lines('Cost of a turn', 'usd', {
          'As billed': perTurn('TurnCostUsd'),
          'If documents were resent': perTurn('TurnResendCostUsd'),
        }),
      ],
    },
    {
      question: 'Is anything going wrong?',
      charts: [
        stacked('Turns', 'count', {
          Complete: sum('Turns', 'complete'),
          Stopped: sum('Turns', 'stopped'),
          Failed: sum('Turns', 'failed'),
        }),
        stacked('Documents restored', 'count', {
          'As digests': sum('DocumentRehydrated'),
          'Lost, as placeholders': sum('DocumentStripped'),
        }),
        stacked('Uploads', 'count', {
          Ready: sum('UploadsReady'),
          'Bad file': sum('UploadsRefused'),
          'Our fault': sum('UploadsFailed'),
        }),
      ],
    },
  ],
};

const compaction: Dashboard = {
  name: 'Compaction',
  sections: [
    {
      question: 'Where does the money go?',
      charts: [
        stacked('Spend by purpose', 'usd', {
          Chat: sum('ModelCostUsd', 'chat'),
          Abstracts: sum('ModelCostUsd', 'abstract'),
          Summaries: sum('ModelCostUsd', 'summary'),
          Notes: sum('ModelCostUsd', 'notes'),
          Embeddings: sum('ModelCostUsd', 'embedding'),
          Scans: sum('ModelCostUsd', 'scan'),
        }),
        lines('Spread of turn costs', 'usd', percentiles('TurnCostUsd')),
        lines('Calls of the chat model', 'count', { 'Per turn': over(sum('ModelCalls', 'chat'), sum('Turns')) }),
      ],
    },
    {
      question: 'Is the cache being hit, and why not?',
      charts: [
        lines('Cache hits', 'share', { 'Input read from the cache': cacheHitRate }),
        stacked('Turns by the state of the cache', 'count', {
          Warm: sum('TurnsByCache', 'warm'),
          'First turn': sum('TurnsByCache', 'first_turn'),
          'Idle too long': sum('TurnsByCache', 'idle'),
          'Model, tools or system prompt changed': sum('TurnsByCache', 'prompt_changed'),
          'History rewritten': sum('TurnsByCache', 'rewritten'),
          'A file deleted': sum('TurnsByCache', 'file_deleted'),
          'The model has no cache': sum('TurnsByCache', 'no_cache'),
        }),
        stacked("The chat model's tokens", 'tokens', {
          'Cache read': sum('CacheReadTokens'),
          'Cache write': sum('CacheWriteTokens'),
          Uncached: sum('UncachedInputTokens'),
          Output: sum('OutputTokens'),
        }),
      ],
    },
    {
      question: 'What leaves the prompt, and why?',
      charts: [
        stacked('Documents offloaded', 'count', {
          'Cold cache': sum('DocumentOffloaded', 'cold'),
          'Next turn': sum('DocumentOffloaded', 'next_turn'),
          'A limit': sum('DocumentOffloaded', 'limit'),
          Compaction: sum('DocumentOffloaded', 'compaction'),
        }),
        lines('Size of a digest', 'tokens', percentiles('DocumentDigestTokens')),
        lines('Images and long messages', 'count', {
          'Images stripped': sum('ImagesStripped'),
          'Messages capped': sum('MessageCapped'),
        }),
      ],
    },
    {
      question: 'Does the model go back to the documents?',
      charts: [
        lines('Reads', 'count', { Reads: sum('DocumentRead'), Errors: sum('DocumentReadErrors') }),
        lines('Libraries', 'count', {
          'Files added': sum('LibraryUploads'),
          'Excerpts and reads': sum('LibraryReads'),
        }),
        lines('Depth of reading', 'count', {
          'Reads per turn': perTurn('DocumentRead'),
          'Pages per read': over(sum('DocumentReadPages'), sum('DocumentRead')),
        }),
        lines("Calls of the application's tools", 'count', { Calls: sum('ToolCalls'), Errors: sum('ToolErrors') }),
      ],
    },
    {
      question: 'Do users upload again or regenerate?',
      charts: [
        lines('Second tries, against turns', 'share', {
          'Re-uploads': perTurn('Reuploads'),
          'Regenerates and edits': perTurn('Regenerates'),
        }),
        stacked('Feedback', 'count', { Up: sum('FeedbackUp'), Down: sum('FeedbackDown') }),
      ],
    },
  ],
};

const health: Dashboard = {
  name: 'Health',
  sections: [
    {
      question: 'Are turns quick and reliable?',
      charts: [
        lines('Until the first model call', 'milliseconds', percentiles('TurnOverheadMs')),
        lines('Until the end of the reply', 'milliseconds', percentiles('TurnMs')),
        lines('Faults and refusals', 'count', {
          'Server errors': sum('ServerErrors'),
          'Throttled by the provider': sum('ModelThrottled'),
          'Refused by the model': sum('RequestRefused'),
          'Daily limit reached': sum('DailyLimitReached'),
        }),
      ],
    },
    {
      question: 'Are uploads and OCR healthy?',
      charts: [
        lines('Time to process an upload', 'milliseconds', {
          ...percentiles('UploadMs'),
          'Parsing and digest, median': { metric: 'DocumentDigestMs', statistic: 'p50' },
        }),
        lines('Pages', 'count', {
          Uploaded: sum('UploadPages'),
          'Read by OCR': sum('OcrPages'),
          'Failed OCR batches': sum('OcrFailed'),
        }),
        lines('Digests', 'count', {
          Built: sum('DocumentDigestGenerated'),
          'Abstracts written': sum('AbstractsWritten'),
          'Abstracts failed': sum('AbstractsFailed'),
        }),
      ],
    },
    {
      question: 'Does search by meaning work?',
      charts: [
        lines('Passages', 'count', { Embedded: sum('PassagesEmbedded') }),
        lines('Left to words alone', 'count', {
          Uploads: sum('EmbeddingsIncomplete'),
          Searches: sum('QueriesNotEmbedded'),
          'Refused calls': sum('EmbeddingsRefused'),
        }),
      ],
    },
    {
      question: 'Are summaries and notes healthy?',
      charts: [
        stacked('Compactions', 'count', {
          'With a summary': sum('Compactions', 'summary'),
          Deterministic: sum('Compactions', 'deterministic'),
        }),
        lines('Failed summaries', 'count', { Failed: sum('CompactionFailed'), 'Breaker open': sum('BreakerOpen') }),
        lines('Notes', 'count', {
          Captured: sum('NotesCaptured'),
          Failed: sum('NotesFailed'),
          'Recovery notes': sum('RecoveryNotes'),
          'Summaries written anew': sum('SummariesRebuilt'),
        }),
      ],
    },
  ],
};

export const DASHBOARDS: readonly Dashboard[] = [overview, compaction, health];
