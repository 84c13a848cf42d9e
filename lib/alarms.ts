import { Duration, Stack } from 'aws-cdk-lib';
import { Alarm, type IMetric, MathExpression, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { MetricName } from '../shared/ledger/catalogue.ts';
import type { Measure } from '../shared/ledger/dashboards.ts';
import type { Api } from './api.ts';
import type { Ingest } from './ingest.ts';
import { metricOf } from './metrics.ts';

export interface AlarmsProps {
  deployment: string;
  api: Api;
  ingest: Ingest;
  hourlySpendUsd: number;
}

/** An alarm rings when its metric reaches the threshold in one period: five minutes, unless it has another. */
type Rule = [metric: IMetric, threshold: number, meaning: string];

/** Lambda dates an error by the start of its invocation, so a period no longer than the timeout would miss timeouts. */
const CRASH_PERIOD = Duration.minutes(15);

function rulesFor({
  deployment,
  api,
  ingest: { complete, enrich, cleanup },
  hourlySpendUsd,
}: AlarmsProps): Record<string, Rule> {
  const sum = (metric: MetricName, options: { only?: Measure['only']; period?: Duration } = {}) =>
    metricOf(deployment, { metric, statistic: 'Sum', only: options.only }, { label: metric, period: options.period });
  const hourly = { period: Duration.hours(1) };
  const total = (metrics: IMetric[], period?: Duration) =>
    new MathExpression({
      expression: metrics.map((_, index) => `FILL(m${index}, 0)`).join(' + '),
      usingMetrics: Object.fromEntries(metrics.map((metric, index) => [`m${index}`, metric])),
      period,
    });
  const functions = [api.function, complete.function, enrich.function];
  const crashes = functions.map((each) => each.metricErrors({ period: CRASH_PERIOD }));
  const deadLetters = [complete, enrich, cleanup].map((step) =>
    step.deadLetters.metricApproximateNumberOfMessagesVisible(),
  );

  return {
    ApiErrors: [api.restApi.metricServerError(), 5, 'The API is answering with 5xx.'],
    ServerErrors: [sum('ServerErrors'), 3, 'Requests or turns are meeting unexpected faults.'],
    TurnsFailing: [sum('Turns', { only: 'failed' }), 5, 'Turns are ending in an error.'],
    ModelThrottled: [sum('ModelThrottled'), 3, 'Turns are failing because Bedrock keeps throttling.'],
    RequestsRefused: [sum('RequestRefused', hourly), 5, 'Bedrock is refusing requests as invalid or too long.'],
    FunctionsCrashing: [total(crashes, CRASH_PERIOD), 1, 'A Lambda crashed or timed out.'],
    FunctionsThrottled: [total(functions.map((each) => each.metricThrottles())), 1, 'Lambda is out of concurrency.'],
    DocumentsLost: [sum('DocumentStripped'), 1, 'The model was shown a placeholder in place of a document.'],
    UploadsFailing: [sum('UploadsFailed'), 1, 'An upload failed for a cause on our side.'],
    UploadsWaiting: [complete.queue.metricApproximateAgeOfOldestMessage(), 900, 'An upload has waited 15 minutes.'],
    DeletionsWaiting: [
      cleanup.queue.metricApproximateAgeOfOldestMessage(),
      3600,
      'A deletion is an hour old, and not finished.',
    ],
    DeadLetters: [total(deadLetters), 1, "An upload's or a deletion's event was given up on."],
    OcrFailing: [sum('OcrFailed', hourly), 5, 'Scanned pages are being left without text.'],
    AbstractsFailing: [sum('AbstractsFailed', hourly), 5, 'Digests are being left without an abstract.'],
    EmbeddingsRefused: [sum('EmbeddingsRefused', hourly), 1, 'Search is going by words alone.'],
    SummariesFailing: [sum('CompactionFailed', hourly), 3, 'Compaction is going without summaries.'],
    NotesFailing: [sum('NotesFailed', hourly), 5, 'Notes are not being captured.'],
    HighSpend: [sum('ModelCostUsd', hourly), hourlySpendUsd, "An hour's model calls cost more than expected."],
  };
}

export class Alarms extends Construct {
  readonly topic: Topic;
  readonly alarms: Alarm[];

  constructor(scope: Construct, id: string, props: AlarmsProps) {
    super(scope, id);
    this.topic = new Topic(this, 'Topic', { enforceSSL: true });
    // The statement on TLS replaces the topic's default policy, which is what would have let CloudWatch publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );

    this.alarms = Object.entries(rulesFor(props)).map(([name, [metric, threshold, meaning]]) => {
      const alarm = new Alarm(this, name, {
        alarmName: `${props.deployment}-${name}`,
        alarmDescription: `${meaning} See ${name} in Dogear's docs/runbook.md.`,
        metric,
        threshold,
        // FILL puts a zero where data is late. An alarm on the latest period alone could see nothing but those zeros.
        evaluationPeriods: metric instanceof MathExpression ? 2 : 1,
        datapointsToAlarm: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
      });
      alarm.addAlarmAction(new SnsAction(this.topic));
      return alarm;
    });
  }
}
