import type { Unit } from '../shared/documents/types.ts';
import { formatRanges } from '../shared/text/ranges.ts';

const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat('en', options).format;

export const formatCount = formatter({ maximumFractionDigits: 2 });
export const formatCompact = formatter({ notation: 'compact', maximumSignificantDigits: 3 });
export const formatShare = formatter({ style: 'percent' });

/** A turn can cost a fraction of a cent, so small amounts keep two significant digits. */
export const formatUsd = formatter({
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
  minimumSignificantDigits: 2,
  roundingPriority: 'morePrecision',
});

export const formatDuration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${formatCompact(ms / 1000)} s`);

export const formatBytes = (bytes: number) =>
  bytes < 999_500 ? `${Math.max(1, Math.round(bytes / 1e3))} kB` : `${formatCompact(bytes / 1e6)} MB`;

export const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** "p. 7", "pp. 12–14, 20" or "slides 2–3". */
export function formatPages(pages: readonly number[], unit: Unit = 'page'): string {
  const [one, many] = unit === 'page' ? ['p.', 'pp.'] : [unit, `${unit}s`];
  return `${pages.length === 1 ? one : many} ${formatRanges(pages).replaceAll('-', '–').replaceAll(',', ', ')}`;
}
