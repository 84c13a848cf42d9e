// What CloudWatch does with the dashboards' formulas, done here over the EMF records themselves.
import { METRICS } from '../../shared/ledger/catalogue.ts';
import type { Formula, Measure, Operation, Statistic } from '../../shared/ledger/dashboards.ts';
import { range, sumOf } from '../../shared/numbers.ts';

export type MetricRecord = { _aws: { Timestamp: number } } & Record<string, unknown>;

export interface Period {
  start: number;
  records: MetricRecord[];
}

const percentile = (share: number) => (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

const STATISTICS: Record<Statistic, (values: number[]) => number | undefined> = {
  Sum: (values) => sumOf(values, (value) => value),
  p50: percentile(0.5),
  p95: percentile(0.95),
};

const OPERATORS: Record<Operation['operator'], (left: number, right: number) => number | undefined> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '/': (left, right) => (right === 0 ? undefined : left / right),
};

function measure({ metric, statistic, only }: Measure, records: readonly MetricRecord[]): number | undefined {
  const { by = '' } = METRICS[metric];
  const values = records.filter((record) => !only || record[by] === only).map((record) => record[metric]);
  return STATISTICS[statistic](values.filter((value) => typeof value === 'number'));
}

export function evaluate(formula: Formula, records: readonly MetricRecord[]): number | undefined {
  if ('metric' in formula) return measure(formula, records);
  return formula.operands
    .map((operand) => evaluate(operand, records))
    .reduce((left, right) =>
      left === undefined || right === undefined ? undefined : OPERATORS[formula.operator](left, right),
    );
}

/** The last `count` periods, of which the newest holds `now`. */
export function periodsOf(records: readonly MetricRecord[], now: number, periodMs: number, count: number): Period[] {
  const first = Math.floor(now / periodMs) - count + 1;
  const periods = range(first, first + count - 1).map((index): Period => ({ start: index * periodMs, records: [] }));
  for (const record of records) periods[Math.floor(record._aws.Timestamp / periodMs) - first]?.records.push(record);
  return periods;
}
