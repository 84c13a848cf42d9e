import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { DIMENSIONS, METRICS, type MetricName, NAMESPACE } from '../../shared/ledger/catalogue.ts';
import { flatten } from './flatten.ts';
import { propertiesOf, removeAppFolders, synthesize } from './synthesize.ts';

afterAll(removeAppFolders);

const template = synthesize();
const alarms = propertiesOf(template, 'CloudWatch::Alarm');
const dashboards = propertiesOf(template, 'CloudWatch::Dashboard').map(({ DashboardName, DashboardBody }) => ({
  name: DashboardName,
  charts: JSON.parse(flatten(DashboardBody)).widgets.flatMap(({ properties }: any) =>
    properties.metrics ? properties : [],
  ),
}));

/** Each row is `[namespace, name, dimension, value, …, options]`, or `[options]` for an expression. */
const charted: string[][] = dashboards
  .flatMap(({ charts }) => charts.flatMap((chart: any) => chart.metrics))
  .filter((row) => row.length > 1)
  .map((row) => row.slice(0, -1));

const alarmed: string[][] = alarms
  .flatMap(({ Metrics = [] }) => Metrics.flatMap(({ MetricStat }: any) => MetricStat?.Metric ?? []))
  .filter(({ Namespace }) => !Namespace.startsWith('AWS/'))
  .map(({ Namespace, MetricName, Dimensions }) => [Namespace, MetricName, ...Dimensions.flatMap(Object.values)]);

test('charts and alarms use only metrics of the catalogue, with the dimensions that they are emitted with', () => {
  expect(alarmed).not.toEqual([]);
  for (const [namespace, name, ...pairs] of [...charted, ...alarmed]) {
    const { by } = METRICS[name as MetricName];
    const whole = { Deployment: 'Team' };
    const emitted = [whole, ...(by ? DIMENSIONS[by].map((value) => ({ ...whole, [by]: value })) : [])];
    const dimensions = Object.fromEntries(pairs.flatMap((key, index) => (index % 2 ? [] : [[key, pairs[index + 1]]])));
    expect(namespace).toBe(NAMESPACE);
    expect(emitted, name).toContainEqual(dimensions);
  }
});

test('every metric of the catalogue is on some chart', () => {
  expect(new Set(charted.map(([, name]) => name))).toEqual(new Set(Object.keys(METRICS)));
});

test('the overview comes first, and shows the saving as a percentage of the cost of resending', () => {
  const { name, charts } = dashboards[0]!;
  expect(name).toBe('Team-us-east-1-Overview');
  expect(charts.flatMap((chart: any) => chart.metrics)).toContainEqual([
    expect.objectContaining({
      label: 'Saved against resending',
      expression:
        '100 * ((FILL(sum_TurnResendCostUsd, 0) - FILL(sum_ModelCostUsd, 0)) / FILL(sum_TurnResendCostUsd, 0))',
    }),
  ]);
});

test('every alarm goes to a topic to which CloudWatch may publish', () => {
  const [topic] = Object.keys(template.findResources('AWS::SNS::Topic'));
  const [{ PolicyDocument }] = propertiesOf(template, 'SNS::TopicPolicy');
  expect(new Set(alarms.flatMap(({ AlarmActions }) => AlarmActions.map(flatten)))).toEqual(new Set([`<${topic}>`]));
  expect(PolicyDocument.Statement).toContainEqual(
    expect.objectContaining({
      Effect: 'Allow',
      Action: 'sns:Publish',
      Principal: { Service: 'cloudwatch.amazonaws.com' },
    }),
  );
});

test('the alarm on crashes looks back further than any Lambda runs, since an error is dated by its start', () => {
  const [{ Metrics }] = propertiesOf(template, 'CloudWatch::Alarm', 'FunctionsCrashing');
  const periods = Metrics.flatMap(({ MetricStat }: any) => MetricStat?.Period ?? []);
  const timeouts = propertiesOf(template, 'Lambda::Function', 'Offload').map(({ Timeout }) => Timeout);
  expect(periods).toHaveLength(timeouts.length);
  expect(Math.min(...periods)).toBeGreaterThan(Math.max(...timeouts));
});

test('the runbook has one line for each alarm, and none for any other', () => {
  const runbook = readFileSync(new URL('../../docs/runbook.md', import.meta.url), 'utf8');
  const lines = [...runbook.split('\n## ')[1].matchAll(/^\|`(\w+)`\|/gm)].map(([, name]) => `Team-${name}`);
  expect(lines).toEqual(alarms.map(({ AlarmName }) => AlarmName));
});

test('a saved query ranks conversations by cost, over the logs of all three Lambdas', () => {
  const [query] = propertiesOf(template, 'Logs::QueryDefinition', 'Costliestconversations');
  expect(query.QueryString).toMatch(/sum\(TurnCostUsd\) as usd.* by user, conversation\s+\| sort usd desc/);
  expect(query.LogGroupNames).toHaveLength(3);
});
