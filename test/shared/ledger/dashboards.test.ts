import { expect, it } from 'vitest';
import { DIMENSIONS, METRICS } from '../../../shared/ledger/catalogue.ts';
import { DASHBOARDS } from '../../../shared/ledger/dashboards.ts';

const stacks = DASHBOARDS.flatMap(({ sections }) => sections.flatMap(({ charts }) => charts))
  .filter(({ kind }) => kind === 'stacked')
  .map(({ series }): any[] => Object.values(series));

it.each(Object.entries(DIMENSIONS))(
  'a chart that is split by %s has all its values, and so adds up',
  (name, values) => {
    const split = stacks.filter(([{ metric, only }]) => only && METRICS[metric].by === name);
    expect(split.length).toBeGreaterThan(0);
    for (const series of split) expect(series.map(({ only }) => only).sort()).toEqual([...values].sort());
  },
);
