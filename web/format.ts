const formatter = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat('en', options).format;

export const formatCount = formatter({ maximumFractionDigits: 2 });
export const formatCompact = formatter({ notation: 'compact', maximumSignificantDigits: 3 });

const formatPercent = formatter({ style: 'percent', signDisplay: 'negative' });

/** Nearly all is never rounded up to all, so a digest does not claim to be free, nor an upload to have ended. */
export const formatShare = (share: number) => formatPercent(share < 1 ? Math.min(share, 0.99) : share);

/** As the dashboards reckon it. It is negative where more was used than resending would have. */
export const formatSaving = (used: number, ifResent?: number) => (ifResent ? formatShare(1 - used / ifResent) : '–');

/** A turn can cost a fraction of a cent, so small amounts keep two significant digits. */
export const formatUsd = formatter({
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
  minimumSignificantDigits: 2,
  roundingPriority: 'morePrecision',
});

export const formatDuration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${formatCompact(ms / 1000)} s`);

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${bytes && Math.max(1, Math.round(bytes / 1e3))} kB`;
  return bytes < 999.5e6 ? `${formatCompact(bytes / 1e6)} MB` : `${formatCompact(bytes / 1e9)} GB`;
}

const dateFormat = new Intl.DateTimeFormat('en', {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
});

export const formatDate = (iso: string) => dateFormat.format(new Date(iso));

export const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
