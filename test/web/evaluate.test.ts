import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, periodsOf } from '../../web/metrics/evaluate.ts';

const record = (values: object, Timestamp = 0) => ({ _aws: { Timestamp }, ...values });
const sum = (metric: any, only?: any) => ({ metric, statistic: 'Sum', only }) as const;
const RECORDS = [
  record({ Turns: 1, Outcome: 'complete', TurnMs: 900, TurnCostUsd: 4 }),
  record({ Turns: 1, Outcome: 'complete', TurnMs: 80, TurnCostUsd: 2 }),
  record({ Turns: 1, Outcome: 'failed', TurnMs: 100 }),
  record({ UploadsReady: 1 }),
];

test.for([
  ['a sum', sum('Turns'), 3],
  ['a sum over one value of a dimension', sum('Turns', 'failed'), 1],
  ['a sum of nothing', sum('OcrPages'), 0],
  ['a median', { metric: 'TurnMs', statistic: 'p50' }, 100],
  ['a 95th percentile', { metric: 'TurnMs', statistic: 'p95' }, 900],
  ['a median of nothing', { metric: 'UploadMs', statistic: 'p50' }, undefined],
  ['a quotient', { operator: '/', operands: [sum('TurnCostUsd'), sum('Turns')] }, 2],
  ['a difference', { operator: '-', operands: [sum('TurnCostUsd'), sum('Turns'), sum('UploadsReady')] }, 2],
  ['a division by 0', { operator: '/', operands: [sum('Turns'), sum('OcrPages')] }, undefined],
] as any[])('%s has the value that the dashboards define', ([, formula, value]) => {
  expect(evaluate(formula, RECORDS)).toBe(value);
});

test('each record of the time range falls into the one period that holds its time', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(200)), (times) => {
      const periods = periodsOf(
        times.map((time) => record({}, time)),
        155,
        10,
        6,
      );
      expect(periods.map(({ start }) => start)).toEqual([100, 110, 120, 130, 140, 150]);
      for (const { start, records } of periods) {
        expect(records.map(({ _aws }) => _aws.Timestamp)).toEqual(times.filter((at) => at >= start && at < start + 10));
      }
    }),
  );
});
