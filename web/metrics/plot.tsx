import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import type { Chart } from '../../shared/ledger/dashboards.ts';
import { seriesColor } from '../ui/legend.tsx';
import { evaluate, type Period } from './evaluate.ts';

const DAY_MS = 86_400_000;
const timeOfDay = new Intl.DateTimeFormat('en', { timeStyle: 'short' });
const timeOfWeek = new Intl.DateTimeFormat('en', { weekday: 'short', hour: 'numeric' });

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } };
const TOOLTIP = { background: 'var(--surface)', borderColor: 'var(--line)', borderRadius: 8, fontSize: 13 };

interface Props {
  chart: Chart;
  periods: Period[];
  format(value: number): string;
}

export function Plot({ chart: { title, kind, unit, series }, periods, format }: Props) {
  const formulas = Object.entries(series);
  const clock = Date.now() - (periods[0]?.start ?? 0) > DAY_MS ? timeOfWeek : timeOfDay;
  const rows = periods.map(({ start, records }) => ({
    time: clock.format(start),
    values: formulas.map(([, formula]) => evaluate(formula, records)),
  }));
  if (!rows.some(({ values }) => values.some(Boolean))) return <p className="plot placeholder">None in this time</p>;

  const isWhole = unit === 'count' && rows.every(({ values }) => values.every((value = 0) => Number.isInteger(value)));
  return (
    <ComposedChart responsive className="plot" data={rows} aria-label={title}>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis {...AXIS} dataKey="time" minTickGap={40} />
      <YAxis {...AXIS} width="auto" tickFormatter={format} allowDecimals={!isWhole} />
      <Tooltip contentStyle={TOOLTIP} cursor={{ stroke: 'var(--line)' }} formatter={(value) => format(Number(value))} />
      {formulas.map(([name], index) => {
        const shared = { name, dataKey: `values.${index}`, fill: seriesColor(index), isAnimationActive: false };
        return kind === 'stacked' ? (
          <Bar key={name} {...shared} stackId="all" />
        ) : (
          <Line key={name} {...shared} stroke={seriesColor(index)} strokeWidth={2} connectNulls dot={{ r: 1.5 }} />
        );
      })}
    </ComposedChart>
  );
}
