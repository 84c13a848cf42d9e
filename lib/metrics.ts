import type { Duration } from 'aws-cdk-lib';
import { type IMetric, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { DEPLOYMENT_DIMENSION, METRICS, NAMESPACE } from '../shared/ledger/catalogue.ts';
import type { Formula, Measure } from '../shared/ledger/dashboards.ts';

interface Presentation {
  label: string;
  percent?: boolean;
  period?: Duration;
}

/** A formula over the catalogue's metrics, as CloudWatch's metric math for one deployment. */
export function metricOf(deployment: string, formula: Formula, { label, percent, period }: Presentation): IMetric {
  const usingMetrics: Record<string, Metric> = {};
  const write = (part: Formula): string => {
    if ('operator' in part) return `(${part.operands.map(write).join(` ${part.operator} `)})`;
    const id = [part.statistic.toLowerCase(), part.metric, part.only].filter(Boolean).join('_');
    usingMetrics[id] = measured(deployment, part);
    // A count is emitted only when something happened, and a gap would blank every formula that it is part of.
    return part.statistic === 'Sum' ? `FILL(${id}, 0)` : id;
  };
  const expression = `${percent ? '100 * ' : ''}${write(formula)}`;
  return new MathExpression({ expression, usingMetrics, label, period });
}

function measured(deployment: string, { metric, statistic, only }: Measure): Metric {
  const { by } = METRICS[metric];
  const dimensionsMap = { [DEPLOYMENT_DIMENSION]: deployment, ...(by && only && { [by]: only }) };
  return new Metric({ namespace: NAMESPACE, metricName: metric, statistic, dimensionsMap });
}
