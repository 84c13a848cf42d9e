import './metrics.css';
import { useState } from 'react';
import useSWR from 'swr';
import { DASHBOARDS } from '../../shared/ledger/dashboards.ts';
import { messageOf } from '../api/failure.ts';
import { loadMetrics } from '../api/local.ts';
import { counted } from '../format.ts';
import { metricsLink } from '../route.ts';
import { Choice } from '../ui/choice.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Problem } from '../ui/problem.tsx';
import { TopBar } from '../ui/top-bar.tsx';
import { DashboardView } from './dashboard-view.tsx';
import { periodsOf } from './evaluate.ts';

const MINUTE = 60_000;
const REFRESH_MS = 10_000;

/** The length of a period, and how many there are. */
const RANGES = { Hour: [2 * MINUTE, 30], Day: [60 * MINUTE, 24], Week: [360 * MINUTE, 28] } as const;
type Range = keyof typeof RANGES;

const formatTime = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' }).format;

async function load() {
  const { records, hasOlder } = await loadMetrics();
  const loadedAt = Date.now();
  return {
    records,
    loadedAt,
    // The server's clock can be ahead of the browser's, and its newest records must not fall off the charts.
    now: Math.max(loadedAt, records.at(-1)?._aws.Timestamp ?? 0),
    completeSince: hasOlder ? (records[0]?._aws.Timestamp ?? loadedAt) : 0,
  };
}

export function MetricsPage({ name }: { name?: string }) {
  const [range, setRange] = useState<Range>('Hour');
  const request = useSWR('metrics', load, { refreshInterval: REFRESH_MS, dedupingInterval: 0 });
  const dashboard = DASHBOARDS.find((each) => each.name === name) ?? DASHBOARDS[0];
  const [periodMs, count] = RANGES[range];
  return (
    <main className="metrics">
      <TopBar title="Metrics">
        <Choice label="Time range" options={Object.keys(RANGES) as Range[]} value={range} onChange={setRange} />
      </TopBar>
      <nav className="tabs" aria-label="Dashboards">
        {DASHBOARDS.map((each) => (
          <a key={each.name} href={metricsLink(each.name)} aria-current={each === dashboard && 'page'}>
            {each.name}
          </a>
        ))}
      </nav>
      <Loaded request={request}>
        {({ records, loadedAt, now, completeSince }) => {
          const periods = periodsOf(records, now, periodMs, count);
          return (
            <>
              {request.error && (
                <Problem onRetry={request.mutate}>
                  These figures are from {formatTime(loadedAt)}, and could not be refreshed. {messageOf(request.error)}
                </Problem>
              )}
              {completeSince > (periods[0]?.start ?? 0) && (
                <p className="notice" role="status">
                  These figures leave out all before {formatTime(completeSince)}, since only the newest{' '}
                  {counted(records.length, 'record')} of the log are read.
                </p>
              )}
              {dashboard && <DashboardView key={dashboard.name} dashboard={dashboard} periods={periods} />}
            </>
          );
        }}
      </Loaded>
    </main>
  );
}
