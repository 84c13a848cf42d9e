import type { Chart } from '../../shared/ledger/dashboards.ts';
import { formatCompact, formatCount, formatDuration, formatShare, formatUsd } from '../format.ts';
import { Figures } from '../ui/figures.tsx';
import { Legend, seriesColor } from '../ui/legend.tsx';
import { evaluate, type Period } from './evaluate.ts';
import { Plot } from './plot.tsx';

const FORMATS: Record<Chart['unit'], (value: number) => string> = {
  count: formatCount,
  tokens: formatCompact,
  usd: formatUsd,
  share: formatShare,
  milliseconds: formatDuration,
};

/** A chart, with each series' value over the whole time range. */
export function ChartCard({ chart, periods }: { chart: Chart; periods: Period[] }) {
  const format = FORMATS[chart.unit];
  const records = periods.flatMap((period) => period.records);
  const overall = Object.entries(chart.series).map(([label, formula], index) => {
    const value = evaluate(formula, records);
    return { label, color: seriesColor(index), value: value === undefined ? '–' : format(value) };
  });
  return (
    <figure className="card">
      <figcaption>{chart.title}</figcaption>
      {chart.kind === 'figures' ? (
        <Figures values={Object.fromEntries(overall.map(({ label, value }) => [label, value]))} />
      ) : (
        <>
          <Plot chart={chart} periods={periods} format={format} />
          <Legend entries={overall} />
        </>
      )}
    </figure>
  );
}
