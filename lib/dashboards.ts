import { Duration, Stack } from 'aws-cdk-lib';
import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IAlarm,
  type IWidget,
  SingleValueWidget,
  TextWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import { Construct } from 'constructs';
import { type Chart, DASHBOARDS } from '../shared/ledger/dashboards.ts';
import { metricOf } from './metrics.ts';

const GRID_WIDTH = 24;
const CHART_HEIGHT = 6;

const UNITS: Record<Chart['unit'], string> = {
  count: 'count',
  usd: 'USD',
  share: '%',
  milliseconds: 'ms',
  tokens: 'tokens',
};

export class Dashboards extends Construct {
  readonly overviewUrl: string;

  constructor(scope: Construct, id: string, { deployment, alarms }: { deployment: string; alarms: IAlarm[] }) {
    super(scope, id);
    const { region } = Stack.of(this);
    // Dashboards belong to the account, not to a region.
    const nameOf = (name: string) => `${deployment}-${region}-${name}`;

    for (const { name, sections } of DASHBOARDS) {
      const dashboard = new Dashboard(this, name, { dashboardName: nameOf(name), defaultInterval: Duration.days(1) });
      for (const { question, charts } of sections) {
        dashboard.addWidgets(new TextWidget({ markdown: `## ${question}`, width: GRID_WIDTH, height: 1 }));
        dashboard.addWidgets(...charts.map((chart) => widgetOf(deployment, chart, GRID_WIDTH / charts.length)));
      }
      if (name === 'Overview') dashboard.addWidgets(new AlarmStatusWidget({ alarms, width: GRID_WIDTH, height: 4 }));
    }
    this.overviewUrl = `https://console.aws.amazon.com/cloudwatch/home?region=${region}#dashboards/dashboard/${nameOf('Overview')}`;
  }
}

function widgetOf(deployment: string, { title, kind, unit, series }: Chart, width: number): IWidget {
  const metrics = Object.entries(series).map(([label, formula]) =>
    metricOf(deployment, formula, { label, percent: unit === 'share' }),
  );
  const frame = { title: `${title} (${UNITS[unit]})`, width, height: CHART_HEIGHT };
  if (kind === 'figures') return new SingleValueWidget({ ...frame, metrics, setPeriodToTimeRange: true });
  const leftYAxis = { min: 0, showUnits: false };
  return new GraphWidget({ ...frame, left: metrics, leftYAxis, stacked: kind === 'stacked' });
}
