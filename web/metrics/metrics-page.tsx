import './metrics.css';
import { useState } from 'react';
import useSWR from 'swr';
import { DASHBOARDS } from '../../shared/ledger/dashboards.ts';
import { loadMetrics } from '../api/local.ts';
import { metricsLink } from '../route.ts';
import { Choice } from '../ui/choice.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { TopBar } from '../ui/top-bar.tsx';
import { DashboardView } from './dashboard-view.tsx';
import { periodsOf } from './evaluate.ts';

const MINUTE = 60_000;
const REFRESH_MS = 10_000;

/** The length of a period, and how many there are. */
const RANGES = { Hour: [2 * MINUTE, 30], Day: [60 * MINUTE, 24], Week: [360 * MINUTE, 28] } as const;
type Range = keyof typeof RANGES;

export function MetricsPage({ name }: { name?: string }) {
  const [range, setRange] = useState<Range>('Hour');
  const request = useSWR('metrics', async () => ({ records: await loadMetrics(), now: Date.now() }), {
    refreshInterval: REFRESH_MS,
  });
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
        {({ records, now }) =>
          dashboard && (
            <DashboardView
              key={dashboard.name}
              dashboard={dashboard}
              periods={periodsOf(records, now, periodMs, count)}
            />
          )
        }
      </Loaded>
    </main>
  );
}
