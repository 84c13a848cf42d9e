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
